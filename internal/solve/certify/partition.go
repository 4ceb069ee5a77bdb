package certify

// A partition is a bisimulation if, whenever one state of a class has a step to
// some class, all have. In a branching one they may first take silent steps
// within the class, and silent steps within the class need no answer.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// The labels of a system are texts, so that no numbering has to be trusted.
const (
	tau = "tau"
	// unexplored is the one step of a frontier state.
	unexplored = "\x00unexplored"
)

type step struct {
	label string
	to    lts.State
}

// A system lists the steps of each state.
type system [][]step

func sideBySide(ctx context.Context, sides ...*lts.LTS) (system, error) {
	// The steps, and the arrays by state here and in quotient, are made with no other look at the limits.
	const stepBytes, stateBytes = 32, 112
	var states, steps int
	for _, l := range sides {
		states, steps = states+l.States(), steps+l.Transitions()
	}
	if err := limit.Reserve(ctx, stepBytes*uint64(steps)+stateBytes*uint64(states)); err != nil {
		return nil, err
	}
	both := make(system, 0, states)
	for _, l := range sides {
		offset := lts.State(len(both))
		for s := range lts.State(l.States()) {
			steps := make([]step, 0, len(l.Out(s)))
			for _, e := range l.Out(s) {
				steps = append(steps, step{l.Labels()[e.Label], offset + e.To})
			}
			if int(s) >= l.Explored() {
				steps = []step{{unexplored, offset + s}}
			}
			both = append(both, steps)
		}
	}
	return both, nil
}

// quotient checks a partition and gives the system of its classes. If divergence
// counts, a class in which taus can go on for ever gets a silent loop.
func (y system) quotient(poll *limit.Poller, class []uint32, branching, divergence bool) (system, error) {
	if len(class) < len(y) || int(slices.Max(class)) >= len(class) {
		return nil, reject("the partition does not fit the states")
	}
	members := make([][]lts.State, slices.Max(class)+1)
	inertTo, inertSteps := make([][]lts.State, len(y)), make([]int, len(y))
	isInert := func(s lts.State, st step) bool { return branching && st.label == tau && class[st.to] == class[s] }
	for s := range lts.State(len(y)) {
		members[class[s]] = append(members[class[s]], s)
		for _, st := range y[s] {
			if isInert(s, st) {
				inertTo[st.to], inertSteps[s] = append(inertTo[st.to], s), inertSteps[s]+1
			}
		}
	}
	classes, visited, visit := make(system, len(members)), make([]int, len(y)), 0
	for c, states := range members {
		sources := map[step][]lts.State{}
		for _, s := range states {
			for _, st := range y[s] {
				if lifted := (step{st.label, lts.State(class[st.to])}); !isInert(s, st) {
					if sources[lifted] == nil {
						classes[c] = append(classes[c], lifted)
					}
					sources[lifted] = append(sources[lifted], s)
				}
			}
			if err := poll.Spend(1 + len(y[s])); err != nil {
				return nil, err
			}
		}
		for lifted, stack := range sources {
			able := 0
			for visit++; len(stack) > 0; {
				s := stack[len(stack)-1]
				if stack = stack[:len(stack)-1]; visited[s] != visit {
					visited[s], able, stack = visit, able+1, append(stack, inertTo[s]...)
				}
			}
			if able != len(states) {
				return nil, reject("only some states of class %d can do %s", c, lifted.label)
			}
			if err := poll.Spend(able); err != nil {
				return nil, err
			}
		}
		if ending := converging(states, inertTo, inertSteps); divergence && ending < len(states) {
			if ending > 0 {
				return nil, reject("only some states of class %d diverge", c)
			}
			classes[c] = append(classes[c], step{tau, lts.State(c)})
		}
	}
	return classes, nil
}

// converging counts the states from which every inert path ends. It uses up their counts of inert steps.
func converging(states []lts.State, inertTo [][]lts.State, inertSteps []int) int {
	ended := slices.DeleteFunc(slices.Clone(states), func(s lts.State) bool { return inertSteps[s] > 0 })
	for i := 0; i < len(ended); i++ {
		for _, s := range inertTo[ended[i]] {
			if inertSteps[s]--; inertSteps[s] == 0 {
				ended = append(ended, s)
			}
		}
	}
	return len(ended)
}
