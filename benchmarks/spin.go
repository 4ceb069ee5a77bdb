package main

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"

	"ccscheck/benchmarks/internal/measure"
)

func spinTable(ctx context.Context, b *bench, models []model) table {
	allCores, oneCore := target{speed: 3, memory: 2.0 / 3}, target{speed: 2, memory: 2.0 / 3}
	t := table{
		title: "Exploring, against Spin",
		note: "Spin searches breadth-first without reduction, at its fastest settings: no compression, and four slots a state. " +
			"Compiling its verifier is left out. States and transitions must agree. " +
			fmt.Sprintf("Target: %s; with one worker, %s.", allCores, oneCore),
		columns: append([]column{{"states", ""}, {"transitions", ""}}, comparisonColumns("Spin")...),
	}
	if t.skipped = missing("spin", "gcc"); t.skipped != "" {
		return t
	}
	for _, m := range models {
		all, one, err := b.countBothWays(ctx, m.explore())
		var peer measure.Cost
		if err == nil {
			peer, err = b.spin(ctx, m, all.size)
		}
		counts := []cell{countCell(all.States), countCell(all.Transitions)}
		t.add(m.String(), append(counts, comparison{all.Cost, peer}.cells(allCores)...), err)
		if err == nil {
			t.add(m.String()+", one worker", append(counts, comparison{one.Cost, peer}.cells(oneCore)...), nil)
		}
	}
	return t
}

// spin measures Spin's verifier on m, and checks that it finds a graph of the given size.
func (b *bench) spin(ctx context.Context, m model, want size) (measure.Cost, error) {
	result, err := b.runSpin(ctx, m.promela(m.size).String(), "-DBFS", tableFlag(want.States))
	if err != nil || result.TimedOut {
		return result.Cost, err
	}
	return result.Cost, checkSpin(result.Stdout, want)
}

// runSpin builds a verifier for safety without reduction, and measures it.
func (b *bench) runSpin(ctx context.Context, promela, search string, flags ...string) (measure.Result, error) {
	if err := b.write("model.pml", promela); err != nil {
		return measure.Result{}, err
	}
	if err := b.prepare(ctx, "spin", "-a", "model.pml"); err != nil {
		return measure.Result{}, err
	}
	pan := b.program("pan")
	if err := b.prepare(ctx, "gcc", "-O2", search, "-DNOCOMP", "-DNOREDUCE", "-DSAFETY", "-DNOCLAIM", "-DNOBOUNDCHECK", "-DMEMLIM=16000", "-o", pan, "pan.c"); err != nil {
		return measure.Result{}, err
	}
	return b.peer(ctx, append([]string{pan, "-n"}, flags...))
}

// tableFlag asks for four slots a state, which are quick both to probe and to clear.
func tableFlag(states int64) string { return fmt.Sprint("-w", hashBits(4*states)) }

// hashBits gives the least w, from 10 up, for which 2^w slots hold the states.
func hashBits(states int64) int {
	return max(10, bits.Len64(uint64(states-1)))
}

var (
	spinCounts = regexp.MustCompile(`(?s)errors: (\d+)\s+(\S+) states, stored.*?(\S+) transitions \(= (?:stored|visited)\+matched\)`)
	spinGaveUp = regexp.MustCompile(`Search not completed|max search depth too small`)
)

// checkSpin compares the report of Spin's verifier with ccscheck's counts. Spin
// counts entering the initial state as a transition, and prints eight digits.
func checkSpin(output string, want size) error {
	counts, err := spinCountsOf(output)
	if err != nil {
		return err
	}
	printed := func(n int64) string { return strconv.FormatFloat(float64(n), 'g', 8, 64) }
	if counts[0] != printed(want.States) || counts[1] != printed(want.Transitions+1) {
		return fmt.Errorf("ccscheck counts %s, but Spin %s and %s less one", want, counts[0], counts[1])
	}
	return nil
}

// spinCountsOf gives the states and the transitions of a search that was complete and found no error.
func spinCountsOf(output string) ([]string, error) {
	match := spinCounts.FindStringSubmatch(output)
	switch {
	case match == nil:
		return nil, errors.New("no counts in Spin's output")
	case match[1] != "0" || spinGaveUp.MatchString(output):
		return nil, errors.New("the search by Spin stopped early")
	}
	return match[2:], nil
}
