package ltl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/solve/certify"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// system reads steps such as "0-a-1". Each label has its own number as an atom, and fair names a group of each.
func system(steps string, fairness Fairness, fair ...string) *System {
	var parsed []random.Step
	for step := range strings.FieldsSeq(steps) {
		var s random.Step
		if _, err := fmt.Sscan(strings.ReplaceAll(step, "-", " "), &s.From, &s.Label, &s.To); err != nil {
			panic(err)
		}
		parsed = append(parsed, s)
	}
	s := &System{LTS: random.Build(parsed), Groups: slices.Repeat([]Fairness{fairness}, len(fair))}
	for i, label := range s.Labels() {
		m := Meaning{Atoms: []int32{int32(i)}}
		if group := slices.Index(fair, label); group >= 0 {
			m.Groups = []int32{int32(group)}
		}
		s.Meanings = append(s.Meanings, m)
	}
	return s
}

func (s *System) atom(label string) *Formula {
	return &Formula{Op: Step, Atom: int32(slices.Index(s.Labels(), label))}
}

func (s *System) show(run *Run) string {
	labels := func(path []lts.Edge) (texts []string) {
		for _, e := range path {
			texts = append(texts, s.Labels()[e.Label])
		}
		return texts
	}
	return fmt.Sprint(labels(run.Stem), labels(run.Loop), run.Stays)
}

func leadsTo(a, b *Formula) *Formula {
	return Apply(Always, Apply(Or, Apply(Not, a), Apply(Eventually, b)))
}

func TestRunsAreShort(t *testing.T) {
	const ring = "0-a-1 1-b-2 2-c-0 1-d-1 2-e-3 3-f-3"
	never := func(label string) func(*System) *Formula {
		return func(s *System) *Formula { return Apply(Always, Apply(Not, s.atom(label))) }
	}
	answered := func(s *System) *Formula { return leadsTo(s.atom("a"), s.atom("z")) }
	for _, c := range []struct {
		system  *System
		formula func(*System) *Formula
		want    string
	}{
		{system(ring, Weak), never("c"), "[a b c] [] false"},
		{system(ring, Weak), answered, "[a] [d] false"},
		{system(ring, Weak, "b"), answered, "[] [a b c] false"},
		{system(ring, Strong, "b", "e"), answered, "[a b e] [f] false"},
		{system("0-a-1 1-b-2", Weak), answered, "[a b] [] true"},
		{system("0-a-0", Weak), func(s *System) *Formula { return Apply(Next, Apply(Next, answered(s))) }, "[] [a] false"},
	} {
		got, err := Check(t.Context(), c.system, c.formula(c.system), Options{Explain: true, Certify: true})
		if err != nil || c.system.show(got.Run) != c.want {
			t.Errorf("got %s, %v; want %s", c.system.show(got.Run), err, c.want)
		}
	}
}

func TestRests(t *testing.T) {
	s := system("0-a-1 1-b-0 0-x-2 0-y-2 1-y-2 2-z-2", Weak, "a", "x", "y", "z")
	loop := []lts.Edge{s.Out(0)[0], s.Out(1)[0]}
	if got, want := s.Rests(loop), []Rest{{1, 1, 1}, {2, 2, 2}, {3, 0, 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// star has a loop of two steps from its centre for each of n clients.
func star(n int, fairness Fairness) (s *System, served []*Formula) {
	var steps strings.Builder
	var fair []string
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&steps, "0-in%d-%d %d-out%d-0 ", i, i, i, i)
		fair = append(fair, fmt.Sprint("in", i))
	}
	s = system(steps.String(), fairness, fair...)
	for i := 1; i <= n; i++ {
		served = append(served, Apply(Always, Apply(Eventually, s.atom(fmt.Sprint("out", i)))))
	}
	return s, served
}

func TestManyAssumptionsAndConjuncts(t *testing.T) {
	for fairness, want := range map[Fairness]lts.Verdict{Weak: lts.False, Strong: lts.True} {
		s, served := star(100, fairness)
		got, err := Check(t.Context(), s, Apply(And, served...), Options{Certify: true})
		if err != nil || got.Verdict != want || !got.Certified {
			t.Errorf("got %+v, %v; want %v", got, err, want)
		}
	}
	s, served := star(100, Weak)
	got, err := Check(t.Context(), s, Apply(Not, Apply(And, served...)), Options{Explain: true, Certify: true})
	if err != nil || len(got.Run.Stem) != 0 || len(got.Run.Loop) != 200 {
		t.Errorf("got %+v, %v; want a loop that serves each once", got, err)
	}
}

func TestLimits(t *testing.T) {
	s, _ := star(1, Weak)
	var choices []*Formula
	for i := range int32(40) {
		choices = append(choices, Apply(And, Apply(Next, &Formula{Op: Step, Atom: i}), Apply(Eventually, &Formula{Op: State, Atom: i})))
	}
	if _, err := Check(t.Context(), s, Apply(Or, choices...), Options{}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want a refusal", err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	s, served := star(100, Strong)
	if got, err := Check(stopped, s, Apply(And, served...), Options{}); !limit.Reached(err) || got.Verdict != lts.Undecided {
		t.Errorf("got %v, %v after the end of the context", got.Verdict, err)
	}
}

func TestCertifierRejectsWrongRuns(t *testing.T) {
	s := system("0-a-1 1-b-0 1-c-1 1-z-2", Weak, "b")
	a, b, c, z := s.Out(0)[0], s.Out(1)[0], s.Out(1)[1], s.Out(1)[2]
	f := Apply(Eventually, s.atom("z"))
	if err := certifyVerdict(t.Context(), s, f, &Run{Loop: []lts.Edge{a, b}}); err != nil {
		t.Error(err)
	}
	for want, run := range map[string]*Run{
		"not one of the system's":     {Loop: []lts.Edge{b, a}},
		"does not come back":          {Loop: []lts.Edge{a, c}},
		"not fair":                    {Stem: []lts.Edge{a}, Loop: []lts.Edge{c}},
		"no deadlock":                 {Stem: []lts.Edge{a}, Stays: true},
		"does not make the formula":   {Stem: []lts.Edge{a, z}, Stays: true},
		"not make the formula false":  {Stem: []lts.Edge{a, b}},
		"a fair run through state 0 ": nil,
	} {
		if err := certifyVerdict(t.Context(), s, f, run); !errors.Is(err, certify.ErrRejected) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s.Groups[0] = Strong
	s.Meanings[z.Label].Groups = []int32{0}
	s.Meanings[b.Label].Groups = nil
	if err := certifyVerdict(t.Context(), s, f, &Run{Loop: []lts.Edge{a, b}}); !errors.Is(err, certify.ErrRejected) {
		t.Errorf("got %v for a loop that is only weakly fair", err)
	}
}

// The sieve has bits only for the first weak groups.
func TestEachOfManyWeakGroupsCounts(t *testing.T) {
	for before := range 70 {
		s := system("0-idle-0 0-go-1", Weak, append(slices.Repeat([]string{"absent"}, before), "go")...)
		got, err := Check(t.Context(), s, Apply(Eventually, s.atom("go")), Options{})
		if err != nil || got.Verdict != lts.True {
			t.Errorf("after %d other groups: got %v, %v", before, got.Verdict, err)
		}
	}
}
