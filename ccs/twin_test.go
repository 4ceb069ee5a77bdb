package ccs_test

// The slow twin of the explorer: an interpreter that rewrites closed terms by
// Milner's rules, with substitution and early inputs. It shares nothing with the
// product, not even the parser.

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/bisim"
	"ccscheck/ccs"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

type process = random.Process

type twinMove struct {
	op     string // tau, in or out
	port   random.Port
	value  string
	target *process
}

func (m twinMove) label() string {
	text := map[string]string{"in": m.port.String(), "out": "'" + m.port.String(), "tau": "tau"}[m.op]
	if m.value != "" && m.op != "tau" {
		text += "(" + m.value + ")"
	}
	return text
}

func substitute(p *process, variable, value string) *process {
	data := func(e string) string {
		return strings.NewReplacer("1-0", "1", "1-1", "0").Replace(strings.ReplaceAll(e, variable, value))
	}
	q := *p
	q.Data, q.Only, q.Names, q.Parts = data(p.Data), data(p.Only), nil, slices.Clone(p.Parts)
	for _, name := range p.Names {
		port := random.Port{Channel: name.Channel}
		for _, index := range name.Indices {
			port.Indices = append(port.Indices, data(index))
		}
		q.Names = append(q.Names, port)
	}
	for i, part := range p.Parts {
		if p.Variable != variable {
			q.Parts[i] = substitute(part, variable, value)
		}
	}
	return &q
}

func startsWith(port, pattern random.Port) bool {
	return port.Channel == pattern.Channel && len(pattern.Indices) <= len(port.Indices) &&
		slices.EqualFunc(pattern.Indices, port.Indices[:len(pattern.Indices)], func(want, got string) bool { return want == "_" || want == got })
}

func twinMoves(model *random.Model, p *process) (moves []twinMove) {
	switch p.Op {
	case "tau":
		return []twinMove{{op: "tau", target: p.Parts[0]}}
	case "in", "out":
		if p.Variable == "" {
			return []twinMove{{p.Op, p.Names[0], p.Data, p.Parts[0]}}
		}
		for _, v := range []string{"0", "1"} {
			if p.Only == "" || p.Only == v {
				moves = append(moves, twinMove{"in", p.Names[0], v, substitute(p.Parts[0], p.Variable, v)})
			}
		}
	case "call":
		return twinMoves(model, substitute(model.Agents[p.Agent], "x", p.Data))
	case "if":
		return twinMoves(model, p.Parts[map[string]int{"1": 0, "0": 1}[p.Data]])
	case "sum", "par":
		parts := []*process{substitute(p.Parts[0], p.Variable, "0"), substitute(p.Parts[0], p.Variable, "1")}
		return twinMoves(model, &process{Op: map[string]string{"sum": "+", "par": "|"}[p.Op], Parts: parts})
	case "+":
		return append(twinMoves(model, p.Parts[0]), twinMoves(model, p.Parts[1])...)
	case "|":
		return twinParallel(model, p.Parts[0], p.Parts[1])
	case `\`, "/", "[":
		return twinFiltered(model, p)
	}
	return moves
}

func twinParallel(model *random.Model, left, right *process) (moves []twinMove) {
	both := func(p, q *process) *process { return &process{Op: "|", Parts: []*process{p, q}} }
	rightMoves := twinMoves(model, right)
	for _, m := range rightMoves {
		moves = append(moves, twinMove{m.op, m.port, m.value, both(left, m.target)})
	}
	for _, m := range twinMoves(model, left) {
		moves = append(moves, twinMove{m.op, m.port, m.value, both(m.target, right)})
		for _, n := range rightMoves {
			if m.label() == "'"+n.label() || n.label() == "'"+m.label() {
				moves = append(moves, twinMove{op: "tau", target: both(m.target, n.target)})
			}
		}
	}
	return moves
}

func twinFiltered(model *random.Model, p *process) (moves []twinMove) {
	for _, m := range twinMoves(model, p.Parts[0]) {
		m.target = &process{Op: p.Op, Names: p.Names, Parts: []*process{m.target}}
		at := -1
		for i, name := range p.Names {
			if m.op != "tau" && (p.Op != "[" || i%2 == 1) && startsWith(m.port, name) {
				at = i
			}
		}
		switch {
		case at < 0:
		case p.Op == `\`:
			continue
		case p.Op == "/":
			m.op = "tau"
		default:
			renamed := p.Names[at-1]
			m.port = random.Port{Channel: renamed.Channel, Indices: slices.Concat(renamed.Indices, m.port.Indices[len(p.Names[at].Indices):])}
		}
		moves = append(moves, m)
	}
	return moves
}

// twinExplore searches breadth-first until it has met the given number of states. Each label goes through relabel.
func twinExplore(model *random.Model, most int, relabel func(string) string) *lts.LTS {
	states, numbers := []*process{model.Main}, map[string]int{model.Main.String(): 0}
	var steps []random.Step
	explored := 0
	for ; explored < len(states) && len(states) < most; explored++ {
		for _, m := range twinMoves(model, states[explored]) {
			text := m.target.String()
			if _, ok := numbers[text]; !ok {
				numbers[text], states = len(states), append(states, m.target)
			}
			steps = append(steps, random.Step{From: explored, Label: relabel(m.label()), To: numbers[text]})
		}
	}
	return random.CutOff(random.Build(steps), explored)
}

// behaviour numbers the tree of what each state can do in some steps; -1 means that it reaches the frontier.
func behaviour(l *lts.LTS, depth int, numbers map[string]int) []int {
	trees := make([]int, l.States())
	if depth == 0 {
		return trees
	}
	below := behaviour(l, depth-1, numbers)
	for s := range trees {
		var branches []string
		known := s < l.Explored()
		for _, e := range l.Out(lts.State(s)) {
			branches, known = append(branches, fmt.Sprint(l.Labels()[e.Label], ":", below[e.To])), known && below[e.To] >= 0
		}
		slices.Sort(branches)
		text := strings.Join(slices.Compact(branches), " ")
		if _, ok := numbers[text]; !ok {
			numbers[text] = len(numbers)
		}
		if trees[s] = numbers[text]; !known {
			trees[s] = -1
		}
	}
	return trees
}

func agentOf(t testing.TB, text, process string) *ccs.Agent {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	agent, err := model.Agent(t.Context(), process)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func TestExplorerAgreesWithMilnersRules(t *testing.T) {
	asDrawn := func(_ *rand.Rand, model *random.Model) string { return model.String() }
	compareWithMilnersRules(t, 500, asDrawn, func(label string) string { return label })
}

// compareWithMilnersRules explores what write makes of each random model. relabel gives that text's label for one of the twin's.
func compareWithMilnersRules(t *testing.T, seeds int, write func(*rand.Rand, *random.Model) string, relabel func(string) string) {
	t.Helper()
	const most = 250
	whole := 0
	for seed := range seeds {
		dice := random.New(seed)
		drawn := random.NewModel(dice, seed%2 == 0)
		want, model := twinExplore(drawn, most, relabel), write(dice, drawn)
		got, err := agentOf(t, model, "Main").Explore(t.Context(), ccs.ExploreOptions{MaxStates: 2 * most})
		if err != nil && (want.Complete() || !errors.Is(err, lts.ErrMaxStates)) {
			t.Fatalf("seed %d: %v\n%s", seed, err, model)
		}
		for depth, numbers := 1, map[string]int{}; depth <= 4; depth++ {
			if a, b := behaviour(want, depth, numbers)[0], behaviour(got, depth, numbers)[0]; a != b && a >= 0 && b >= 0 {
				t.Fatalf("seed %d: the behaviours differ within %d steps\n%s", seed, depth, model)
			}
		}
		if want.Complete() {
			whole++
			if result, err := bisim.Compare(t.Context(), want, got, bisim.Options{By: bisim.Strong}); err != nil || result.Verdict != lts.True {
				t.Fatalf("seed %d: not bisimilar (%v)\n%s", seed, err, model)
			}
		}
	}
	if whole < seeds/4 {
		t.Errorf("only %d of %d models were small enough to compare whole", whole, seeds)
	}
}
