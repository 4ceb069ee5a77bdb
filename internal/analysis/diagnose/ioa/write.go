package ioa

// Systems as text and as pictures.

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/draw"
)

// Write writes s in the form that [Parse] reads.
func (s *System) Write(w io.Writer) error {
	buffer := bufio.NewWriter(w)
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(buffer, format, args...) } // Flush gives the error
	var names []string
	for i, c := range s.Components {
		if i > 0 {
			printf("\n")
		}
		c.write(printf)
		names = append(names, Spell(c.Name))
	}
	if len(names) > 1 {
		printf("\nsystem %s = %s\n", Spell(s.Name), strings.Join(names, " x "))
	}
	return buffer.Flush()
}

func (a *Automaton) write(printf func(string, ...any)) {
	printf("automaton %s {\n  states", Spell(a.Name))
	for _, state := range a.States {
		printf(" %s", Spell(state))
	}
	printf("\n  initial %s\n", Spell(a.States[a.Initial]))
	for _, kind := range []Kind{Input, Output, Internal} {
		var names []string
		for _, action := range a.Actions {
			if action.Kind == kind {
				names = append(names, Spell(action.Name))
			}
		}
		if names != nil {
			printf("  %s %s\n", kind, strings.Join(names, " "))
		}
	}
	ignored := make([]bool, len(a.Actions))
	for state, out := range a.Out {
		var parts []string
		for _, e := range out {
			if a.ignores(state, e) {
				ignored[e.Action] = true
			} else {
				parts = append(parts, Spell(a.States[state])+" "+Spell(a.Actions[e.Action].Name)+" "+Spell(a.States[e.To]))
			}
		}
		if parts != nil && a.Notes != nil {
			printf("  %s  // %s\n", strings.Join(parts, ", "), diag.Printable(a.Notes[state]))
		} else if parts != nil {
			printf("  %s\n", strings.Join(parts, ", "))
		}
	}
	for i, action := range a.Actions {
		if ignored[i] {
			printf("  any %s same\n", Spell(action.Name))
		}
	}
	printf("}\n")
}

// ignores reports whether a transition is a self-loop on an input.
func (a *Automaton) ignores(state int, e Edge) bool {
	return int(e.To) == state && a.Actions[e.Action].Kind == Input
}

// WriteDot writes the components for Graphviz.
func (s *System) WriteDot(w io.Writer) error { return s.picture(false).WriteDot(w) }

// WriteSVG draws the components side by side.
func (s *System) WriteSVG(ctx context.Context, w io.Writer) error {
	g := s.picture(true)
	if len(g.Nodes) > draw.MaxStates {
		return fmt.Errorf("there are %d states, and a picture can have at most %d; write a .dot or .ioa file", len(g.Nodes), draw.MaxStates)
	}
	return g.WriteSVG(ctx, w)
}

// picture has inputs blue and internal actions grey, and leaves out the self-loops on inputs.
// The other self-loops may be listed in the captions.
func (s *System) picture(listLoops bool) *draw.Graph {
	g := &draw.Graph{}
	styles := [...]draw.Style{Output: draw.Plain, Input: draw.Added, Internal: draw.Faint}
	for _, c := range s.Components {
		base := len(g.Nodes)
		for state, out := range c.Out {
			var caption []string
			if state == int(c.Initial) {
				caption = append(caption, "start of "+c.Name)
			}
			if c.Notes != nil {
				caption = append(caption, c.Notes[state])
			}
			for _, e := range out {
				switch action := c.Actions[e.Action]; {
				case c.ignores(state, e):
				case int(e.To) == state && listLoops:
					caption = append(caption, "↺ "+action.Name)
				default:
					g.Links = append(g.Links, draw.Link{From: base + state, To: base + int(e.To), Label: action.Name, Style: styles[action.Kind]})
				}
			}
			caption = slices.DeleteFunc(caption, func(part string) bool { return part == "" })
			g.Nodes = append(g.Nodes, draw.Node{Name: c.States[state], Caption: diag.Printable(strings.Join(caption, "; "))})
		}
	}
	return g
}
