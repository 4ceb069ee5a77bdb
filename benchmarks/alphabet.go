package main

import (
	"fmt"
	"strings"
)

// An alphabet lists the visible labels of an LTS. lts2pbes takes only declared
// actions in its own syntax, so label i goes to it as "a<i>". These actions
// have no data, which leaves mCRL2 none to rewrite.
type alphabet []string

func actionName(i int) string { return fmt.Sprint("a", i) }

// relabel renames the visible labels of an .aut file that ccscheck wrote, in which no label holds a quote.
func relabel(aut string) (string, alphabet) {
	var labels alphabet
	var out strings.Builder
	names := map[string]string{"tau": "tau"}
	quoted := false
	for piece := range strings.SplitSeq(aut, `"`) {
		if quoted {
			if names[piece] == "" {
				names[piece] = actionName(len(labels))
				labels = append(labels, piece)
			}
			piece = `"` + names[piece] + `"`
		}
		out.WriteString(piece)
		quoted = !quoted
	}
	return out.String(), labels
}

func (a alphabet) declaration() string {
	names := make([]string, len(a))
	for i := range a {
		names[i] = actionName(i)
	}
	return "act " + strings.Join(names, ", ") + ";\n"
}

// formula writes a deadlock or alternation claim as .mcf.
func (a alphabet) formula(c claim) (string, error) {
	always := func(f string) string { return "nu Z . ((" + f + ") && [true]Z)" }
	if c.title == deadlock {
		return always("<true>true"), nil
	}
	var names []string
	for i, label := range a {
		if channel, _, _ := strings.Cut(label, "("); channel == c.model.recurring {
			names = append(names, actionName(i))
		}
	}
	if names == nil {
		return "", fmt.Errorf("the LTS has no action %s", c.model.recurring)
	}
	f := fmt.Sprintf("nu X . mu Y . ([%s]X && [!(%[1]s)]Y)", strings.Join(names, " || "))
	if c.model.everywhere {
		f = always(f)
	}
	return f, nil
}
