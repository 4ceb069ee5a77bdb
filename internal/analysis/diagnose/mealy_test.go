package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/testkit/random"
)

func randomMachine(seed int) *ioa.Machine {
	dice := random.New(seed)
	m := &ioa.Machine{States: strings.Split("ABCD"[:min(4, 1+dice.IntN(8))], ""), Inputs: []string{"0", "1"}, Outputs: []string{"x", "y", "z"}[:2+seed%2]}
	m.Steps = make([][]ioa.Step, len(m.States))
	for range m.Inputs {
		permutation, permutes := dice.Perm(len(m.States)), dice.IntN(2) == 0
		for s, to := range permutation {
			if !permutes {
				to = dice.IntN(len(m.States))
			}
			m.Steps[s] = append(m.Steps[s], ioa.Step{Output: int32(dice.IntN(len(m.Outputs))), To: int32(to)})
		}
	}
	return m
}

func respond(m *ioa.Machine, s int32, word string) (outputs string, end int32) {
	for _, input := range word {
		step := m.Steps[s][input-'0']
		outputs, s = outputs+m.Outputs[step.Output], step.To
	}
	return outputs, s
}

// slowPreset tries every word, up to a length that is past the order and the shortest preset of these small machines.
func slowPreset(m *ioa.Machine) (shortest []string, order *int) {
	const longest = 8
	for words := []string{""}; len(words[0]) <= longest; {
		var good, longer []string
		for _, word := range words {
			responses := map[string]bool{}
			for _, s := range allStates(len(m.States)) {
				outputs, _ := respond(m, s, word)
				responses[outputs] = true
			}
			if longer = append(longer, word+"0", word+"1"); len(responses) == len(m.States) {
				good = append(good, word)
			}
		}
		if shortest == nil {
			shortest = good
		}
		if len(good) == len(words) {
			return shortest, new(len(words[0]))
		}
		words = longer
	}
	return shortest, nil
}

func slowAdaptive(m *ioa.Machine, states []int32, depth int) bool {
	for input := 0; len(states) > 1 && depth > 0 && input < len(m.Inputs); input++ {
		groups, all := make([][]int32, len(m.Outputs)), true
		for _, s := range states {
			step := m.Steps[s][input]
			groups[step.Output] = append(groups[step.Output], step.To)
		}
		for _, group := range groups {
			all = all && slowAdaptive(m, group, depth-1)
		}
		if all {
			return true
		}
	}
	return len(states) <= 1
}

func TestExperimentsAgreeWithBruteForce(t *testing.T) {
	met := map[string]int{}
	for seed := range 2000 {
		m := randomMachine(seed)
		r := New(t.Context(), 0).Experiment(m)
		words, order := slowPreset(m)
		var depth *int
		for d := 0; d <= 8; d++ {
			if slowAdaptive(m, allStates(len(m.States)), d) {
				depth = &d
				break
			}
		}
		expect(t, fmt.Sprint(answer(words != nil), words[:min(len(words), maxWords)], len(words) > maxWords), fmt.Sprint(r.Preset.Exists, joined(r.Preset.Words), r.Preset.More))
		expect(t, lengthText(depth)+" | "+lengthText(order)+" | "+string(answer(depth != nil)), lengthText(r.Adaptive.Depth), lengthText(r.Order.Length), string(r.Diagnosable))
		checkRuns(t, m, r.Adaptive)
		checkProof(t, m, r.Order)
		answers := func(r *Experiments) []string {
			depth := lengthText(r.Adaptive.Depth)
			if r.Adaptive.Exists == Yes && r.Adaptive.Depth == nil {
				depth = string(Undecided)
			}
			return []string{string(r.Diagnosable), fmt.Sprint(r.Preset.Exists, r.Preset.Words), depth}
		}
		for most := 1; most < 5; most++ {
			q := New(t.Context(), most)
			bounded := q.Experiment(m)
			met[compareBounded(t, q, answers(bounded), answers(r))]++
			checkRuns(t, m, bounded.Adaptive)
		}
		if met[fmt.Sprint(r.Adaptive.Exists, r.Preset.Exists, r.Order.Exists)]++; t.Failed() {
			t.Fatalf("seed %d: %v", seed, m)
		}
	}
	for _, c := range []string{"yesyesyes", "yesyesno", "yesnono", "nonono", "partly"} {
		if met[c] < 3 {
			t.Errorf("the case %s was met only %d times", c, met[c])
		}
	}
}

// checkRuns requires that the machine does each run, and that any two part at an output.
func checkRuns(t *testing.T, m *ioa.Machine, a Adaptive) {
	t.Helper()
	if a.Depth != nil && len(a.Runs) != len(m.States) {
		t.Errorf("there are %d runs", len(a.Runs))
	}
	for i, run := range a.Runs {
		outputs, _ := respond(m, int32(slices.Index(m.States, run.State)), strings.Join(run.Inputs, ""))
		expect(t, outputs+" | true", strings.Join(run.Outputs, ""), fmt.Sprint(len(outputs) <= *a.Depth))
		for _, other := range a.Runs[:i] {
			at := 0
			for run.Inputs[at] == other.Inputs[at] && run.Outputs[at] == other.Outputs[at] {
				at++
			}
			expect(t, other.Inputs[at], run.Inputs[at])
		}
	}
}

func checkProof(t *testing.T, m *ioa.Machine, o Order) {
	t.Helper()
	if o.Exists != No {
		return
	}
	p, q := int32(slices.Index(m.States, o.States[0])), int32(slices.Index(m.States, o.States[1]))
	fromP, endP := respond(m, p, strings.Join(o.Word, ""))
	fromQ, endQ := respond(m, q, strings.Join(o.Word, ""))
	returns := min(endP, endQ) == p && max(endP, endQ) == q
	if p == q || fromP == "" || fromP != fromQ || o.Merges != (endP == endQ) || o.Merges == returns {
		t.Errorf("%+v proves nothing", o)
	}
}

// The order of a chain is its length, here far past what trying every word could reach.
func TestLongOrder(t *testing.T) {
	text := "mealy Chain { s0 0/1 s0, s0 1/1 s0"
	for s := 1; s <= 100; s++ {
		text += fmt.Sprintf(", s%[1]d 0/0 s%[2]d, s%[1]d 1/0 s%[2]d", s, s-1)
	}
	r := New(t.Context(), 0).Experiment(parse(t, text+" }").Machine)
	expect(t, "100 | 100 | 20 true", lengthText(r.Order.Length), lengthText(r.Adaptive.Depth), fmt.Sprint(len(r.Preset.Words), r.Preset.More))
}
