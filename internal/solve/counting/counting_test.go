package counting

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"ccscheck/lts"
)

// networkOf reads components whose transitions are written as "P a Q". The first source is the start.
func networkOf(components ...string) (n *Network, names []string) {
	n = &Network{}
	for part, text := range components {
		n.Components = append(n.Components, Component{Start: len(names)})
		first := len(names)
		state := func(name string) int {
			if !slices.Contains(names[first:], name) {
				names, n.States = append(names, name), append(n.States, State{part, name == "0"})
			}
			return first + slices.Index(names[first:], name)
		}
		for transition := range strings.SplitSeq(text, ",") {
			words := strings.Fields(transition)
			channel, output := strings.CutPrefix(words[1], "'")
			if !slices.Contains(n.Channels, channel) {
				n.Channels = append(n.Channels, channel)
			}
			n.Transitions = append(n.Transitions, Transition{state(words[0]), state(words[2]), "", slices.Index(n.Channels, channel), output, part})
		}
	}
	return n, names
}

func TestTrapsRuleOutSolutionsThatAreNoRuns(t *testing.T) {
	for want, components := range map[string][]string{
		"P b.0 Q 'a.0": {"P c P, P a b.0, b.0 b 0", "Q 'c Q, Q 'b 'a.0, 'a.0 'a 0"}, // the counts balance, in no order
		"P R":          {"P c P, P a 0", "Q 'c Q, Q b R, R 'a R"},                   // a cycle that is never entered
	} {
		n, names := networkOf(components...)
		c := Constrain(n, Question{})
		result, err := c.Solve(t.Context(), 0)
		var trap []string
		for _, term := range c.rows[len(c.rows)-1].terms {
			trap = append(trap, names[c.endOf[int(term.Var)-len(c.Transitions)]])
		}
		if err != nil || result.Verdict != lts.True || result.Traps != 1 || strings.Join(trap, " ") != want {
			t.Errorf("got %+v, %v, with the trap %q; want %q", result, err, trap, want)
		}
	}
}

// P can end only by a, which needs Q in R, and the only way there would end P.
func TestStatesThatCannotBeEnteredAreSplitOn(t *testing.T) {
	n, _ := networkOf("P c P, P a 0, P 'b D, D c D", "Q 'c Q, Q b R, R 'a R, R 'c R")
	c := Constrain(n, Question{})
	used := []int{1, 6}
	inside, entries := c.unentered(func(t int) bool { return slices.Contains(used, t) })
	if result, err := c.Solve(t.Context(), 0); err != nil || result.Verdict != lts.True || len(inside) != 6 || len(entries) != 2 {
		t.Errorf("got %+v, %v; inside %v; entries %v", result, err, inside, entries)
	}
}

func TestAStopComesBeforeTheTableauIsBuilt(t *testing.T) {
	n, _ := networkOf("P a P", "Q 'a Q")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := Constrain(n, Question{}).Solve(ctx, 0); !errors.Is(err, context.Canceled) || result.Verdict != lts.Undecided || result.Cases > 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}
