// Package random makes seeded random systems, formulas and models for tests
// that compare a fast algorithm with its slow twin.
package random

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"ccscheck/lts"
)

// New gives the generator for a seed.
func New(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// Pick gives one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A Step is a transition.
type Step struct {
	From  int
	Label string
	To    int
}

// Build makes the LTS of some steps, starting at state 0.
func Build(steps []Step) *lts.LTS {
	b := lts.NewBuilder(context.Background())
	for _, s := range steps {
		b.Add(lts.State(s.From), b.Label(s.Label), lts.State(s.To))
	}
	l, err := b.Build(0)
	if err != nil {
		panic(err) // only a bound can stop it
	}
	return l
}

// Steps lists the transitions of l.
func Steps(l *lts.LTS) []Step {
	var steps []Step
	for s := range lts.State(l.States()) {
		for _, e := range l.Out(s) {
			steps = append(steps, Step{int(s), l.Labels()[e.Label], int(e.To)})
		}
	}
	return steps
}

// LTS gives a system over tau, a and b with at most the given states, numbered breadth-first.
func LTS(r *rand.Rand, most int) *lts.LTS {
	labels := Pick(r, []string{"tau", "a", "b"}, []string{"tau", "tau", "a"}, []string{"tau", "tau", "tau", "a", "b"}, []string{"a", "b"})
	n, extra, forward := 1+r.IntN(most), Pick(r, 1, 2, 2, 3), r.IntN(3) == 0
	var steps []Step
	for s, parent := 1, 0; s < n; s++ {
		steps = append(steps, Step{parent, Pick(r, labels...), s})
		parent += r.IntN(s - parent + 1)
	}
	for s := range n {
		for range r.IntN(extra + 1) {
			if to := r.IntN(n); !forward || to > s {
				steps = append(steps, Step{s, Pick(r, labels...), to})
			}
		}
	}
	return Build(steps)
}

// Variant changes l a little, often in a way that some equivalence does not see.
func Variant(r *rand.Rand, l *lts.LTS) *lts.LTS {
	steps, states := Steps(l), l.States()
	for range 1 + r.IntN(2) {
		if len(steps) == 0 {
			return LTS(r, 2)
		}
		i := r.IntN(len(steps))
		old, fresh := steps[i], states
		states++
		switch r.IntN(7) {
		case 0: // a silent step after
			steps[i].To = fresh
			steps = append(steps, Step{fresh, "tau", old.To})
		case 1: // a silent step before
			steps[i].From = fresh
			steps = append(steps, Step{old.From, "tau", fresh})
		case 2, 3: // a copy of the target, perhaps with fewer steps
			whole := r.IntN(2) == 0
			for _, s := range steps {
				if s.From == old.To && (whole || r.IntN(2) == 0) {
					steps = append(steps, Step{fresh, s.Label, s.To})
				}
			}
			steps = append(steps, Step{old.From, old.Label, fresh})
		case 4: // a short cut past a silent step
			for _, s := range steps {
				if s.From == old.To && s.Label == "tau" {
					steps = append(steps, Step{old.From, old.Label, s.To})
				}
			}
		case 5:
			steps = append(steps, Step{old.To, "tau", old.To})
		default:
			steps[i].To = r.IntN(fresh)
		}
	}
	return Build(steps)
}

// CutOff keeps the transitions of the first states of l only.
func CutOff(l *lts.LTS, explored int) *lts.LTS {
	rows := l.Rows()
	rows.First = rows.First[:explored+1]
	rows.Edges = rows.Edges[:rows.First[explored]]
	cut, err := lts.FromRows(rows)
	if err != nil {
		panic(err) // a prefix of valid rows is valid
	}
	return cut
}

// Text shows l in a failure message.
func Text(l *lts.LTS) string {
	var text strings.Builder
	fmt.Fprintf(&text, "initial %d, explored %d:", l.Initial(), l.Explored())
	for _, s := range Steps(l) {
		fmt.Fprintf(&text, " %d-%s-%d", s.From, s.Label, s.To)
	}
	return text.String()
}
