package program

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ccscheck/ccs/internal/syntax"
	"ccscheck/internal/diag"
	"ccscheck/internal/limit"
)

// A Program is a model with every name bound. Its methods are safe for concurrent use.
type Program struct {
	Claims []Claim

	mutex    sync.Mutex
	agents   map[string]*agentDefinition
	sets     map[string]*namedSet
	props    map[string]*Property
	channels map[string]*Channel
	data     map[string]*datum
	shapes   map[string]int

	openSymbols bool // an unknown name in data is a new symbol
	faults      []*diag.Error
	nesting     int // of the formula being resolved, through the props that it uses
}

// A File is a source with an identity, which is the same however the file was named.
type File struct {
	Source   *diag.Source
	Identity string
}

// Options holds what [Load] needs beside the text.
type Options struct {
	// Import opens the file that an import in another file names.
	Import func(from File, name string) (File, error)
	// Constants replaces the expressions of the constants with these names.
	Constants map[string]string
	// SpareConstants lets Constants hold names that the model does not have.
	SpareConstants bool
	// Relation says whether a claim may use a relation with this name, as a preorder if refines is set.
	Relation func(name string, refines bool) error
	// OpenSymbols makes each unknown name in data a symbol. Stored labels need that.
	OpenSymbols bool
}

// A loader reads the files of one program. All names are declared first, then
// all definitions are resolved, and only then is anything evaluated.
type loader struct {
	*Program
	ctx      context.Context
	opts     Options
	read     map[string]bool
	given    map[string]givenConstant
	define   []func()
	evaluate []func(*Machine) error
}

type givenConstant struct {
	unit *unit
	expr *syntax.Expr
}

func newUnit(u *syntax.Unit) *unit { return &unit{u, map[int]*variable{}} }

func newLoader(ctx context.Context, opts Options, props map[string]*Property) *loader {
	return &loader{ctx: ctx, opts: opts, read: map[string]bool{}, given: map[string]givenConstant{}, Program: &Program{
		agents: map[string]*agentDefinition{}, sets: map[string]*namedSet{}, props: props, channels: map[string]*Channel{},
		data: map[string]*datum{}, shapes: map[string]int{}, openSymbols: opts.OpenSymbols,
	}}
}

//go:embed prelude.ccs
var preludeText string

// prelude gives the predefined props. They refer to each other, whatever a model redefines.
var prelude = sync.OnceValues(func() (map[string]*Property, error) {
	l := newLoader(limit.WithMemory(context.Background(), 1<<63), Options{}, map[string]*Property{})
	err := l.load(File{Source: &diag.Source{Name: "(predefined)", Text: preludeText}})
	for _, prop := range l.props {
		prop.Predefined = true
	}
	return l.props, err
})

// Load reads a model and the files that it imports.
func Load(ctx context.Context, main File, opts Options) (*Program, error) {
	props, err := prelude()
	if err != nil {
		return nil, err
	}
	l := newLoader(ctx, opts, maps.Clone(props))
	for _, name := range slices.Sorted(maps.Keys(opts.Constants)) {
		e, u, err := syntax.ParseExpr(ctx, &diag.Source{Name: "-D " + name, Text: opts.Constants[name]})
		if err != nil {
			return nil, err
		}
		l.given[name] = givenConstant{newUnit(u), e}
	}
	if err := l.load(main); err != nil {
		return nil, err
	}
	return l.Program, nil
}

func (l *loader) load(main File) error {
	if err := l.declare(main, true); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(l.given)) {
		if d := l.data[name]; (d == nil || !d.settable) && !l.opts.SpareConstants {
			return fmt.Errorf("%s has no constant %s%s", main.Source.Name, name, diag.Suggest(name, slices.Values(l.Constants())))
		}
	}
	m := NewMachine(l.ctx)
	for _, define := range l.define {
		define()
		if err := m.Spend(64); err != nil {
			return err
		}
	}
	if err := l.takeFaults(); err != nil {
		return err
	}
	for _, evaluate := range l.evaluate {
		if err := evaluate(m); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) declare(file File, withClaims bool) error {
	l.read[file.Identity] = true
	tree, parsed, err := syntax.ParseFile(l.ctx, file.Source)
	if err != nil {
		return err
	}
	u := newUnit(parsed)
	for _, s := range tree.Statements {
		switch {
		case s.Import != nil:
			imported, err := l.opts.Import(file, s.Import.Text())
			if err != nil {
				return diag.Errorf(u.Pos(s.Import.Pos), "cannot import: %v", err)
			}
			if !l.read[imported.Identity] {
				if err := l.declare(imported, false); err != nil {
					return err
				}
			}
		case s.Const != nil:
			l.declareConst(u, s.Const)
		case s.Enum != nil:
			l.declareEnum(u, s.Enum)
		case s.Fun != nil:
			l.declareFun(u, s.Fun)
		case s.Chan != nil:
			l.declareChan(u, s.Chan)
		case s.Set != nil:
			l.declareSet(u, s.Set)
		case s.Prop != nil:
			l.declareProp(u, s.Prop)
		case s.Agent != nil:
			l.declareAgent(u, s.Agent)
		case withClaims:
			l.define = append(l.define, func() { l.Claims = append(l.Claims, l.claim(u, s.Claim)) })
		}
	}
	return nil
}

func (l *loader) claim(u *unit, c *syntax.Claim) Claim {
	claim := Claim{Pos: u.Pos(c.Pos), Expected: c.Verb == "check", Left: l.body(u, nil, c.Left)}
	if c.Title != nil {
		claim.Title = c.Title.Text()
	} else {
		claim.Title = u.Text(c.Left.Pos.Offset, c.EndPos.Offset, nil)
	}
	q, w := c.Question, l.newWalker(u)
	if q.Formula != nil {
		claim.Formula = w.property(&Property{Pos: u.Pos(q.Formula.Pos)}, q.Formula)
		return claim
	}
	claim.Right, claim.Refines = l.body(u, nil, q.Right), q.Op == "<="
	switch {
	case q.By != nil && q.Op == "~~":
		w.errorf(q.By.Pos, "~~ is always weak bisimilarity; write P ~ Q by %s", q.By.Text)
	case q.By != nil:
		claim.Relation = q.By.Text
		if err := l.opts.Relation(q.By.Text, claim.Refines); err != nil {
			w.errorf(q.By.Pos, "%v", err)
		}
	case claim.Refines:
		w.errorf(q.Pos, "<= needs a preorder, as in P <= Q by trace")
	case q.Op == "~~":
		claim.Relation = "weak"
	default:
		claim.Relation = "strong"
	}
	return claim
}

// Constants gives the names that [Options.Constants] can replace, sorted.
func (p *Program) Constants() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var names []string
	for name, d := range p.data {
		if d.settable {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Process resolves a process expression among the definitions of p.
func (p *Program) Process(ctx context.Context, source *diag.Source) (*Body, error) {
	tree, u, err := syntax.ParseProcess(ctx, source)
	if err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	body := p.body(newUnit(u), nil, tree)
	return body, p.takeFaults()
}

// Formula resolves a formula among the definitions of p.
func (p *Program) Formula(ctx context.Context, source *diag.Source) (*Property, error) {
	tree, u, err := syntax.ParseFormula(ctx, source)
	if err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	property := p.newWalker(newUnit(u)).property(&Property{Pos: u.Pos(tree.Pos)}, tree)
	return property, p.takeFaults()
}
