package ccs_test

import (
	"reflect"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/lts"
)

// The engine's actions and those read from text are made by separate code, and must agree.
func TestActionsAreThoseOfTheLabels(t *testing.T) {
	agent := agentOf(t, `enum Colour = {red, green};
		A = 'say["it's", -3]("a, \\ b)", [1, [true, red], []], {green, red}, 1..5000, 2..4).A + get[1](x: 1..2).A;
		Main = A | tau.done.0;`, "Main")
	explored, err := agent.Explore(t.Context(), ccs.ExploreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	reduced, err := bisim.Reduce(t.Context(), explored, bisim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if reduced.Alphabet() != explored.Alphabet() {
		t.Error("the quotient has lost the alphabet")
	}
	minimised, err := agent.Minimise(t.Context(), ccs.MinimiseOptions{By: bisim.Strong})
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range []*lts.LTS{explored, minimised} {
		if len(l.Labels()) != 5 {
			t.Errorf("the labels are %q", l.Labels())
		}
		for label, text := range l.Labels() {
			action := l.Action(lts.Label(label))
			if parsed := lts.ParseAction(text); action.String() != text || !reflect.DeepEqual(action, parsed) {
				t.Errorf("%s is %#v, but reads as %#v", text, action, parsed)
			}
		}
	}
}
