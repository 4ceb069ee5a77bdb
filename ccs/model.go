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

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/source"
	"ccscheck/internal/front"
	"ccscheck/internal/front/files"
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
	agents map[agentKey]*Agent
}

type agentKey struct {
	program *program.Program
	shape   int
}

// Load reads a model from a file, or the built-in model that example:NAME stands for.
//
// A file named *.caal is a project of CAAL, and one named *.cwb a script of the
// Edinburgh Concurrency Workbench. One whose definitions start with `proc` is
// for the Workbench of the New Century. docs/moving.md describes them.
// One named *.svl is a program of threads, as in docs/threads.md; its agent is Main.
func Load(ctx context.Context, name string, opts Options) (*Model, error) {
	r := files.NewReader(ctx, opts.Files)
	file, err := r.Read(name)
	if err == nil {
		name = file.Source.Name // an example's has its extension
	}
	if err := cmp.Or(files.RefuseNonModel(name), err); err != nil {
		return nil, err
	}
	return load(ctx, r, file, opts)
}

// Parse is like [Load] for a text. Messages use the name, its extension gives
// the format, and imports are relative to it.
func Parse(ctx context.Context, name, text string, opts Options) (*Model, error) {
	decoded, err := source.Decode(name, strings.NewReader(text))
	if err := cmp.Or(files.RefuseNonModel(name), err); err != nil {
		return nil, err
	}
	r := files.NewReader(ctx, opts.Files)
	file, err := r.Add(decoded)
	if err != nil {
		return nil, err
	}
	return load(ctx, r, file, opts)
}

func load(ctx context.Context, r *files.Reader, file program.File, opts Options) (*Model, error) {
	translated, main, loading, err := r.Main(file, front.Options{Constants: opts.Constants, Spare: opts.SpareConstants})
	if err != nil {
		return nil, err
	}
	m := &Model{sources: r.Sources, voice: voice{translated}, agents: map[agentKey]*Agent{}}
	m.program, err = program.Load(ctx, main, loading)
	if err != nil {
		return nil, err
	}
	m.idle, err = m.Agent(ctx, "0")
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Constants gives the names of the model's constants, sorted.
func (m *Model) Constants() []string { return m.program.Constants() }

// Sources gives the text of the model's file and of each that it imports, by the name that positions use.
func (m *Model) Sources() map[string]string { return maps.Clone(m.sources) }

// Agent gives the agent of a process expression, such as "Sys" or "Buffer(3) / {link}".
// Equal expressions give the same pointer.
func (m *Model) Agent(ctx context.Context, process string) (*Agent, error) {
	body, err := m.program.Process(ctx, &diag.Source{Name: "(agent)", Text: process})
	if err != nil {
		return nil, err
	}
	return m.agent(m.program, body), nil
}

// agent takes the model's own program, or the variant that a claim with settings is about.
func (m *Model) agent(p *program.Program, body *program.Body) *Agent {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	key := agentKey{p, body.Shape}
	if m.agents[key] == nil {
		m.agents[key] = &Agent{body: body, program: p, voice: m.voice}
	}
	return m.agents[key]
}

// Formula expands a formula, which may use the model's props, sets and data.
func (m *Model) Formula(ctx context.Context, text string) (*mucalc.Formula, error) {
	return m.formula(ctx, &diag.Source{Name: "(formula)", Text: text})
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
	file := program.File{Source: &diag.Source{}}
	p, err := program.Load(ctx, file, program.Options{OpenSymbols: true})
	return &Model{program: p, voice: voice{front.Plain(file, front.Options{})}}, err
}
