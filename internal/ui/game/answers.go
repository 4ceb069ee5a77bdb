package game

// The weak answers to an action are found by one breadth-first search over pairs of a
// state and whether the action has been taken. It is linear in what the taus reach.

import (
	"math"
	"slices"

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
	// queue holds the entries of the latest search, which is at the one with the index at.
	queue []entry
	at    int
}

// An entry is a pair of the search, with the step that led to it from an earlier entry.
type entry struct {
	step lts.Edge
	// taken is 1 if the action has been taken, and else 0.
	taken  uint
	parent int
}

func (e entry) bit() uint { return 2*uint(e.step.To) + e.taken }

// route gives the steps to the state that [answerer.each] is visiting.
func (a *answerer) route() (steps []lts.Edge) {
	for at := a.at; at > 0; at = a.queue[at].parent {
		steps = append(steps, a.queue[at].step)
	}
	slices.Reverse(steps)
	return steps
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
	a.queue = a.queue[:0]
	add := func(step lts.Edge, taken uint) {
		if e := (entry{step, taken, a.at}); !a.seen.Test(e.bit()) {
			a.seen.Set(e.bit())
			a.queue = append(a.queue, e)
		}
	}
	defer func() {
		for _, e := range a.queue {
			a.seen.Clear(e.bit())
		}
	}()
	label := a.labels[attack]
	if a.weak && label == lts.Tau {
		add(lts.Edge{To: from}, 1)
	} else {
		add(lts.Edge{To: from}, 0)
	}
	for a.at = 0; a.at < len(a.queue) && err == nil; a.at++ {
		s, taken := a.queue[a.at].step.To, a.queue[a.at].taken
		if taken == 1 && !visit(s) {
			break
		} else if taken == 1 && !a.weak {
			continue
		}
		open = open || int(s) >= a.Explored()
		for _, e := range a.Out(s) {
			if a.weak && e.Label == lts.Tau {
				add(e, taken)
			} else if e.Label == label && taken == 0 {
				add(e, 1)
			}
		}
		err = spend(1 + len(a.Out(s)))
	}
	return open, err
}
