package ioa

// Composition, after Lynch and Tuttle: on an action, each component that has it moves, and the rest stay.
// An input that some component outputs is an output. The cost is linear in the product's transitions times the components.

import (
	"context"
	"math"
	"slices"
	"strings"

	"ccscheck/internal/analysis/diagnose/numbering"
	"ccscheck/internal/base/limit"
)

// A party is a component's share in an action.
type party struct{ component, action int32 }

// alphabet gives the actions of the product, and who takes part in each. An action's owner comes first.
func (s *System) alphabet() (actions []Action, parties [][]party, numbers [][]int32) {
	known := map[string]int32{}
	for c, component := range s.Components {
		numbers = append(numbers, make([]int32, len(component.Actions)))
		for i, action := range component.Actions {
			n, seen := known[action.Name]
			if !seen {
				n, known[action.Name] = int32(len(actions)), int32(len(actions))
				actions, parties = append(actions, action), append(parties, nil)
			}
			numbers[c][i] = n
			at := len(parties[n])
			if action.Kind != Input {
				actions[n].Kind, at = action.Kind, 0
			}
			parties[n] = slices.Insert(parties[n], at, party{int32(c), int32(i)})
		}
	}
	return actions, parties, numbers
}

// Product composes the components: all tuples of their states, or those that the initial tuple reaches.
// With several components, maxStates bounds the tuples unless it is 0.
func (s *System) Product(ctx context.Context, reachable bool, maxStates int) (*Automaton, error) {
	if len(s.Components) == 1 {
		maxStates = 0
	}
	poll := limit.NewPoller(ctx)
	tuples := numbering.New(poll, maxStates)
	if !reachable {
		if err := s.addAll(ctx, tuples, maxStates); err != nil {
			return nil, err
		}
	}
	var start []int32
	for _, c := range s.Components {
		start = append(start, c.Initial)
	}
	initial, _, err := tuples.Add(start)
	if err != nil {
		return nil, err
	}
	actions, parties, numbers := s.alphabet()
	product, name := &Automaton{Name: s.Name, Initial: initial, Actions: actions}, s.namer()
	next := make([]int32, len(start))
	for n := int32(0); int(n) < tuples.Len(); n++ {
		var out []Edge
		tuple := tuples.At(n)
		for c, component := range s.Components {
			for _, e := range component.Out[tuple[c]] {
				action := numbers[c][e.Action]
				if int(parties[action][0].component) != c {
					continue
				}
				copy(next, tuple)
				for _, p := range parties[action] {
					next[p.component] = s.Components[p.component].Next(tuple[p.component], p.action)
				}
				to, _, err := tuples.Add(next)
				if err != nil {
					return nil, err
				}
				out = append(out, Edge{action, to})
			}
		}
		if err := poll.Spend(8 + len(tuple)); err != nil {
			return nil, err
		}
		product.States, product.Out = append(product.States, name(tuple)), append(product.Out, out)
	}
	product.Sort()
	return product, nil
}

// addAll numbers every tuple, with the last component changing fastest.
func (s *System) addAll(ctx context.Context, tuples *numbering.Table, maxStates int) error {
	total := 1
	for _, c := range s.Components {
		if total *= len(c.States); maxStates > 0 && total > maxStates {
			return limit.ErrStates
		} else if total > math.MaxInt32 {
			return limit.ErrCapacity
		}
	}
	const leastBytesEach = 100
	if total > 1<<16 {
		if err := limit.Reserve(ctx, uint64(total)*leastBytesEach); err != nil {
			return err
		}
	}
	tuple := make([]int32, len(s.Components))
	for n := range total {
		for c := len(tuple) - 1; c >= 0; c-- {
			size := len(s.Components[c].States)
			tuple[c], n = int32(n%size), n/size
		}
		if _, _, err := tuples.Add(tuple); err != nil {
			return err
		}
	}
	return nil
}

// namer names tuples as AX if each state's name is one character, and otherwise as idle.busy.
func (s *System) namer() func(tuple []int32) string {
	if len(s.Components) == 1 {
		return func(tuple []int32) string { return s.Components[0].States[tuple[0]] }
	}
	joint := ""
	for _, c := range s.Components {
		if slices.ContainsFunc(c.States, func(name string) bool { return len(name) != 1 }) {
			joint = "."
		}
	}
	return func(tuple []int32) string {
		parts := make([]string, len(tuple))
		for c, state := range tuple {
			if parts[c] = s.Components[c].States[state]; joint != "" {
				parts[c] = spellPart(parts[c])
			}
		}
		return strings.Join(parts, joint)
	}
}
