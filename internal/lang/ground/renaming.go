package ground

// What a permutation of symmetric values makes of the predicates and the runs of a claim.

import (
	"fmt"
	"maps"
	"slices"

	"ccscheck/internal/lang/value"
	"ccscheck/internal/solve/ltl"
	"ccscheck/lts"
)

// Named gives the symmetric values that the settings of a claim have written into its conditions.
func (o *Observation) Named() (values []value.Value) {
	for _, r := range o.readings {
		values = append(values, r.Source.Named()...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Meanings numbers the predicates of an observation, as they are and permuted. Two have one number only if they hold in the same states.
type Meanings struct {
	*Observation
	own     *value.Heap
	numbers map[string]int
}

// Meanings gives a numbering that belongs to one goroutine.
func (o *Observation) Meanings() *Meanings { return &Meanings{o, o.heap.Fork(), map[string]int{}} }

// Size counts the parts of the predicates.
func (o *Observation) Size() int { return o.size }

// ProbeOf gives the number of the probe that has an action.
func (o *Observation) ProbeOf(action *lts.Action) (probe int, ok bool) {
	if action == nil || len(action.Indices) != 2 || action.Indices[0].Int != o.id || int(action.Indices[1].Int) >= len(o.probes) {
		return 0, false
	}
	return int(action.Indices[1].Int), true
}

// OfProbes gives a number for the states that have each probe, once its values are permuted.
func (m *Meanings) OfProbes(p value.Permutation) []int {
	known, numbers := map[*predicate]int{}, make([]int, len(m.probes))
	for i, probe := range m.probes {
		numbers[i] = m.number(fmt.Sprint("probe", probe.wanted, m.of(probe.predicate, p, known)))
	}
	return numbers
}

func (m *Meanings) number(key string) int {
	number, known := m.numbers[key]
	if !known {
		number = len(m.numbers)
		m.numbers[key] = number
	}
	return number
}

func (m *Meanings) of(x *predicate, p value.Permutation, known map[*predicate]int) int {
	x = x.plain()
	if number, isKnown := known[x]; isKnown {
		return number
	}
	key := fmt.Sprint(x.kind, x.negated, x.and)
	var values []value.Value
	var parts []int
	switch x.kind {
	case isAtom:
		key, values = fmt.Sprint(key, " ", m.atoms[x.leaf].sight), m.atoms[x.leaf].args
	case isReading:
		key, values = fmt.Sprintf("%s %p", key, m.readings[x.leaf].Reading), m.readings[x.leaf].free
	}
	for _, v := range values {
		key += fmt.Sprint(" ", m.own.Permute(v, p))
	}
	for _, part := range x.parts {
		parts = append(parts, m.of(part, p, known))
	}
	slices.Sort(parts)
	known[x] = m.number(fmt.Sprint(key, slices.Compact(parts)))
	return known[x]
}

// Without gives the same claim, but without some conjuncts.
func (r *Runs) Without(dropped map[*ltl.Formula]bool) *Runs {
	own := *r
	own.notes = maps.Clone(r.notes)
	own.Formula = own.without(r.Formula, dropped)
	return &own
}

func (r *Runs) without(f *ltl.Formula, dropped map[*ltl.Formula]bool) *ltl.Formula {
	left := &ltl.Formula{Op: f.Op, Atom: f.Atom}
	for _, part := range f.Parts {
		if !dropped[part] {
			left.Parts = append(left.Parts, r.without(part, dropped))
		}
	}
	if slices.Equal(left.Parts, f.Parts) {
		return f
	}
	r.notes[left] = r.notes[f]
	return left
}
