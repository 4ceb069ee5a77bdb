// Package cwb reads the files of the Edinburgh Concurrency Workbench and of the
// Workbench of the New Century.
//
// An Edinburgh script is a list of commands. A name stands for whatever it is
// bound to when a query runs, and may be bound again later. Parameters are
// actions, agents and sets, which the modelling language cannot pass. So the
// translation runs the commands in order, and for each query writes out the
// instances that it reaches: one definition for each name and list of arguments.
// After the last command that rebinds a name, definitions keep their own names.
package cwb

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/foreign"
	"ccscheck/internal/lang/program"
)

const (
	// maxInputs bounds the input commands that one script runs, directly or not.
	maxInputs = 1000
	// maxWarnings is how many warnings one script gets.
	maxWarnings = 100
)

var relations = map[string]string{
	"strongeq": "strong", "eq": "weak", "cong": "congruence", "branchingeq": "branching", "mayeq": "weak-trace",
}

// A step is a command with the text that it is in.
type step struct {
	*command
	text *foreign.Text
}

// A key is a name in one of the name spaces: "agent", "set", "relabelling" or "proposition".
type key struct{ kind, name string }

// binds gives the name that the command binds, or the zero key.
func (s step) binds() key {
	switch {
	case s.Agent != nil && s.Agent.Body != nil:
		return key{"agent", s.Agent.Name.Text}
	case s.Minimised != nil:
		return key{"agent", s.Minimised.Text}
	case s.Set != nil && s.Set.Body != nil:
		return key{"set", s.Set.Name.Text}
	case s.Relabel != nil && s.Relabel.Body != nil:
		return key{"relabelling", s.Relabel.Name.Text}
	case s.Prop != nil && s.Prop.Body != nil:
		return key{"proposition", s.Prop.Name.Text}
	}
	return key{}
}

// Open reads, without translating it, the file that an input command names.
type Open func(from program.File, name string) (program.File, error)

// A flattener lists the commands that a script runs.
type flattener struct {
	ctx            context.Context
	open           Open
	steps          []step
	active         map[string]bool // the identities of the files that are being read
	taken          map[string]bool // the names in them
	tokens, inputs int
	quit           bool
}

func (f *flattener) read(file program.File) error {
	text, err := edinburgh.Scan(f.ctx, file.Source, f.tokens)
	if err != nil {
		return err
	}
	f.tokens += len(text.Tokens)
	for _, token := range text.Tokens {
		if token.Kind == foreign.Upper {
			f.taken[token.Text] = true
		}
	}
	tree, err := foreign.Parse(f.ctx, text, "a command such as agent, set, prop or checkprop", parseScript)
	if err != nil {
		return err
	}
	f.active[file.Identity] = true
	defer delete(f.active, file.Identity)
	for _, c := range tree.Commands {
		if f.quit = f.quit || slices.Contains([]string{"quit", "exit", "bye"}, c.Other); f.quit {
			break
		}
		if c.Input == "" {
			f.steps = append(f.steps, step{c, text})
		} else if err := f.input(file, strings.Trim(c.Input, `"`), text.Pos(c.Pos)); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) input(from program.File, name string, at diag.Pos) error {
	if f.inputs++; f.inputs > maxInputs {
		return diag.Errorf(at, "the script runs more than the limit of 1,000 input commands")
	}
	file, err := f.open(from, name)
	switch {
	case limit.Reached(err):
		return err
	case err != nil:
		return diag.Errorf(at, "cannot input: %v", err)
	case f.active[file.Identity]:
		return diag.Errorf(at, "%s inputs itself, which would never end", name)
	}
	return f.read(file)
}

// lastRebinding gives the index of the last step that changes what a bound name means, or -1.
func lastRebinding(steps []step) int {
	last, bound := -1, map[key]bool{}
	for i, s := range steps {
		if s.Other == "clear" {
			last, bound = i, map[key]bool{}
		} else if k := s.binds(); k != (key{}) {
			if bound[k] {
				last = i
			}
			bound[k] = true
		}
	}
	return last
}

// ReadScript translates a script of the Edinburgh Workbench.
func ReadScript(ctx context.Context, file program.File, open Open) (program.File, error) {
	f := &flattener{ctx: ctx, open: open, active: map[string]bool{}, taken: map[string]bool{}}
	if err := f.read(file); err != nil {
		return program.File{}, err
	}
	t, last := newTranslator(ctx, f.taken), lastRebinding(f.steps)
	for i := 0; i < len(f.steps) && t.err == nil; i++ {
		t.final = i > last
		t.run(f.steps[i])
	}
	return t.finish(file.Source.Name, f.steps)
}

func (t *translator) run(s step) {
	at := s.text.Pos(s.Pos)
	switch k := s.binds(); {
	case k != key{}:
		if _, again := t.bound[k]; again {
			t.instances = map[key]string{}
		}
		if t.bound[k] = s; s.Minimised != nil {
			t.warn(at, "the command min is not supported, and is skipped")
		}
	case s.Other == "clear":
		t.bound, t.instances = map[key]step{}, map[key]string{}
	case s.Subject != nil || s.Relation != "":
		t.query(s)
	default:
		t.warn(at, "the command %s is skipped", diag.Shorten(edinburgh.Next(s.text.Text, s.Pos.Offset).Text, 40))
	}
}

func (t *translator) query(s step) {
	w := t.newWriter(s.text)
	w.Put(s.text.Pos(s.Pos), "check ", foreign.Literal(s.text.Quote(s.Pos, s.EndPos)), ": ")
	if s.Subject != nil {
		w.process(s.Subject)
		w.Add(" |= ")
		w.formula(s.Formula)
	} else {
		w.process(s.Sides[0])
		w.Add(" ~ ")
		w.process(s.Sides[1])
		w.Put(s.text.Pos(s.Pos), " by ", relations[s.Relation])
	}
	w.commit()
	t.drain()
}

// finish writes out what is bound at the end, so that it can be asked for by name.
func (t *translator) finish(name string, steps []step) (program.File, error) {
	var templates []string
	t.final = true
	for _, s := range steps {
		if t.bound[s.binds()].command != s.command {
			continue
		}
		switch w := t.newWriter(s.text); {
		case s.Agent != nil && s.Agent.Params != nil:
			templates = append(templates, s.Agent.Name.Text)
		case s.Agent != nil:
			w.agent(w.global(s.Agent.Name), nil)
		case s.Set != nil:
			w.set(w.global(s.Set.Name))
		case s.Prop != nil:
			w.prop(s.Prop.Name, s, make([]traits, len(s.Prop.Params)))
		}
		t.drain()
	}
	return program.File{Source: t.out.Source(name), Warnings: t.warnings, Templates: templates}, t.err
}

// lookup gives the command that a name is bound by.
func (t *translator) lookup(kind, name string, at diag.Pos) (step, bool) {
	s, ok := t.bound[key{kind, name}]
	if !ok && t.err == nil {
		var known []string
		for k := range maps.Keys(t.bound) {
			if k.kind == kind {
				known = append(known, k.name)
			}
		}
		t.fail(at, "unknown %s %s%s", kind, name, diag.Suggest(name, slices.Values(known)))
	}
	return s, ok
}

func (t *translator) warn(at diag.Pos, format string, args ...any) {
	if t.warned[at] || len(t.warnings) > maxWarnings {
		return
	}
	t.warned[at] = true
	message := fmt.Sprintf(format, args...)
	if len(t.warnings) == maxWarnings {
		message = "further warnings are not shown"
	}
	t.warnings = append(t.warnings, diag.Errorf(at, "%s", message))
}
