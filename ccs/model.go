// Package ccs reads models in value-passing CCS, and turns their agents into
// transition systems and their formulas into the modal mu-calculus.
//
// [Load] gives a [Model]. [Model.Agent] and [Agent.Explore] give an LTS, which
// package mucalc checks against a [Model.Formula] and package bisim compares
// with another. docs/language.md defines the language.
package ccs

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"strings"
	"sync"

	"ccscheck/bisim"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/source"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/program"
	"ccscheck/mucalc"
)

// An Error is a fault in a model, a formula or an .aut file. Find it with errors.As.
//
// Its fields File, Line, Column and Message say where and what. For a fault that
// was found while exploring, Trace holds the labels of a shortest path to it.
// Its text also shows the source line, with a caret.
type Error = diag.Error

// Options adjusts [Load] and [Parse].
type Options struct {
	// Constants replaces the expressions of the constants with these names, in
	// imported files too. A name that is not among [Model.Constants] is an error
	// unless SpareConstants is set.
	Constants map[string]string
	// SpareConstants lets Constants hold names that the model does not have.
	SpareConstants bool
	// Files, if not nil, takes the place of the computer's files. Built-in models can still be imported.
	Files fs.FS
}

// A Model is a file with its imports, with every name and arity checked.
// Its methods are safe for concurrent use.
type Model struct {
	program *program.Program
	sources map[string]string
	voice
	idle *Agent // the agent 0

	mutex  sync.Mutex
	agents map[int]*Agent // by shape
}

// Load reads a model from a file, or the built-in model that example:NAME stands for.
//
// A file named *.caal is a project of CAAL, and one named *.cwb a script of the
// Edinburgh Concurrency Workbench. One whose definitions start with `proc` is
// for the Workbench of the New Century. docs/moving.md describes them.
// One named *.svl is a program of threads, as in docs/threads.md; its agent is Main.
func Load(ctx context.Context, name string, opts Options) (*Model, error) {
	r := newFileReader(ctx, opts.Files)
	file, err := r.read(name)
	if err == nil {
		name = file.Source.Name // an example's has its extension
	}
	if err := cmp.Or(refuseNonModel(name), err); err != nil {
		return nil, err
	}
	return r.load(file, opts)
}

// Parse is like [Load] for a text. Messages use the name, its extension gives
// the format, and imports are relative to it.
func Parse(ctx context.Context, name, text string, opts Options) (*Model, error) {
	decoded, err := source.Decode(name, strings.NewReader(text))
	if err := cmp.Or(refuseNonModel(name), err); err != nil {
		return nil, err
	}
	r := newFileReader(ctx, opts.Files)
	file, err := r.newFile(decoded)
	if err != nil {
		return nil, err
	}
	return r.load(file, opts)
}

func (r *fileReader) load(file program.File, opts Options) (*Model, error) {
	m := &Model{sources: r.sources, agents: map[int]*Agent{}}
	file, err := r.translate(file)
	if err == nil && isThreads(file.Source.Name) {
		if m.threads, err = translateThreads(r.ctx, file, opts); err == nil {
			file.Source, opts.Constants = m.threads.Source, nil
		}
	}
	if err != nil {
		return nil, err
	}
	r.imported[file.Identity] = file
	m.program, err = program.Load(r.ctx, file, program.Options{
		Import: r.importFile, Constants: opts.Constants, SpareConstants: opts.SpareConstants,
		Relation: func(name string, refines bool) error {
			return bisim.Options{By: bisim.Relation(name), Refines: refines}.Validate()
		},
	})
	if err == nil && m.threads != nil {
		m.idle, err = m.Agent(r.ctx, "0")
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Constants gives the names of the model's constants, sorted.
func (m *Model) Constants() []string { return m.program.Constants() }

// Agents gives the names of the agents that have no parameters, sorted. Of a program of threads it gives only Main.
func (m *Model) Agents() []string {
	if m.threads != nil {
		return []string{"Main"}
	}
	return m.program.Agents()
}

// Sources gives the text of the model's file and of each that it imports, by the name that positions use.
func (m *Model) Sources() map[string]string { return maps.Clone(m.sources) }

// Agent gives the agent of a process expression, such as "Sys" or "Buffer(3) / {link}".
// Equal expressions give the same pointer.
func (m *Model) Agent(ctx context.Context, process string) (*Agent, error) {
	body, err := m.program.Process(ctx, &diag.Source{Name: "(agent)", Text: process})
	if err != nil {
		return nil, err
	}
	return m.agent(body), nil
}

func (m *Model) agent(body *program.Body) *Agent {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.agents[body.Shape] == nil {
		m.agents[body.Shape] = &Agent{body, m.program, m.voice}
	}
	return m.agents[body.Shape]
}

// Formula expands a formula, which may use the model's props, sets and data.
func (m *Model) Formula(ctx context.Context, text string) (*mucalc.Formula, error) {
	return m.formula(ctx, &diag.Source{Name: "(formula)", Text: text}, nil)
}

// ParseFormula expands a formula for an LTS that has no model. It may use the
// predefined props, and each name in its data stands for itself, as d1 in <r(d1)>tt.
func ParseFormula(ctx context.Context, text string) (*mucalc.Formula, error) {
	m, err := emptyModel(ctx)
	if err != nil {
		return nil, err
	}
	return m.Formula(ctx, text)
}

func emptyModel(ctx context.Context) (*Model, error) {
	p, err := program.Load(ctx, program.File{Source: &diag.Source{}}, program.Options{OpenSymbols: true})
	return &Model{program: p}, err
}

// A Claim is a `check` or a `refute` statement.
type Claim struct {
	// Title is the claim's title or, without one, its text.
	Title string
	// Expected is true for `check` and false for `refute`.
	Expected bool
	Left     *Agent
	// Right is nil if Left must satisfy [Claim.Formula]. Otherwise the two must be related as Comparison says.
	Right      *Agent
	Comparison bisim.Options

	formula *program.Property
	fault   error
	// A generated formula has no parts that its author could know. A claim with decide has none at all.
	generated bool
	decide    func(context.Context) (*mucalc.Formula, error)
	// labels, if not nil, gives all that the formula of a program of threads may name.
	labels func() []string
}

// Claims gives the claims of the model's own file, in source order.
func (m *Model) Claims() []Claim {
	claims := make([]Claim, len(m.program.Claims))
	for i, c := range m.program.Claims {
		claims[i] = Claim{Title: c.Title, Expected: c.Expected, Left: m.agent(c.Left), formula: c.Formula, fault: c.Fault}
		if c.Right != nil {
			claims[i].Right = m.agent(c.Right)
			claims[i].Comparison = bisim.Options{By: bisim.Relation(c.Relation), Refines: c.Refines}
		}
	}
	if m.threads != nil {
		return m.threadClaims(claims)
	}
	return claims
}

// Formula expands the formula of the claim. It gives nil for a claim that compares two agents.
//
// A property of a CAAL project that cannot be read does not spoil the rest. It is
// a claim about the agent 0, and this method gives its error.
func (c Claim) Formula(ctx context.Context) (*mucalc.Formula, error) {
	switch {
	case c.decide != nil:
		return c.decide(ctx)
	case c.formula == nil:
		return nil, c.fault
	case c.generated:
		return ground.WithoutNotes(ctx, c.formula)
	case c.labels != nil:
		return c.formulaWithinLabels(ctx)
	}
	return ground.Formula(ctx, c.formula)
}

// formulaWithinLabels refuses an action that no thread has in its code. A misspelt signal would pass Never.
func (c Claim) formulaWithinLabels(ctx context.Context) (*mucalc.Formula, error) {
	f, err := ground.Formula(ctx, c.formula)
	if err != nil {
		return nil, err
	}
	if strangers := ActionWarnings(f, append(c.labels(), "tau"), true, nil); len(strangers) > 0 {
		return nil, strangers[0]
	}
	return f, nil
}
