package term

// The slow twin of closures and forms: a state is its whole normal form, written out as text.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/testkit/random"
)

func unfoldMain(t *testing.T, text string) (*Store, Term) {
	t.Helper()
	p, err := program.Load(t.Context(), program.File{Source: &diag.Source{Text: text}}, program.Options{})
	if err != nil {
		t.Fatal(err)
	}
	body, err := p.Process(t.Context(), &diag.Source{Text: "Main"})
	if err != nil {
		t.Fatal(err)
	}
	s := NewStore(t.Context(), p)
	start, err := s.Unfold(body)
	if err != nil {
		t.Fatal(err)
	}
	return s, start
}

func spell(s *Store, t Term) string {
	switch s.Kind(t) {
	case Nil:
		return ""
	case Sequential:
		point := s.points[s.number(t)]
		env := make(program.Env, point.Slots())
		point.Restore(env, s.words(t))
		return spellProc(s, point.Proc, env)
	case Filtered:
		filter, part := s.Unfilter(t)
		return fmt.Sprintf("filter%d(%s)", filter.canonical.number, spell(s, part))
	}
	var parts []string
	for _, part := range s.Parts(t) {
		parts = append(parts, spell(s, part))
	}
	return "(" + strings.Join(parts, " | ") + ")"
}

func spellProc(s *Store, proc program.Proc, env program.Env) string {
	var parts []string
	add := func(part program.Proc) {
		if text := spellProc(s, part, env); text != "" && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	switch p := s.decide(proc, env).(type) {
	case *program.Prefix:
		data := slices.Concat(s.values(p.Port.Indices, env), s.values(p.Values, env))
		for _, slot := range p.Captures {
			data = append(data, env[slot])
		}
		return fmt.Sprint(p.Direction, p.Port.Channel, len(p.Port.Indices), p.Next.Shape, data)
	case *program.Call:
		return spellProc(s, p.Agent.Body.Proc, append(s.values(p.Args, env), make(program.Env, p.Agent.Body.Slots)...))
	case *program.Compose:
		if p.Parallel {
			return spell(s, s.resolve(p, env))
		}
		for _, part := range p.Parts {
			add(part)
		}
	case *program.Over:
		if p.Parallel {
			return spell(s, s.resolve(p, env))
		}
		_, _ = s.machine.Each(p.Binders, env, func() (bool, error) {
			add(p.Body)
			return true, nil
		})
	case *program.Filtered:
		return spell(s, s.resolve(p, env))
	}
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return "(" + strings.Join(parts, " + ") + ")"
}

// checkIdentity walks from Main, and requires one canonical term for each text. It gives how many terms were not canonical.
func checkIdentity(t *testing.T, text string) (others int) {
	t.Helper()
	s, start := unfoldMain(t, text)
	queue, queued := []Term{start}, map[Term]bool{start: true}
	termOf, textOf := map[string]Term{}, map[Term]string{}
	for i := 0; i < min(len(queue), 80); i++ {
		canonical, spelt := s.Canonical(queue[i]), spell(s, queue[i])
		if _, met := termOf[spelt]; !met && textOf[canonical] == "" {
			termOf[spelt], textOf[canonical] = canonical, spelt
		}
		if termOf[spelt] != canonical || textOf[canonical] != spelt {
			t.Fatalf("%s is taken for %s, or apart from it\n%s", s.Text(queue[i]), s.Text(termOf[spelt]), text)
		}
		if canonical != queue[i] {
			others++
		}
		takings, err := s.Takings(queue[i])
		if err != nil {
			t.Fatal(err)
		}
		for _, taking := range takings {
			if next, _ := s.Target(taking.Move, taking.Message); !queued[next] {
				queued[next] = true
				queue = append(queue, next)
			}
		}
	}
	return others
}

func TestCanonicalTermsAreNormalForms(t *testing.T) {
	others := 0
	for seed := range 400 {
		others += checkIdentity(t, random.NewModel(random.New(seed), seed%2 == 0).String())
	}
	if others < 100 {
		t.Errorf("only %d terms stood for others", others)
	}
}

// Calls within choices are unfolded in place until there have been too many, and then become parts of their own.
func TestAFormIsTheSameHoweverItsCallsAreUnfolded(t *testing.T) {
	for seed := range 200 {
		r := random.New(seed)
		text := "A0(n) = a[n % 2].Main;"
		for i := 1; i < 5; i++ {
			var parts []string
			for range 2 + r.IntN(2) {
				call := fmt.Sprintf("A%d(%s)", r.IntN(i), random.Pick(r, "n", "n + 1", "0"))
				parts = append(parts, random.Pick(r, call, call, "a[0].Main", "(a[0].Main + a[1].Main)", "if n > 0 then "+call))
			}
			text += fmt.Sprintf("A%d(n) = %s;", i, strings.Join(parts, " + "))
		}
		text += fmt.Sprintf("Late(k, n) = (sum i in 1..k . Idle) + A4(n); Idle = 0; "+
			"Main = sum n in 0..2 . (x.A4(n) + y.A3(n) + sum k in %d..%d . z.Late(k, n));", mostInlines-2, mostInlines)
		checkIdentity(t, text)
	}
}
