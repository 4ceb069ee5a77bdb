package bisim_test

// The slow twins: each relation straight from its definition.

import (
	"slices"

	"ccscheck/bisim"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// A plain system holds at most 64 states, so that a set of them is a word.
type plain struct {
	steps [][]random.Step // by state
}

type set uint64

func (s set) has(state int) bool { return s>>state&1 == 1 }

// sideBySide gives the systems as one, and the initial state of each.
func sideBySide(systems ...*lts.LTS) (p plain, initial []int) {
	for _, l := range systems {
		offset := len(p.steps)
		initial, p.steps = append(initial, offset+int(l.Initial())), append(p.steps, make([][]random.Step, l.States())...)
		for _, s := range random.Steps(l) {
			p.steps[offset+s.From] = append(p.steps[offset+s.From], random.Step{From: offset + s.From, Label: s.Label, To: offset + s.To})
		}
	}
	return p, initial
}

func (p plain) after(from set, label string) (to set) {
	for state, steps := range p.steps {
		for _, s := range steps {
			if from.has(state) && s.Label == label {
				to |= 1 << s.To
			}
		}
	}
	return to
}

// silently gives what is reached by any number of taus.
func (p plain) silently(from set) set {
	for next := from | p.after(from, "tau"); next != from; next = from | p.after(from, "tau") {
		from = next
	}
	return from
}

func (p plain) weaklyAfter(from set, label string) set {
	if from = p.silently(from); label == "tau" {
		return from
	}
	return p.silently(p.after(from, label))
}

// diverges reports whether taus can go on for ever from a state.
func (p plain) diverges(state int) bool {
	current := set(1) << state
	for range p.steps {
		current = p.after(current, "tau")
	}
	return current != 0
}

// answers reports whether t can answer a step, given for each state those related to it.
func (p plain) answers(by bisim.Relation, related []set, s random.Step, t int) bool {
	switch by {
	case bisim.Strong, bisim.Simulation, bisim.ReadySimulation:
		return p.after(1<<t, s.Label)&related[s.To] != 0
	case bisim.Weak, bisim.WeakSimulation:
		return p.weaklyAfter(1<<t, s.Label)&related[s.To] != 0
	default:
		return s.Label == "tau" && related[s.To].has(t) || p.after(p.silently(1<<t)&related[s.From], s.Label)&related[s.To] != 0
	}
}

// greatest removes pairs until every step of the first is answered by the second.
func (p plain) greatest(by bisim.Relation, symmetric bool) []set {
	related := slices.Repeat([]set{^set(0)}, len(p.steps))
	for changed := true; changed; {
		changed = false
		for s, steps := range p.steps {
			for t := range p.steps {
				unanswered := func(step random.Step) bool { return !p.answers(by, related, step, t) }
				if related[s].has(t) && (slices.ContainsFunc(steps, unanswered) || by == bisim.ReadySimulation && !slices.Equal(p.offers(s), p.offers(t))) {
					related[s], changed = related[s]&^(1<<t), true
					if symmetric {
						related[t] &^= 1 << s
					}
				}
			}
		}
	}
	return related
}

// bisimilar gives, for each state, those equivalent to it.
func (p plain) bisimilar(by bisim.Relation) []set {
	if by != bisim.DivBranching {
		return p.greatest(by, true)
	}
	// Divergence is preserved when each state on a silent cycle shows it by a visible loop.
	marked := plain{slices.Clone(p.steps)}
	for s := range p.steps {
		if p.silently(p.after(1<<s, "tau")).has(s) {
			marked.steps[s] = append(slices.Clip(p.steps[s]), random.Step{From: s, Label: "diverges", To: s})
		}
	}
	return marked.greatest(bisim.Branching, true)
}

func (p plain) offers(state int) (labels []string) {
	for _, s := range p.steps[state] {
		labels = append(labels, s.Label)
	}
	return slices.Compact(slices.Sorted(slices.Values(labels)))
}

func (p plain) visibleLabels() (labels []string) {
	for s := range p.steps {
		labels = append(labels, p.offers(s)...)
	}
	slices.Sort(labels)
	return slices.DeleteFunc(slices.Compact(labels), func(label string) bool { return label == "tau" })
}

func (p plain) some(states set, test func(int) bool) bool {
	for s := range p.steps {
		if states.has(s) && test(s) {
			return true
		}
	}
	return false
}

// includes walks the subset constructions of both sides in step, and compares what each trace allows.
func (p plain) includes(by bisim.Relation, left, right int) bool {
	after, labels := p.weaklyAfter, p.visibleLabels()
	start := [2]set{after(1<<left, "tau"), after(1<<right, "tau")}
	if by == bisim.Trace {
		after, labels, start = p.after, append(labels, "tau"), [2]set{1 << left, 1 << right}
	}
	diverges := func(s int) bool { return by == bisim.FailuresDivergences && p.diverges(s) }
	offers := make([][]string, len(p.steps))
	for s := range offers {
		offers[s] = p.offers(s)
	}
	seen := map[[2]set]bool{start: true}
	for queue := [][2]set{start}; len(queue) > 0; queue = queue[1:] {
		l, r := queue[0][0], queue[0][1]
		if l == 0 || p.some(r, diverges) {
			continue
		}
		if r == 0 || p.some(l, diverges) {
			return false
		}
		for s := range p.steps {
			if !l.has(s) || by != bisim.Failures && by != bisim.FailuresDivergences || slices.Contains(offers[s], "tau") {
				continue
			}
			refusesAsMuch := func(t int) bool {
				return !slices.ContainsFunc(offers[t], func(label string) bool { return !slices.Contains(offers[s], label) })
			}
			if !p.some(r, refusesAsMuch) {
				return false
			}
		}
		for _, label := range labels {
			if next := [2]set{after(l, label), after(r, label)}; !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return true
}

// refines decides one direction of any relation.
func (p plain) refines(by bisim.Relation, left, right int) bool {
	switch by {
	case bisim.Simulation, bisim.ReadySimulation, bisim.WeakSimulation:
		return p.greatest(by, false)[left].has(right)
	case bisim.Trace, bisim.WeakTrace, bisim.Failures, bisim.FailuresDivergences:
		return p.includes(by, left, right)
	case bisim.Congruence:
		weak := p.bisimilar(bisim.Weak)
		return !slices.ContainsFunc(p.steps[left], func(s random.Step) bool {
			if s.Label == "tau" {
				return p.weaklyAfter(p.after(1<<right, "tau"), "tau")&weak[s.To] == 0
			}
			return !p.answers(bisim.Weak, weak, s, right)
		})
	default:
		return p.bisimilar(by)[left].has(right)
	}
}

// leastDepth gives the first level at which two states differ in their strong or weak moves.
func (p plain) leastDepth(by bisim.Relation, left, right int) (depth int) {
	after := map[bisim.Relation]func(set, string) set{bisim.Strong: p.after, bisim.Weak: p.weaklyAfter}[by]
	for alike := slices.Repeat([]set{^set(0)}, len(p.steps)); alike[left].has(right); depth++ {
		next := slices.Clone(alike)
		for s := range p.steps {
			for t := range p.steps {
				for _, label := range []string{"tau", "a", "b"} {
					if answers := after(1<<t, label); p.some(after(1<<s, label), func(end int) bool { return answers&alike[end] == 0 }) {
						next[s], next[t] = next[s]&^(1<<t), next[t]&^(1<<s)
					}
				}
			}
		}
		alike = next
	}
	return depth
}
