package program

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// maxFailed is how many separate claims may have faults before the whole file is refused.
const maxFailed = 100

// A Program is a model with every name bound. Its methods are safe for concurrent use.
type Program struct {
	Claims []Claim
	// Warnings are those of the files that were read.
	Warnings []*diag.Error
	// Doubts are those that loading raised. See also [Program.RunDoubts].
	Doubts   []Doubt
	met      runDoubts
	suspects []suspect

	mutex        sync.Mutex
	agents       map[string]*agentDefinition
	sets         map[string]*namedSet
	props        map[string]*Property
	channels     map[string]*Channel
	data         map[string]*datum
	fields       map[string][]fieldUse
	callFields   map[string][]fieldUse // the parameters of all agents
	skimmed      map[string]bool       // the names of the fields, as the parser knows them
	parameters   map[string]bool       // and those of the parameters of observed agents
	opened       map[openConstructor]*constructor
	shapes       map[string]int
	prefixShapes map[prefixKey]*prefixShape
	points       []*Point
	ends         Sort
	templates    map[string]bool
	unfinished   map[string]Lack
	symmetrics   []*Symmetric

	// heap holds the constants. Each machine imports those that it needs.
	heap        *value.Heap
	strings     map[string]*constant
	operations  map[string]uint64
	remembering int // the places that have credits
	closed      int // the expressions that a machine evaluates only once

	openSymbols bool // an unknown name in data is a new symbol
	silentT     bool
	aliases     map[string]string
	loading     bool
	surveying   *surveying // nil unless the model is read by [Survey]

	// The state of one run of the resolver:
	poll     *limit.Poller
	faults   []*diag.Error
	stop     error // the limit that ended it
	captures int
	nesting  int // of the formula being resolved, through the props that it uses
}

// A File is a source with an identity, which is the same however the file was named.
type File struct {
	Source   *diag.Source
	Identity string

	// The rest is for a file that was translated from another tool's format.
	Warnings []*diag.Error
	// Separate holds claims that follow those of Source.
	Separate []SeparateClaim
	// Templates names the agents with parameters, of which Source holds only instances.
	Templates []string
	// Unfinished holds the agents that Source leaves out, because they need a name that has no definition.
	Unfinished map[string]Lack
	// Aliases gives the names in Source of the agents whose own names the language does not allow.
	Aliases map[string]string
	// SilentT says that t means tau in the expressions that are later asked of the model.
	SilentT bool
}

// A Lack is the fault to report if an unfinished agent is used.
type Lack struct {
	Pos     diag.Pos
	Message string
}

// A SeparateClaim stands alone: its props are its own, and a fault in it spares the model and the other claims.
type SeparateClaim struct {
	Title string
	// Source holds the claim with its props. It is nil if there is a Fault.
	Source *diag.Source
	Fault  error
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
	ctx       context.Context
	opts      Options
	read      map[string]bool
	failed    int // separate claims
	tokens    int // in the files so far
	equations []equation
	given     map[string]givenConstant
	define    []func()
	evaluate  []func(*Machine)
	imports   map[importKey]imported

	// These serve the claims with settings.
	main                 File
	predefined           map[string]*Property
	sweepings            []sweeping
	variants             map[string]*loader
	swept, variantTokens int
	// A variant has fixed some constants to values in the heap of the original.
	original *loader
	fixed    map[string]value.Value
}

type givenConstant struct {
	unit *unit
	expr *syntax.Expr
}

func newUnit(u *syntax.Unit) *unit {
	return &unit{Unit: u, uses: map[int]*variable{}, kept: map[int][]*variable{}, shown: map[int]string{}}
}

func newLoader(ctx context.Context, opts Options, props map[string]*Property) *loader {
	p := &Program{
		agents: map[string]*agentDefinition{}, sets: map[string]*namedSet{}, props: props, channels: map[string]*Channel{},
		data: map[string]*datum{}, shapes: map[string]int{}, templates: map[string]bool{}, unfinished: map[string]Lack{},
		prefixShapes: map[prefixKey]*prefixShape{}, heap: value.NewHeap(), strings: map[string]*constant{},
		operations: map[string]uint64{}, fields: map[string][]fieldUse{}, skimmed: map[string]bool{}, opened: map[openConstructor]*constructor{},
		parameters: map[string]bool{}, callFields: map[string][]fieldUse{}, openSymbols: opts.OpenSymbols, poll: limit.NewPoller(ctx), loading: true,
	}
	return &loader{
		Program: p, ctx: ctx, opts: opts, read: map[string]bool{}, given: map[string]givenConstant{},
		imports: map[importKey]imported{}, variants: map[string]*loader{},
	}
}

//go:embed prelude.ccs
var preludeText string

// prelude gives the predefined props. They refer to each other, whatever a model redefines.
// They have no data, so the machine of any program can run them.
var prelude = sync.OnceValues(func() (map[string]*Property, error) {
	l := newLoader(limit.Unbounded(), Options{}, map[string]*Property{})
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
	l.main, l.predefined = main, props
	if err := l.skimAll(main); err != nil {
		return nil, err
	}
	if err := l.load(main); err != nil {
		return nil, err
	}
	if err := l.sweepAll(); err != nil {
		return nil, err
	}
	for _, separate := range main.Separate {
		if err := l.separate(separate); err != nil {
			return nil, err
		}
	}
	for _, loaded := range append(slices.Collect(maps.Values(l.variants)), l) {
		loaded.loading = false
	}
	for _, d := range l.met.list {
		l.doubt(d)
	}
	l.met.list = nil
	return l.Program, nil
}

func (l *loader) load(main File) error {
	if err := l.declareAll(main); err != nil {
		return err
	}
	return l.resolve()
}

func (l *loader) declareAll(main File) error {
	l.silentT, l.aliases = main.SilentT, main.Aliases
	names := slices.Sorted(maps.Keys(l.opts.Constants))
	for _, name := range names {
		e, u, err := syntax.ParseExpr(l.ctx, &diag.Source{Name: "-D " + name, Text: l.opts.Constants[name]}, l.parsing())
		if err != nil {
			return err
		}
		l.given[name] = givenConstant{newUnit(u), e}
	}
	if err := l.declareFile(main, 0); err != nil {
		return err
	}
	for _, name := range names {
		if d := l.data[name]; (d == nil || !d.settable) && !l.opts.SpareConstants {
			return fmt.Errorf("%s has no constant %s%s", main.Source.Name, name, diag.Suggest(name, slices.Values(l.Constants())))
		}
	}
	return nil
}

// resolve defines and evaluates what has been declared since it last ran.
func (l *loader) resolve() error {
	if err := l.defineAll(); err != nil {
		l.evaluate = nil
		return err
	}
	return l.evaluateAll()
}

func (l *loader) defineAll() error {
	if err := l.runDefinitions(); err != nil {
		return err
	}
	return l.takeFaults()
}

func (l *loader) runDefinitions() error {
	if err := l.formBlocks(); err != nil {
		return err
	}
	define := l.define
	l.define = nil
	for i := 0; i < len(define) && !l.halted(0); i++ {
		define[i]()
		define[i] = nil // frees its syntax tree
	}
	l.judgeSuspects()
	return nil
}

func (l *loader) evaluateAll() (err error) {
	evaluate := l.evaluate
	l.evaluate = nil
	m := NewMachine(l.ctx, l.heap)
	m.declaring = true
	defer m.Catch(m.Level(), &err)
	for _, evaluate := range evaluate {
		evaluate(m)
	}
	return nil
}

func (l *loader) separate(c SeparateClaim) error {
	known := len(l.Claims)
	if c.Fault == nil {
		tree, u, err := l.parse(c.Source)
		if err != nil {
			return err
		}
		u.props = map[string]*Property{}
		if err := l.declare(File{}, u, tree, 0); err != nil {
			return err
		}
		c.Fault = l.resolve()
	}
	if limit.Reached(c.Fault) {
		return c.Fault
	}
	if c.Fault != nil {
		stuck, err := l.Process(l.ctx, &diag.Source{Text: "0"})
		if err != nil {
			return err
		}
		l.Claims = append(l.Claims[:known], Claim{Expected: true, Program: l.Program, Left: stuck, Fault: c.Fault})
		if l.failed++; l.failed > maxFailed {
			return c.Fault
		}
	}
	l.Claims[known].Title = c.Title
	return nil
}

func (l *loader) parse(source *diag.Source) (*syntax.File, *unit, error) {
	opts := l.parsing()
	opts.Spent = l.tokens
	read := syntax.ParseFile
	if l.surveying != nil {
		read = l.surveying.parse
	}
	tree, parsed, err := read(l.ctx, source, opts)
	if err != nil {
		return nil, nil, err
	}
	l.tokens += parsed.Tokens()
	return tree, newUnit(parsed), nil
}

// declareFile declares the names of a file that is the given number of imports away from the main one.
func (l *loader) declareFile(file File, depth int) error {
	l.read[file.Identity] = true
	l.Warnings = append(l.Warnings, file.Warnings...)
	maps.Copy(l.unfinished, file.Unfinished)
	for _, name := range file.Templates {
		l.templates[name] = true
	}
	tree, u, err := l.parse(file.Source)
	if err != nil {
		return err
	}
	return l.declare(file, u, tree, depth)
}

func (l *loader) declare(file File, u *unit, tree *syntax.File, depth int) error {
	for _, s := range tree.Statements {
		if l.surveying != nil {
			l.surveying.mentionDefinitions(u, s)
		}
		switch {
		case l.halted(0):
			return nil
		case s.Import != nil && l.surveying != nil:
			if err := l.surveyImport(file, u, s.Import, depth); err != nil {
				return err
			}
		case s.Import != nil:
			if err := l.declareImport(file, s.Import.Text(), u.Pos(s.Import.Pos), depth); err != nil {
				return err
			}
		case s.Equation != nil:
			l.declareEquation(u, s.Equation)
		case s.Consts != nil:
			for _, c := range s.Consts {
				l.declareConst(u, c)
			}
		case s.Enum != nil:
			l.declareEnum(u, s.Enum)
		case s.Symmetric != nil:
			l.declareSymmetric(u, s.Symmetric)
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
		case l.surveying != nil:
			l.define = append(l.define, func() { l.surveyClaim(u, s.Claim, depth > 0) })
		case depth > 0 || l.original != nil:
		case s.Claim.Settings != nil || s.Claim.Untitled != nil:
			l.define = append(l.define, func() { l.sweepings = append(l.sweepings, sweeping{len(l.Claims), u, s.Claim}) })
		default:
			l.define = append(l.define, func() { l.Claims = append(l.Claims, l.claim(u, s.Claim)) })
		}
	}
	return nil
}

func (l *loader) claim(u *unit, c *syntax.Claim) Claim {
	claim := Claim{Pos: u.Pos(c.Pos), Expected: c.Verb == "check", Program: l.Program, Left: l.newWalker(u).body(c.Left)}
	if c.Title != nil {
		claim.Title = c.Title.Text()
	} else {
		claim.Title = u.Text(c.Left.Pos.Offset, c.EndPos.Offset, nil)
	}
	q, w := c.Question, l.newWalker(u)
	if q.Formula != nil || q.Runs != nil {
		claim.Formula = w.question(q)
		return claim
	}
	claim.Right, claim.Refines = l.newWalker(u).body(q.Right), q.Op == "<="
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
