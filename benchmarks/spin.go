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
		note: "Spin searches breadth-first without reduction, with the smallest hash table that has a slot for each state. " +
			"Compiling its verifier is left out. States and transitions must agree. " +
			fmt.Sprintf("Target: %s; with one worker, %s.", allCores, oneCore),
		columns: append([]column{{"states", ""}, {"transitions", ""}}, comparisonColumns("Spin")...),
	}
	if t.skipped = missing("spin", "gcc"); t.skipped != "" {
		return t
	}
	for _, m := range models {
		all, err := b.count(ctx, m.explore())
		var one counted
		var peer measure.Cost
		if err == nil {
			one, err = b.count(ctx, m.explore("--workers", "1"))
		}
		if err == nil && one.size != all.size {
			err = fmt.Errorf("one worker counts %s, and all count %s", one.size, all.size)
		}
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
	if err := b.write("model.pml", m.promela(m.size).String()); err != nil {
		return measure.Cost{}, err
	}
	if err := b.prepare(ctx, "spin", "-a", "model.pml"); err != nil {
		return measure.Cost{}, err
	}
	pan := b.program("pan")
	if err := b.prepare(ctx, "gcc", "-O2", "-DBFS", "-DNOREDUCE", "-DSAFETY", "-DNOCLAIM", "-DNOBOUNDCHECK", "-DMEMLIM=16000", "-o", pan, "pan.c"); err != nil {
		return measure.Cost{}, err
	}
	result, err := b.peer(ctx, []string{pan, "-n", fmt.Sprint("-w", hashBits(want.States))})
	if err != nil || result.TimedOut {
		return result.Cost, err
	}
	return result.Cost, checkSpin(result.Stdout, want)
}

// hashBits gives the least w, from 10 up, for which 2^w slots hold the states.
func hashBits(states int64) int {
	return max(10, bits.Len64(uint64(states-1)))
}

var (
	spinCounts = regexp.MustCompile(`(?s)errors: (\d+)\s+(\S+) states, stored.*?(\S+) transitions \(= stored\+matched\)`)
	spinGaveUp = regexp.MustCompile(`Search not completed|max search depth too small`)
)

// checkSpin compares the report of Spin's verifier with ccscheck's counts. Spin
// counts entering the initial state as a transition, and prints eight digits.
func checkSpin(output string, want size) error {
	match := spinCounts.FindStringSubmatch(output)
	switch {
	case match == nil:
		return errors.New("no counts in Spin's output")
	case match[1] != "0" || spinGaveUp.MatchString(output):
		return errors.New("the search by Spin stopped early")
	}
	printed := func(n int64) string { return strconv.FormatFloat(float64(n), 'g', 8, 64) }
	if match[2] != printed(want.States) || match[3] != printed(want.Transitions+1) {
		return fmt.Errorf("ccscheck counts %s, but Spin %s and %s less one", want, match[2], match[3])
	}
	return nil
}
