package game

// The weak answers to an action are found by one breadth-first search over pairs of a
// state and whether the action has been taken. It is linear in what the taus reach.

import (
	"math"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/lts"
)

// absent stands for a label that a system does not have.
const absent = lts.Label(math.MaxUint32)

// An answerer finds the answers of one side to the steps of the other.
type answerer struct {
	*lts.LTS
	weak bool
	// labels gives this side's label for each of the other's.
	labels []lts.Label
	// seen is empty between searches.
	seen bitset.BitSet
}

func newAnswerer(l, other *lts.LTS, weak bool) *answerer {
	numbers := map[string]lts.Label{}
	for label, text := range l.Labels() {
		numbers[text] = lts.Label(label)
	}
	a := &answerer{LTS: l, weak: weak}
	for _, text := range other.Labels() {
		label, ok := numbers[text]
		if !ok {
			label = absent
		}
		a.labels = append(a.labels, label)
	}
	return a
}

// each calls visit with the states in which an answer to a label of the other side can end, nearest
// first, until it returns false. Open says that the frontier may hide more. Spend is told the work done.
func (a *answerer) each(spend func(int) error, from lts.State, attack lts.Label, visit func(lts.State) bool) (open bool, err error) {
	// An entry is twice a state, plus one if the action has been taken.
	var queue []uint
	add := func(s lts.State, taken uint) {
		if entry := 2*uint(s) + taken; !a.seen.Test(entry) {
			a.seen.Set(entry)
			queue = append(queue, entry)
		}
	}
	defer func() {
		for _, entry := range queue {
			a.seen.Clear(entry)
		}
	}()
	label := a.labels[attack]
	if a.weak && label == lts.Tau {
		add(from, 1)
	} else {
		add(from, 0)
	}
	for i := 0; i < len(queue) && err == nil; i++ {
		s, taken := lts.State(queue[i]/2), queue[i]%2
		if taken == 1 && !visit(s) {
			break
		} else if taken == 1 && !a.weak {
			continue
		}
		open = open || int(s) >= a.Explored()
		for _, e := range a.Out(s) {
			if a.weak && e.Label == lts.Tau {
				add(e.To, taken)
			} else if e.Label == label && taken == 0 {
				add(e.To, 1)
			}
		}
		err = spend(1 + len(a.Out(s)))
	}
	return open, err
}
