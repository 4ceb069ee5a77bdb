package ground

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

const agents = "A(id, x, y) = 0; B(id) = 0; C = 0;"

func load(tb testing.TB, text string) *program.Program {
	tb.Helper()
	p, err := program.Load(tb.Context(), program.File{Source: &diag.Source{Name: "m.ccs", Text: text}}, program.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func resolve(tb testing.TB, p *program.Program, text string) *program.Property {
	tb.Helper()
	property, err := p.Formula(tb.Context(), &diag.Source{Name: "f", Text: text})
	if err != nil {
		tb.Fatal(err)
	}
	return property
}

// A trial puts one predicate to a judge.
type trial struct {
	*Judge
	whole meaning
}

func newTrial(tb testing.TB, p *program.Program, text string) (trial, error) {
	tb.Helper()
	property := resolve(tb, p, text)
	property.Observes = true
	g := newGrounder(tb.Context(), property, true)
	whole, err := g.expand(property.Body, scope{env: make(program.Env, property.Slots)})
	if whole.state != nil {
		g.observation.probe(whole.state, true)
	}
	whole.node = g.Plain(whole.node)
	return trial{g.observation.NewJudge(tb.Context(), p.NewHeap()), whole}, err
}

func mustTrial(tb testing.TB, p *program.Program, text string) trial {
	tb.Helper()
	tr, err := newTrial(tb, p, text)
	if err != nil {
		tb.Fatal(err)
	}
	return tr
}

// A call is an agent's name with whole arguments. A state lists the calls of each process.
type call struct {
	agent string
	args  []int
}

type state [][]call

func each(calls ...call) (s state) {
	for _, c := range calls {
		s = append(s, []call{c})
	}
	return s
}

func callA(id, x, y int) call { return call{"A", []int{id, x, y}} }
func callB(id int) call       { return call{"B", []int{id}} }

// standingsOf masks the calls as the engine does.
func (tr trial) standingsOf(tb testing.TB, s state) (standings []Standing) {
	tb.Helper()
	for _, process := range s {
		var calls []Call
		for _, c := range process {
			sight := slices.IndexFunc(tr.Sights, func(s program.Sight) bool { return s.Agent.Name == c.agent })
			if sight < 0 {
				continue
			}
			args := make([]value.Value, len(c.args))
			for i, arg := range c.args {
				if tr.Sights[sight].Reads[i] {
					args[i] = value.Small(int64(arg))
				}
			}
			calls = append(calls, Call{sight, args})
		}
		standing, err := tr.Standing(calls)
		if err != nil {
			tb.Fatal(err)
		}
		standings = append(standings, standing)
	}
	return standings
}

func (tr trial) holdsIn(tb testing.TB, s state) (bool, error) {
	tb.Helper()
	if tr.whole.state == nil {
		return tr.whole.node == mucalc.True, nil
	}
	probes, err := tr.Holding(nil, tr.standingsOf(tb, s))
	return len(probes) > 0, err
}

func randomState(r *rand.Rand) state {
	s := make(state, r.IntN(5))
	for i := range s {
		for range random.Pick(r, 0, 1, 1, 1, 2) {
			s[i] = append(s[i], random.Pick(r, callA(r.IntN(3), r.IntN(3), r.IntN(3)), callA(r.IntN(2), 1, r.IntN(2)), callB(r.IntN(3)), call{agent: "C"}))
		}
	}
	return s
}

// bags gives the head of a let that has the calls of a state as ordinary data.
func (s state) bags() string {
	texts := map[string][]string{}
	for _, c := range slices.Concat(s...) {
		args := strings.NewReplacer("[]", "", "[", "(", " ", ",", "]", ")").Replace(fmt.Sprint(c.args))
		texts[c.agent] = append(texts[c.agent], strings.ToLower(c.agent)+args)
	}
	return fmt.Sprintf("let As = bag{%s}, Bs = bag{%s}, Cs = bag{%s} . ", strings.Join(texts["A"], ","), strings.Join(texts["B"], ","), strings.Join(texts["C"], ","))
}

// The twin writes the calls out as data, with all their arguments, and evaluates a formula that has no @.
func TestJudgeAgreesWithPlainEvaluation(t *testing.T) {
	// Leaving a parameter out may reorder a bag, and so change which fault comes first.
	const readsAll = "val(size({c for c in @A}) + size({c for c in @B}) >= 0) and "
	model, twin := load(t, agents), load(t, "enum Call = {a(id, x, y), b(id), c};")
	outcomes := map[string]int{}
	for seed := range 250 {
		r := random.New(seed)
		predicate := random.NewPredicate(r, r.IntN(4))
		masked, maskedFault := newTrial(t, model, predicate.Text)
		whole := mustTrial(t, model, readsAll+predicate.Text)
		var states []state
		for round := range 40 {
			states = append(states, randomState(r))
			s := random.Pick(r, states...)
			if round == 30 {
				masked.Forget()
				whole.newEra()
			}
			plain, fault := newTrial(t, twin, s.bags()+predicate.Plain)
			want := plain.whole.node == mucalc.True
			if got, err := whole.holdsIn(t, s); fault == nil && (err != nil || got != want) {
				t.Fatalf("%s in %v: got %v, %v; want %v", predicate.Text, s, got, err, want)
			}
			if got, err := masked.holdsIn(t, s); fault == nil && (maskedFault != nil || err == nil && got != want) {
				t.Fatalf("%s in %v, with sights %v: got %v, %v; want %v", predicate.Text, s, masked.Sights, got, maskedFault, want)
			}
			outcomes[fmt.Sprint(fault != nil, fault == nil && want)]++
		}
	}
	if len(outcomes) != 3 {
		t.Errorf("true, false and a fault did not all come up: %v", outcomes)
	}
}

func TestSightsReadLittle(t *testing.T) {
	model := load(t, agents+"fun f(a) = 1;")
	for text, want := range map[string]string{
		"@A":                              "",
		"val(size(@A) > 1)":               "",
		"@A(1, _, _) or val(@A(_, _, 2))": "id y",
		"val(forall a in @A, b in @A . a.x < b.x)":  "x",
		"val(exists b in @B . @A(_, b.id, _))":      "x",
		"val(total([a.y for a in @A]) > 0)":         "y",
		"val(size({a.y for a in @A}) > 0)":          "y",
		"val(size([a for a in @A if a.y > 0]) > 0)": "y",
		"val([a.x for a in @A] == [1])":             "id x",
		"val(size({a for a in @A}) > 0)":            "id x y",
		"val(forall a in @A . f(a) > 0)":            "id x y",
		"val(forall a in @A, b in @A . a == b)":     "id x y",
		"val(false) and @A(1, 2, 3) or @A":          "",
	} {
		var read []string
		for _, sight := range mustTrial(t, model, text).Sights {
			for i, name := range sight.Agent.ParamNames {
				if sight.Agent.Name == "A" && sight.Reads[i] {
					read = append(read, name)
				}
			}
		}
		if got := strings.Join(read, " "); got != want {
			t.Errorf("%s reads %q, want %q", text, got, want)
		}
	}
}

func TestFaultsComeInTheOrderOfTheText(t *testing.T) {
	model := load(t, agents)
	for _, c := range []struct {
		text         string
		spared, hits state
	}{
		{"@C => val(1 / 0 > 0)", nil, each(call{agent: "C"})},
		{"val(forall i in 0..1 . @B(i) => 1 / i > 0)", each(callB(1)), each(callB(0))},
		{"val(exists b in @B . 1 / (b.id - 1) < 0)", each(callB(1), callB(0)), each(callB(1), callB(2))},
		{"val(size(@B) > 0 => min([b.id for b in @B]) / size(@C) > 0)", nil, each(callB(1))},
	} {
		tr := mustTrial(t, model, c.text)
		for range 2 {
			if holds, err := tr.holdsIn(t, c.spared); !holds || err != nil {
				t.Errorf("%s in %v: got %v, %v", c.text, c.spared, holds, err)
			}
			_, err := tr.holdsIn(t, c.hits)
			if _, placed := errors.AsType[*diag.Error](err); !placed {
				t.Errorf("%s in %v: got %v, want a fault", c.text, c.hits, err)
			}
		}
	}
}

// These pass the atoms that fit a word, the readings of a group, and the ranks of a table.
func TestManyCalls(t *testing.T) {
	model := load(t, agents)
	for text, most := range map[string]int{
		"forall i in 0..99, j in 0..99 . val(i + 1 == j) => not (@B(i) and @B(j))":  100,
		"val(forall i in 0..99 . size({b.id for b in @B if b.id in i..i + 1}) < 2)": 100,
		"val(forall a in @B, b in @B . a.id + 1 != b.id)":                           2 * mostRanks,
	} {
		tr, r := mustTrial(t, model, text), random.New(1)
		for range 2 * max(most, 500) {
			i := r.IntN(most - 2)
			j, k := i+r.IntN(3), r.IntN(most)
			want := !slices.ContainsFunc([]int{i - j, j - k, i - k}, func(gap int) bool { return gap*gap == 1 })
			if got, err := tr.holdsIn(t, each(callB(i), callB(j), callB(k))); got != want || err != nil {
				t.Fatalf("%s of %d, %d and %d: got %v, %v", text, i, j, k, got, err)
			}
		}
	}
}

func TestSharedPartsAreEvaluatedOnce(t *testing.T) {
	text := agents + "prop P0 = val(size(@B) < 2);"
	for i := range 100 {
		text += fmt.Sprintf("prop P%d = P%d and P%[2]d;", i+1, i)
	}
	tr := mustTrial(t, load(t, text), "P100")
	if holds, err := tr.holdsIn(t, each(callB(1))); !holds || err != nil {
		t.Errorf("got %v, %v", holds, err)
	}
	if notes := tr.Explain(0, tr.standingsOf(t, each(callB(1)))); len(notes) > mostNotes {
		t.Errorf("got %d notes", len(notes))
	}
}

func TestExplainNamesTheValues(t *testing.T) {
	model, s := load(t, agents), each(callA(1, 5, 0), callA(2, 6, 0), callB(1), callB(3))
	for text, want := range map[string]string{
		"forall i in 1..3, j in 1..3 . val(i < j) => not (@B(i) and @B(j))": "val(i < j) => not (@B(i) and @B(j)) [{i 1} {j 3}]",
		"val(forall i in 1..3 . i > 1 => not @B(i))":                        "i > 1 => not @B(i) [{i 3}]",
		"val(size(@A) > 0 and (forall a in @A, b in @A . a.x >= b.x))":      "(forall a in @A, b in @A . a.x >= b.x) [{a A(_,5,_)} {b A(_,6,_)}]",
		"not @B(1 + 2) or @C":      "not @B(3) []",
		"@A => val(size(@B) <= 1)": "size(@B) <= 1 [{@B bag{B(_),B(_)}}]",
		"forall i in 5..6 . not val(exists a in @A . a.x == i and a.id == 2)": "not (exists a in @A . a.x == i and a.id == 2) [{i 6} {a A(2,6,_)}]",
	} {
		tr := mustTrial(t, model, text)
		var got []string
		for _, note := range tr.Explain(0, tr.standingsOf(t, s)) {
			got = append(got, fmt.Sprint(note.Text, " ", note.Values))
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestProbesStayOutOfSight(t *testing.T) {
	model := load(t, agents+"X max= Y and [a]X; Y max= @C and [-b]X;")
	plain, err := lts.ReadAut(t.Context(), strings.NewReader("des (0,1,1)\n(0,a,0)\n"), lts.AutOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"X", "Always(<a>@C)", "nu Z[n = 0] . val(n > 2000) and @C or val(n <= 2000) and [a]Z[n + 1]"} {
		f, err := Formula(t.Context(), resolve(t, model, text))
		if err != nil {
			t.Fatal(err)
		}
		if o, ok := f.Observer().(*Observation); !ok || len(o.Sights) != 1 {
			t.Errorf("%s: the observer is %v", text, f.Observer())
		}
		if slices.ContainsFunc(f.Patterns(), func(p mucalc.Pattern) bool { return p.Origin == nil }) || f.PreservedBy() != "strong" || f.Ignores("c") {
			t.Errorf("%s: it has the patterns %v, and is preserved by %s", text, f.Patterns(), f.PreservedBy())
		}
		if _, err := mucalc.Check(t.Context(), plain, f, mucalc.Options{}); err == nil {
			t.Errorf("%s was decided without probes", text)
		}
	}
	_, err = Formula(t.Context(), resolve(t, model, "nu Z[n = 0] . @B(n) and [a]Z[n + 1]"))
	if fault, placed := errors.AsType[*diag.Error](err); !placed || !strings.Contains(fault.Message, "limit of 1,000,000") {
		t.Errorf("an endless formula gave %v", err)
	}
}

// Each of ten processes is in one of some calls, and neighbouring states differ in a few of them.
func BenchmarkHolding(b *testing.B) {
	for _, c := range []struct {
		name, text string
		values     int
	}{
		{"atoms", "forall i in 0..9, j in 0..9 . val(i < j) => not (@A(i, 9, _) and @A(j, 9, _))", 5},
		{"size", "val(size(@A) <= 10)", 5},
		{"pairs", "val(forall a in @A, b in @A . a.id != b.id => a.x + b.x >= 0)", 5},
		{"widePairs", "val(forall a in @A, b in @A . a.id != b.id => a.x + b.x >= 0)", 50},
		{"total", "val(total([a.x for a in @A]) >= 0)", 5},
	} {
		b.Run(c.name, func(b *testing.B) {
			tr, r := mustTrial(b, load(b, agents), c.text), random.New(1)
			states, s := make([][]Standing, 1<<15), make(state, 10)
			for i := range states {
				for id := range s {
					if s[id] == nil || r.IntN(4) == 0 {
						s[id] = []call{callA(id, r.IntN(c.values), 0)}
					}
				}
				states[i] = tr.standingsOf(b, s)
			}
			probes := make([]int32, 0, 1)
			for i := 0; b.Loop(); i++ {
				if holding, err := tr.Holding(probes, states[i%len(states)]); len(holding) != 1 {
					b.Fatal(err)
				}
			}
		})
	}
}
