package cwb

// Files of the Workbench of the New Century hold only definitions, in any order.

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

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
	markNames(text.Tokens)
	tree, err := foreign.Parse(ctx, text, "an operator, or a definition that starts with proc or set", parseDefinitions)
	if err != nil {
		return program.File{}, err
	}
	t := newTranslator(ctx, map[string]bool{})
	t.newCentury = true
	noteNames(t.taken, text)
	aliases := map[string]string{}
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
		if first, size := utf8.DecodeRuneInString(k.name); !unicode.IsUpper(first) {
			t.capitalised[k] = t.capitalise(first, k.name[size:], text.Pos(c.Pos))
			if k.kind == "agent" {
				aliases[k.name] = t.capitalised[k]
			}
		}
	}
	file, err := t.finish(source.Name, steps)
	file.SilentT, file.Aliases = true, aliases
	return file, err
}

// markNames gives the kind Upper to each name of an agent or a set. Its place tells it from an action, and its case does not.
func markNames(tokens []parsing.Token) {
	listing := false
	for i, token := range tokens {
		switch {
		case token.Text == "{" || token.Text == "[":
			listing = true
		case token.Text == "}" || token.Text == "]":
			listing = false
		case token.Kind == foreign.Lower && !listing && token.Text != "t" && !strings.HasPrefix(token.Text, "'"):
			tokens[i].Kind = foreign.Upper
		}
	}
}

// capitalise gives a name that the modelling language allows, for one that starts with another letter.
func (t *translator) capitalise(first rune, rest string, at diag.Pos) string {
	name := string(unicode.ToUpper(first)) + rest
	if !unicode.IsUpper(unicode.ToUpper(first)) {
		name = "X" + name
	}
	if t.taken[name] {
		return t.invent(name, nil, at)
	}
	t.taken[name] = true
	return name
}
