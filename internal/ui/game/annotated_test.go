package game

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// observed has the agents that [random.NewPredicate] speaks of.
const observed = `A(id, x, y) = if x < 2 then a.A(id, x + 1, y) else (b.A(id, 0, 1) + c.B(id));
B(id) = tau.C + 'd(id).B(id); C = e.0; Main = A(1, 0, 2) | B(0); prop Below[k] = val(k < 2) or @B(k);
`

// withData gives a formula in which k is a number, and X a fixpoint of one.
func withData(r *rand.Rand, depth int, mayRecur bool) string {
	if depth == 0 {
		if mayRecur && r.IntN(3) == 0 {
			return "X[(k + 1) % 3]"
		}
		return random.Pick(r, "tt", "ff", "val(k < 1)", "val(2 / k > 1)", "Below[k]", "<'d(k)>tt", "@A(_, k, _)", random.NewPredicate(r, 2).Text)
	}
	part := func() string { return withData(r, r.IntN(depth), mayRecur) }
	closed := func() string { return withData(r, depth-1, false) }
	switch r.IntN(8) {
	case 0:
		return "not " + closed()
	case 1:
		return random.Pick(r, "Always", "Possibly") + "(" + closed() + ")"
	case 2:
		return fmt.Sprintf("(%s j in k..1 . %s)", random.Pick(r, "forall", "exists"), part())
	case 3, 4:
		return random.Pick(r, "<a>", "[a]", "<->", "[-]", "<<e>>", "[['d(k)]]", "<-*.c>", "[a*|b]") + withData(r, depth-1, mayRecur)
	}
	return fmt.Sprintf("(%s %s %s)", withData(r, depth-1, mayRecur), random.Pick(r, "and", "or"), part())
}

// verdictOf is undecided if there is a fault.
func verdictOf(t *testing.T, agent *ccs.Agent, f *mucalc.Formula, fault error) lts.Verdict {
	if fault != nil {
		return lts.Undecided
	}
	space := agent.For(f).Space(ccs.ExploreOptions{Workers: 1})
	defer space.Close()
	l, err := space.Explore(t.Context(), math.MaxInt)
	if err != nil {
		return lts.Undecided
	}
	result, _ := mucalc.Check(t.Context(), l, f, mucalc.Options{}) // a fault leaves it undecided
	return result.Verdict
}

// The twin of the formula that a game plays is the one that is checked.
func TestAnnotationsChangeNoVerdict(t *testing.T) {
	met := map[lts.Verdict]int{}
	for seed := range 600 {
		r := random.New(seed)
		formula := withData(r, 1+r.IntN(4), true)
		text := observed + fmt.Sprintf("check Main |= %s X[k = %d] . %s;", random.Pick(r, "mu", "nu"), r.IntN(3), formula)
		claim := parse(t, text).Claims()[0]
		plain, fault := claim.Formula(t.Context())
		want := verdictOf(t, claim.Left, plain, fault)
		annotated, fault := claim.Annotated(t.Context())
		if got := verdictOf(t, claim.Left, annotated, fault); got != want {
			t.Fatalf("seed %d: got %v, want %v for\n%s", seed, got, want, text)
		}
		if met[want]++; want == lts.Undecided {
			continue
		}
		// A turn fails the test if the checker has lost it.
		p := gameOf(t, text)
		if p.referee.(*formulaGame).userProves() != (want == lts.False) {
			t.Fatalf("seed %d: the user has the winning side of\n%s", seed, text)
		}
		var choices []int
		for turn := turnAfter(t, p); !turn.Over; turn = turnAfter(t, p, choices...) {
			choices = append(choices, r.IntN(len(turn.Choices)))
		}
	}
	if len(met) != 3 {
		t.Errorf("true, false and a fault did not all come up: %v", met)
	}
}
