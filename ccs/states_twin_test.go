package ccs_test

// The slow twin of `@`. Its states are those of the twin in twin_test.go, with each process wrapped in the calls that it is in.

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

type twinCall struct {
	agent int
	arg   string
}

// A placed process is a composition or a filter of others or, with no parts, one that is in some calls.
type placed struct {
	process *process
	parts   []*placed
	calls   []twinCall
}

type placer struct {
	*random.Model
	// nested is set when a composition is met inside a choice, where the manual leaves room for two readings.
	nested bool
}

func bothValues(p *process) []*process {
	return []*process{substitute(p.Parts[0], p.Variable, "0"), substitute(p.Parts[0], p.Variable, "1")}
}

// place unfolds a process that has unfolded some calls already, and stays in those that are kept if it unfolds none.
func (x *placer) place(p *process, unfolded, kept []twinCall) *placed {
	switch p.Op {
	case "call":
		return x.place(substitute(x.Agents[p.Agent], "x", p.Data), append(slices.Clip(unfolded), twinCall{p.Agent, p.Data}), nil)
	case "if":
		return x.place(p.Parts[map[string]int{"1": 0, "0": 1}[p.Data]], unfolded, kept)
	case "par":
		return x.place(&process{Op: "|", Parts: bothValues(p)}, nil, nil)
	case "|":
		return &placed{process: p, parts: []*placed{x.place(p.Parts[0], nil, nil), x.place(p.Parts[1], nil, nil)}}
	case `\`, "/", "[":
		return &placed{process: p, parts: []*placed{x.place(p.Parts[0], unfolded, kept)}}
	}
	calls := slices.Clone(unfolded)
	if hasPrefix := x.unfold(p, &calls); calls == nil && hasPrefix {
		calls = kept
	}
	slices.SortFunc(calls, func(a, b twinCall) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return &placed{process: p, calls: slices.Compact(calls)}
}

func (x *placer) unfold(p *process, calls *[]twinCall) (hasPrefix bool) {
	parts := p.Parts
	switch p.Op {
	case "tau", "in", "out":
		return true
	case "|", "par":
		x.nested = true
	case "call":
		*calls, parts = append(*calls, twinCall{p.Agent, p.Data}), []*process{substitute(x.Agents[p.Agent], "x", p.Data)}
	case "if":
		parts = parts[map[string]int{"1": 0, "0": 1}[p.Data]:][:1]
	case "sum":
		parts = bothValues(p)
	}
	for _, part := range parts {
		hasPrefix = !x.nested && x.unfold(part, calls) || hasPrefix
	}
	return hasPrefix
}

// plain gives the process of s. Each leaf is in a filter that does nothing, which tells it from the others in a target.
func (s *placed) plain() *process {
	if s.parts == nil {
		return &process{Op: "/", Parts: []*process{s.process}}
	}
	p := &process{Op: s.process.Op, Names: s.process.Names}
	for _, part := range s.parts {
		p.Parts = append(p.Parts, part.plain())
	}
	return p
}

// after takes the plain process of s, and a target of that. What has not moved is shared between the two.
func (x *placer) after(s *placed, from, to *process) *placed {
	if from == to {
		return s
	}
	if s.parts == nil {
		return x.place(to.Parts[0], nil, s.calls)
	}
	next := &placed{process: s.process}
	for i, part := range s.parts {
		next.parts = append(next.parts, x.after(part, from.Parts[i], to.Parts[i]))
	}
	return next
}

func (x *placer) moves(s *placed) (labels []string, targets []*placed) {
	from := s.plain()
	for _, m := range twinMoves(x.Model, from) {
		labels, targets = append(labels, m.label()), append(targets, x.after(s, from, m.target))
	}
	return labels, targets
}

func (s *placed) allCalls() []twinCall {
	calls := slices.Clone(s.calls)
	for _, part := range s.parts {
		calls = append(calls, part.allCalls()...)
	}
	return calls
}

// describe gives a formula that says how many processes are in each of some agents and, for the first, with which arguments.
func describe(s *placed, agents []int) string {
	var facts []string
	for i, agent := range agents {
		count, ones := 0, 0
		for _, call := range s.allCalls() {
			if call.agent == agent {
				count, ones = count+1, ones+strings.Count(call.arg, "1")
			}
		}
		facts = append(facts, fmt.Sprintf("val(size(@A%d) == %d)", agent, count))
		if i == 0 {
			facts = append(facts, fmt.Sprintf("%s@A%d(1)", map[bool]string{false: "not "}[ones > 0], agent))
		}
	}
	return strings.Join(facts, " and ")
}

// randomQuestion gives a formula that follows a random run, with one state described as another may be, and its verdict.
func (x *placer) randomQuestion(r *rand.Rand) (formula string, holds bool) {
	agents := r.Perm(len(x.Agents))[:1+r.IntN(len(x.Agents))]
	at := x.place(x.Main, nil, nil)
	possible := []*placed{at}
	for range 4 {
		labels, targets := x.moves(at)
		if labels == nil || len(possible) > 50 {
			break
		}
		pick := r.IntN(len(labels))
		at = targets[pick]
		facts := describe(at, agents)
		if r.IntN(4) == 0 {
			facts = describe(random.Pick(r, slices.Concat(targets, possible)...), agents)
		}
		formula += fmt.Sprintf("<%s>(%s and ", labels[pick], facts)
		var next []*placed
		for _, s := range possible {
			own, targets := x.moves(s)
			for i, target := range targets {
				if own[i] == labels[pick] && describe(target, agents) == facts {
					next = append(next, target)
				}
			}
		}
		possible = next
	}
	start := describe(x.place(x.Main, nil, nil), agents)
	return start + " and " + formula + "tt" + strings.Repeat(")", strings.Count(formula, "(")-strings.Count(formula, ")")), possible != nil
}

func TestProcessesAreInTheCallsThatTheyUnfoldedLast(t *testing.T) {
	verdicts := map[lts.Verdict]int{}
	for seed := range 1000 {
		r := random.New(seed)
		x := &placer{Model: random.NewModel(r, seed%4 == 0)}
		text, holds := x.randomQuestion(r)
		if x.nested {
			continue
		}
		model, err := ccs.Parse(t.Context(), "test.ccs", x.String(), ccs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		agent, err := model.Agent(t.Context(), "Main")
		if err != nil {
			t.Fatal(err)
		}
		f, err := model.Formula(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		l, err := agent.For(f).Explore(t.Context(), ccs.ExploreOptions{MaxStates: 500})
		if err != nil && !errors.Is(err, lts.ErrMaxStates) {
			t.Fatal(err)
		}
		result, err := mucalc.Check(t.Context(), l, f, mucalc.Options{})
		if err != nil || result.Verdict != lts.Undecided && (result.Verdict == lts.True) != holds {
			t.Fatalf("seed %d: %s is %v (%v), want %v\n%s", seed, text, result.Verdict, err, holds, x)
		}
		verdicts[result.Verdict]++
	}
	if verdicts[lts.True] < 100 || verdicts[lts.False] < 20 {
		t.Errorf("too few questions were decided: %v", verdicts)
	}
}
