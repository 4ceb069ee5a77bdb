package certify

// Each proof here is first accepted, and then damaged in one place.

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// build reads steps such as "0 a 1, 1 tau 0".
func build(t *testing.T, text string) *lts.LTS {
	t.Helper()
	var steps []random.Step
	for written := range strings.SplitSeq(text, ",") {
		words := strings.Fields(written)
		from, fromErr := strconv.Atoi(words[0])
		to, toErr := strconv.Atoi(words[2])
		if err := errors.Join(fromErr, toErr); err != nil {
			t.Fatal(err)
		}
		steps = append(steps, random.Step{From: from, Label: words[1], To: to})
	}
	return random.Build(steps)
}

func expect(t *testing.T, name string, err error, reason string) {
	t.Helper()
	if reason == "" && err != nil || reason != "" && (!errors.Is(err, ErrRejected) || !strings.Contains(err.Error(), reason)) {
		t.Errorf("%s: got %v, want %q", name, err, reason)
	}
}

func TestDamagedStrategiesAreRejected(t *testing.T) {
	l := build(t, "0 a 1, 1 b 0, 0 b 0, 0 a 2")
	const a, b = lts.Label(1), lts.Label(2)
	only := func(label lts.Label) func(lts.Label) bool { return func(l lts.Label) bool { return l == label } }
	// nu X . mu Y . <a>X or <b>Y: a can happen infinitely often.
	often := []Equation{
		{Priority: 0, Operands: []Operand{{Equation: 1}}},
		{Disjunction: true, Priority: 3, Operands: []Operand{{0, only(a)}, {1, only(b)}}},
	}
	for reason, first := range map[string]struct {
		operand int
		edge    lts.Edge
	}{
		"": {0, lts.Edge{Label: a, To: 1}}, "force a cycle": {1, lts.Edge{Label: b, To: 0}}, "no move": {-1, lts.Edge{}},
		"not allowed at state 0": {0, lts.Edge{Label: b, To: 0}}, "not allowed at state 2": {0, lts.Edge{Label: a, To: 2}},
		"step that is not allowed": {0, lts.Edge{Label: a, To: 0}},
	} {
		strategy := func(at Position) (int, lts.Edge) {
			if at.State == 0 {
				return first.operand, first.edge
			}
			return 1, lts.Edge{Label: b, To: 0}
		}
		expect(t, "often", Game{l, often, 0, true, strategy}.Check(t.Context()), reason)
	}
	forever := []Equation{{Priority: 0, Operands: []Operand{{0, only(a)}}}} // nu X . [a]X
	expect(t, "whole", Game{System: l, Equations: forever, Holds: true}.Check(t.Context()), "")
	expect(t, "cut off", Game{System: random.CutOff(l, 1), Equations: forever, Holds: true}.Check(t.Context()), "unexplored")
	empty := []Equation{{Priority: math.MaxUint32}} // tt
	expect(t, "tt refuted", Game{l, empty, 0, false, func(Position) (int, lts.Edge) { return 0, lts.Edge{} }}.Check(t.Context()), "no move")
}

func TestDamagedRelationsAreRejected(t *testing.T) {
	const third = "0 a 1, 1 tau 2, 2 b 3, 1 c 3" // a.(tau.b + c), which Milner's third law makes equal to itself + a.b
	cover := func(s lts.State, by ...lts.State) Cover { return Cover{s, by} }
	for i, c := range []struct {
		left, right string
		proof       Relation
		reason      string
	}{
		{"0 a 1", "0 a 1, 0 a 2", Relation{Name: "strong", Class: []uint32{0, 1, 0, 1, 1}}, ""},
		{"0 a 1", "0 a 1, 0 a 2", Relation{Name: "strong", Class: []uint32{0, 1, 0, 1, 2}}, "only some states"},
		{"0 a 1", "0 a 1", Relation{Name: "strong", Class: []uint32{0, 1, 2, 1}}, "initial states"},
		{"0 a 1", "0 a 1", Relation{Name: "strong", Class: []uint32{0, 1}}, "does not fit"},
		{"0 a 1", "0 tau 1, 1 a 2", Relation{Name: "branching", Class: []uint32{0, 1, 0, 0, 1}}, ""},
		{"0 a 1", "0 tau 1, 1 a 2", Relation{Name: "strong", Class: []uint32{0, 1, 0, 0, 1}}, "only some states"},
		{"0 a 1", "0 tau 1, 1 a 2", Relation{Name: "congruence", Class: []uint32{0, 1, 0, 0, 1}}, "silent first step"},
		{"0 a 1", "0 tau 1, 1 tau 0, 1 a 2", Relation{Name: "branching", Class: []uint32{0, 1, 0, 0, 1}}, ""},
		{"0 a 1", "0 tau 1, 1 tau 0, 1 a 2", Relation{Name: "div-branching", Class: []uint32{0, 1, 0, 0, 1}}, "diverge"},
		{third, third + ", 0 a 2", Relation{Name: "weak", Class: []uint32{0, 1, 2, 3, 4, 1, 2, 3}, WeakClass: []uint32{0, 1, 2, 3, 0}}, ""},
		{third, third + ", 0 a 2", Relation{Name: "weak", Class: []uint32{0, 1, 2, 3, 4, 1, 2, 3}, WeakClass: []uint32{0, 1, 1, 3, 0}}, "no answer to c"},
		{third, third + ", 0 a 2", Relation{Name: "branching", Class: []uint32{0, 1, 2, 3, 0, 1, 2, 3}}, "only some states"},
		{"0 a 1", "0 a 1, 1 b 1", Relation{Name: "simulation", Refines: true, Class: []uint32{0, 1, 2, 3}, Pairs: []Pair{{0, 2}, {1, 3}}}, ""},
		{"0 a 1", "0 a 1, 1 b 1", Relation{Name: "simulation", Refines: true, Class: []uint32{0, 1, 2, 3}, Pairs: []Pair{{0, 2}}}, "no answer to a"},
		{"0 a 1", "0 a 1, 1 b 1", Relation{Name: "simulation", Class: []uint32{0, 1, 2, 3}, Pairs: []Pair{{0, 2}, {1, 3}}}, "initial states"},
		{"0 a 1", "0 a 1, 1 b 1", Relation{Name: "ready-simulation", Refines: true, Class: []uint32{0, 1, 2, 3}, Pairs: []Pair{{0, 2}, {1, 3}}}, "different actions"},
		{"0 a 1", "0 a 1, 1 b 1", Relation{Name: "weak-trace", Refines: true, Class: []uint32{0, 1, 2, 3}, Covers: []Cover{cover(0, 2), cover(1, 3)}}, ""},
		{"0 a 1", "0 a 1, 1 b 1", Relation{Name: "weak-trace", Refines: true, Class: []uint32{0, 1, 2, 3}, Covers: []Cover{cover(0, 2)}}, "not covered"},
		{"0 a 1", "0 b 1", Relation{Name: "trace", Refines: true, Class: []uint32{0, 1, 2, 1}, Covers: []Cover{cover(0, 2), cover(1)}}, "lacks"},
		{"0 a 1", "0 a 1, 1 b 1", Relation{Name: "failures", Refines: true, Class: []uint32{0, 1, 2, 3}, Covers: []Cover{cover(0, 2), cover(1, 3)}}, "refuses more"},
		{"0 tau 0", "0 a 0", Relation{Name: "failures", Refines: true, Class: []uint32{0, 1}, Covers: []Cover{cover(0, 1)}}, ""},
		{"0 tau 0", "0 a 0", Relation{Name: "failures-divergences", Refines: true, Class: []uint32{0, 1}, Covers: []Cover{cover(0, 1)}}, "diverges"},
	} {
		c.proof.Left, c.proof.Right = build(t, c.left), build(t, c.right)
		expect(t, strconv.Itoa(i)+" "+c.proof.Name, c.proof.Check(t.Context()), c.reason)
	}
}
