package game

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccscheck/ccs"
	"ccscheck/internal/draw/scene"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A judge plays the game of a formula on its text, and asks the parser what a modality allows.
type judge struct {
	*subject
	t *testing.T
	// The fixpoints, by name.
	bodies     map[string]string
	priorities map[string]uint32
	allowed    map[[2]string]bool
}

var (
	fixpointName = regexp.MustCompile(`¬?[A-Z]\w*(#\d+)?`)
	modal        = regexp.MustCompile(`^[<\[]([^>\]]*)[>\]](.*)$`)
)

// newJudge gives nil if some text is cut short.
func newJudge(t *testing.T, s *subject, p *printer) *judge {
	j := &judge{s, t, map[string]string{}, map[string]uint32{}, map[[2]string]bool{}}
	for i, e := range p.equations {
		body := p.print(all(i), true, nil)
		if len(body) >= maxText {
			return nil
		} else if e.Fixpoint {
			j.bodies[p.names[i]], j.priorities[p.names[i]] = body, e.Priority
		}
	}
	return j
}

func (j *judge) satisfies(l *lts.LTS, text string) bool {
	f, err := ccs.ParseFormula(j.t.Context(), text)
	if err != nil {
		j.t.Fatal(err)
	}
	result, err := mucalc.Check(j.t.Context(), l, f, mucalc.Options{})
	if err != nil {
		j.t.Fatal(err)
	}
	return result.Verdict == lts.True
}

// closed puts the fixpoints in the place of their names.
func (j *judge) closed(text string, bound ...string) string {
	return fixpointName.ReplaceAllStringFunc(text, func(name string) string {
		if depth := slices.Index(bound, name); depth >= 0 {
			return fmt.Sprint("V", depth)
		}
		binder := []string{"nu", "mu"}[j.priorities[name]%2]
		return fmt.Sprintf("(%s V%d . %s)", binder, len(bound), j.closed(j.bodies[name], append(slices.Clip(bound), name)...))
	})
}

func (j *judge) allows(set, label string) bool {
	key := [2]string{set, label}
	if _, ok := j.allowed[key]; !ok {
		j.allowed[key] = j.satisfies(random.Build([]random.Step{{Label: label}}), "<"+set+">tt")
	}
	return j.allowed[key]
}

func bare(text string) string {
	if strings.HasPrefix(text, "(") {
		return text[1 : len(text)-1]
	}
	return text
}

// moves gives the moves at a formula that is not a name, with their targets, and whether they are the prover's.
func (j *judge) moves(state lts.State, text string) (moves map[Choice]lts.State, prover bool) {
	moves = map[Choice]lts.State{}
	depth, start := 0, 0
	for i := range text {
		depth += strings.Count(text[i:i+1], "(") - strings.Count(text[i:i+1], ")")
		for _, word := range []string{" and ", " or "} {
			if depth == 0 && strings.HasPrefix(text[i:], word) {
				moves[Choice{Formula: bare(text[start:i])}], start, prover = state, i+len(word), word == " or "
			}
		}
	}
	if start > 0 {
		moves[Choice{Formula: bare(text[start:])}] = state
		return moves, prover
	}
	m := modal.FindStringSubmatch(text)
	if m == nil {
		return nil, text == "ff"
	}
	for _, e := range j.whole[0].Out(state) {
		if label := j.whole[0].Labels()[e.Label]; j.allows(m[1], label) {
			c := j.choice(0, label, e.To)
			c.Formula = bare(m[2])
			moves[c] = e.To
		}
	}
	return moves, text[0] == '<'
}

// replay follows the log of a turn by the rules.
func (j *judge) replay(text string, turn Turn) error {
	type unfolding struct {
		state lts.State
		name  string
	}
	var state lts.State
	var trail []unfolding
	for log := turn.Log; ; log = log[1:] {
		for ; j.bodies[text] != ""; text = j.bodies[text] {
			if i := slices.Index(trail, unfolding{state, text}); i >= 0 {
				outer := slices.MinFunc(trail[i:], func(a, b unfolding) int { return int(j.priorities[a.name]) - int(j.priorities[b.name]) })
				if len(log) > 0 || !turn.Over || (j.priorities[outer.name]%2 == 0) != j.holds {
					return fmt.Errorf("the game should end on a cycle through %s, and be lost", outer.name)
				}
				return nil
			}
			trail = append(trail, unfolding{state, text})
		}
		legal, prover := j.moves(state, text)
		if len(log) == 0 {
			offered := map[Choice]lts.State{}
			for _, c := range turn.Choices {
				offered[c] = legal[c]
			}
			if prover == j.holds || !maps.Equal(offered, legal) || turn.Formula != text || turn.Sides[0].State != j.spaces[0].Text(state) {
				return fmt.Errorf("state %d and %s have the moves %v", state, text, legal)
			}
			return nil
		}
		next, ok := legal[log[0].Choice]
		if !ok || log[0].ByUser != (prover != j.holds) {
			return fmt.Errorf("%v is illegal at state %d and %s", log[0], state, text)
		}
		state, text = next, log[0].Formula
	}
}

func TestFormulaGamesFollowTheRules(t *testing.T) {
	kinds := map[string]int{}
	for seed := range 800 {
		r := random.New(seed)
		formula := random.Pick(r, random.NewFormula(r, 4), random.Alternating(r, 1+r.IntN(3))).String()
		text := agents("P", random.LTS(r, 7)) + "check P0 |= " + formula + ";"
		if seed%10 == 0 {
			text = random.NewModel(r, false).String() + "\ncheck Main |= " + formula + ";"
		}
		s := newSubject(t, text)
		for i := 0; i < 2 && s != nil; i++ {
			p := s.begin(t, r, i == 1)
			if p == nil {
				continue
			}
			g := p.referee.(*formulaGame)
			j, root := newJudge(t, s, g.printer), g.show(all(g.root.Equation))
			if j == nil {
				continue
			} else if j.satisfies(s.whole[0], j.closed(root)) != s.holds || strings.Contains(g.rules(), "refute") != s.holds {
				t.Fatalf("seed %d: %s\nis shown as %s. %s", seed, text, j.closed(root), g.rules())
			}
			eachPlay(t, r, p, func(choices []int, turn Turn) {
				if err := j.replay(root, s.judged(t, p, turn)); err != nil {
					t.Fatalf("seed %d, after %v: %v\n%s\n%+v", seed, choices, err, text, turn)
				}
				if turn.Over {
					kinds[fmt.Sprint(s.holds, i, turn.Prompt[:len("You lose. The g")])]++
				}
			})
		}
	}
	if len(kinds) != 16 {
		t.Errorf("some way to lose is missing: %v", kinds)
	}
}

func TestTheTurnsOfAFormula(t *testing.T) {
	g := gameOf(t, "P = 'a[1](2).P; check P |= DeadlockFree and ['a[_](2), tau]<\"'a[1](2)\">tt;")
	got := turnAfter(t, g, 0, 1, 0)
	view := &scene.View{Rows: []scene.Row{{Parts: []scene.Text{scene.Plain("P")}}}, Whole: true}
	step := Choice{Label: "'a[1](2)", State: "P", Text: "'a[1](2)", View: view, Formula: "DeadlockFree"}
	want := Turn{
		Rules: got.Rules, Sides: []Side{{"P", "P", view}}, Formula: "DeadlockFree",
		Legend: []string{"nu DeadlockFree . <->tt and [-]DeadlockFree"},
		Log:    []Entry{{Choice{Formula: "DeadlockFree"}, true}, {Choice{Formula: "[-]DeadlockFree"}, true}, {step, true}},
		Prompt: "You lose. The game was at DeadlockFree in this state before. The outermost fixpoint on that cycle is DeadlockFree. " +
			"It is a nu, which may go round for ever.",
		Over: true, Choices: []Choice{},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got := turnAfter(t, g).Formula; got != `DeadlockFree and ['a[_](2), tau]<"'a[1](2)">tt` {
		t.Error(got)
	}
}

func TestTheCheckerTakesTheShortWay(t *testing.T) {
	const ring = "P(n) = a.P((n + 1) % 50) + (if n == 2 then (b.P(0) + c.0));\n"
	for formula, want := range map[string]string{"Possibly([-]ff)": "aac", "nu X . <->X": "aab"} {
		var steps string
		for _, entry := range turnAfter(t, gameOf(t, ring+"check P(0) |= "+formula+";")).Log {
			steps += entry.Label
		}
		if steps != want {
			t.Errorf("%s: %s", formula, steps)
		}
	}
}

func TestAGameHasTheInstancesThatTheModelReaches(t *testing.T) {
	g := gameOf(t, "P = up.down.P; check P |= nu X[n = 0] . [up]X[n + 1] and [down](val(n > 0) and X[n - 1]);")
	want := []string{
		"nu X[n = 0] . [up]X[n = 1] and [down](val(n > 0), for n = 0)", "nu X[n = 1] . [up]X[n = 2] and [down]X[n = 0]", "nu X[n = 2] . …",
	}
	turn := turnAfter(t, g, 0, 0, 1, 0)
	if !turn.Over || !slices.Equal(turn.Legend, want) {
		t.Errorf("got %+v", turn)
	}
}

func TestAGameEndsAtWhatHoldsInAState(t *testing.T) {
	g := gameOf(t, "A(i) = a[i].B(i); B(i) = b.A(i); check A(1) | A(2) |= Always(not (@B(1) and @B(2)) or val(size(@A) > 5));")
	turn := turnAfter(t, g)
	const condition = "not (@B(1) and @B(2)) or val(size(@A) > 5)"
	if !turn.Over || turn.Prompt != "You lose. In this state, "+condition+" is false." {
		t.Errorf("got %+v", turn)
	}
	if legend := turn.Legend[0]; legend != "nu Always . ("+condition+") and [-]Always" {
		t.Error(legend)
	}
}
