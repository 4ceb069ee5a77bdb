package main

// Invariants over the states of ten processes, beside exploring the same model.

import (
	"context"
	"fmt"
	"slices"
)

// Each worker goes through some phases, and then takes a lock. So every state has other calls of Work.
const workersModel = `const Phases = 4, Procs = 1..10;
Lock = get.put.Lock;
Work(id, phase) = if phase < Phases then step[id].Work(id, phase + 1) else 'get.Critical(id);
Critical(id) = 'put.Work(id, 1);
Sys = (Lock | par i in Procs . Work(i, 1)) \ {get, put};
`

// An invariant is a formula about one state of that model, with so many phases.
type invariant struct {
	name, formula string
	phases        int
}

func (i invariant) String() string { return i.name }

func invariants(phases int) []invariant {
	return []invariant{
		{"all pairs of numbers", "forall i in Procs, j in Procs . val(i < j) => not (@Critical(i) and @Critical(j))", phases},
		{"all pairs of calls", "val(forall a in @Work, b in @Work . a.id != b.id => a.phase + b.phase <= 2 * Phases)", phases},
		{"a count of calls", "val(size(@Critical) <= 1)", phases},
		{"a sum over all calls", "val(total([a.id * a.phase for a in @Work]) <= 55 * Phases)", phases},
	}
}

func invariantTable(ctx context.Context, b *bench, jobs []invariant) table {
	t := table{
		title: "Invariants over ten processes",
		note:  "ccscheck verify beside ccscheck explore. Target: one over all pairs takes at most twice as long.",
		columns: []column{
			{"states", ""}, {"exploring", "s"}, {"invariant", "s"}, {"times as long", ""},
			{"exploring, one worker", "s"}, {"invariant, one worker", "s"}, {"times as long, one worker", ""},
		},
	}
	return fill(t, jobs, func(i invariant) (cells []cell, err error) {
		if err := b.write("workers.ccs", workersModel+"check Sys |= Always("+i.formula+");\n"); err != nil {
			return nil, err
		}
		model := []string{"workers.ccs", "-D", fmt.Sprint("Phases=", i.phases)}
		for _, workers := range [][]string{nil, {"--workers", "1"}} {
			plain, err := b.count(ctx, slices.Concat([]string{"explore"}, model, []string{"Sys"}, workers))
			if err != nil {
				return nil, err
			}
			checked, err := b.decide(ctx, slices.Concat([]string{"verify"}, model, workers))
			if err != nil {
				return nil, err
			}
			if !checked.holds || checked.States != plain.States {
				return nil, fmt.Errorf("the invariant is %t in %d states, and exploring counts %d", checked.holds, checked.States, plain.States)
			}
			if cells == nil {
				cells = append(cells, countCell(plain.States))
			}
			cells = append(cells, timeCell(plain.Cost), timeCell(checked.Cost), numberCell(comparison{plain.Cost, checked.Cost}.speedUp()))
		}
		return cells, nil
	})
}
