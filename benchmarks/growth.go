package main

import (
	"context"
	"fmt"
)

// A growth follows families through a range of sizes.
type growth struct {
	name, title, axis string
	families          []family
	sizes             []int
	// reduceUpTo is the largest size at which quotients are computed.
	reduceUpTo int
}

func familyGrowth(f family, reduceUpTo int, sizes ...int) growth {
	return growth{f.name, "The " + f.name + " as N grows", "N", []family{f}, sizes, reduceUpTo}
}

func lindaGrowth(axis, define string, reduceUpTo int, sizes ...int) growth {
	return growth{"linda-" + axis, "Linda and LindaD by " + axis, axis, []family{plainLinda(define), lindaD(define)}, sizes, reduceUpTo}
}

// A sample is a family's figures at one size.
type sample struct {
	counted
	at int
	// quotients holds the states left by each relation, unless they were skipped.
	quotients map[relation]int64
}

func (g growth) measure(ctx context.Context, b *bench) table {
	t := table{
		title: g.title,
		note:  "Time and memory are for counting. Strong, branching and weak are the states of the quotients, skipped at the largest sizes.",
		columns: []column{
			{"states", ""}, {"transitions", ""}, {"strong", ""}, {"branching", ""}, {"weak", ""},
			{"time", "s"}, {"ns a transition", ""}, {"memory", "bytes"}, {"bytes a state", ""},
		},
		figure: figure{axis: g.axis},
	}
	for _, f := range g.families {
		var samples []sample
		for _, n := range g.sizes {
			s, err := g.sample(ctx, b, f.at(n))
			if err != nil {
				t.add(f.at(n).String(), nil, err)
				continue
			}
			samples = append(samples, s)
			t.add(f.at(n).String(), s.cells(), nil)
		}
		if len(samples) > 1 {
			t.figure.series = append(t.figure.series, series{f.name, samples})
		}
	}
	return t
}

func (g growth) sample(ctx context.Context, b *bench, m model) (sample, error) {
	c, err := b.count(ctx, m.explore())
	s := sample{c, m.size, map[relation]int64{}}
	if err != nil || m.size > g.reduceUpTo {
		return s, err
	}
	for _, r := range relations {
		quotient, err := b.sizeOf(ctx, m.explore("--reduce", r.name))
		if err != nil {
			return s, fmt.Errorf("the %s quotient: %w", r.name, err)
		}
		s.quotients[r] = quotient.States
	}
	return s, nil
}

func (s sample) cells() []cell {
	cells := []cell{countCell(s.States), countCell(s.Transitions)}
	for _, r := range relations {
		if states, ok := s.quotients[r]; ok {
			cells = append(cells, countCell(states))
		} else {
			cells = append(cells, cell{})
		}
	}
	return append(cells, timeCell(s.Cost), numberCell(s.nanosATransition()), memoryCell(s.Cost), numberCell(s.bytesAState()))
}
