package cwb

// Files of the Workbench of the New Century hold only definitions, in any order.

import (
	"context"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
	"ccscheck/internal/lang/program"
)

// IsNewCentury reports whether the first definition of a text that is not of a set starts with proc.
// No text in the modelling language does.
func IsNewCentury(text string) bool {
	token := newCentury.Next(text, 0)
	next := func() { token = newCentury.Next(text, token.End()) }
	for token.Text == "set" {
		for token.Text != "}" {
			if next(); token.Kind == parsing.End || token.Text == ";" || token.Text == "/" {
				return false
			}
		}
		next()
	}
	return token.Text == "proc"
}

// ReadNewCentury translates a file of the Workbench of the New Century.
func ReadNewCentury(ctx context.Context, source *diag.Source) (program.File, error) {
	text, err := newCentury.Scan(ctx, source, 0)
	if err != nil {
		return program.File{}, err
	}
	tree, err := foreign.Parse(ctx, text, "an operator, or a definition that starts with proc or set", parseDefinitions)
	if err != nil {
		return program.File{}, err
	}
	t := newTranslator(ctx, map[string]bool{})
	t.newCentury = true
	steps := make([]step, len(tree.List))
	for i, d := range tree.List {
		c := &command{Agent: &agentCommand{Name: d.Agent, Body: d.Process}}
		if d.Agent != nil {
			c.Pos = d.Agent.Pos
		} else {
			c = &command{Pos: d.Set.Pos, Set: &setCommand{Name: d.Set, Body: d.Actions}}
		}
		steps[i] = step{c, text}
		k := steps[i].binds()
		if first, twice := t.bound[k]; twice {
			return program.File{}, diag.Errorf(text.Pos(c.Pos), "the %s %s is defined twice", k.kind, k.name).Also(text.Pos(first.Pos), "this is its first definition")
		}
		t.bound[k] = steps[i]
	}
	file, err := t.finish(source.Name, steps)
	file.SilentT = true
	return file, err
}
