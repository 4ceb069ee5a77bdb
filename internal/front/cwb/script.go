// Package cwb reads the files of the Edinburgh Concurrency Workbench and of the
// Workbench of the New Century. It follows the source of version 7.0beta of the
// first, and the manual of the second.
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
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/foreign"
	"ccscheck/internal/lang/program"
)

const (
	// maxWarnings is how many warnings one script gets.
	maxWarnings = 100
	// maxSkipped is how many skipped commands their warning names.
	maxSkipped = 12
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
	case s.Agent != nil:
		return key{"agent", s.Agent.Name.Text}
	case s.Made != nil:
		return key{"agent", s.Made.Text}
	case s.Set != nil:
		return key{"set", s.Set.Name.Text}
	case s.Relabel != nil:
		return key{"relabelling", s.Relabel.Name.Text}
	case s.Prop != nil:
		return key{"proposition", s.Prop.Name.Text}
	}
	return key{}
}

// lastRebinding gives the index of the last step that changes what a bound name means, or -1.
func lastRebinding(steps []step) int {
	last, bound := -1, map[key]bool{}
	for i, s := range steps {
		if s.Word == "clear" {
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
	f, err := flatten(ctx, file, open)
	if err != nil {
		return program.File{}, err
	}
	t, last := newTranslator(ctx, f.taken), lastRebinding(f.steps)
	t.warnOfSkipped(f.steps)
	for _, s := range f.steps {
		for _, variable := range s.Variables {
			t.variableNames[variable] = true
		}
	}
	for i := 0; i < len(f.steps) && t.err == nil; i++ {
		t.final = i > last
		t.run(f.steps[i])
	}
	return t.finish(file.Source.Name, f.steps)
}

// warnOfSkipped gives one warning for all the commands that are not run.
func (t *translator) warnOfSkipped(steps []step) {
	var first diag.Pos
	var words []string
	for _, s := range steps {
		word := diag.Shorten(s.Word, 40)
		if !s.Skipped || word == "echo" || slices.Contains(words, word) {
			continue
		}
		if words == nil {
			first = s.text.Pos(s.Pos)
		}
		if len(words) == maxSkipped {
			words = append(words, "and others")
			break
		}
		words = append(words, word)
	}
	if words != nil {
		t.warn(first, "these commands are skipped: %s", strings.Join(words, ", "))
	}
}

func (t *translator) run(s step) {
	if s.Misplaced {
		t.warn(s.text.Pos(s.Pos), "%s is run here, but the Workbench refuses it until quit has ended sim", s.Word)
	}
	switch k := s.binds(); {
	case k != key{}:
		if _, again := t.bound[k]; again {
			t.instances = map[key]*piece{}
		}
		if s.Prop != nil {
			t.reaches = map[string]*reach{}
		}
		t.bound[k] = s
	case s.Word == "clear":
		t.bound, t.instances, t.reaches = map[key]step{}, map[key]*piece{}, map[string]*reach{}
	case isQuery(s.Word):
		t.query(s)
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
		w.Put(s.text.Pos(s.Pos), " by ", relations[s.Word])
	}
	w.commit()
	t.drain()
}

// finish writes out what is bound at the end, so that it can be asked for by name.
func (t *translator) finish(name string, steps []step) (program.File, error) {
	var templates []string
	t.final, t.finishing = true, true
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
	file := t.assemble(name)
	file.Templates = templates
	return file, t.err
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
