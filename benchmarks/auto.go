package main

// The method auto, beside each peer's own reduction, and beside direct where no method helps.

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ccscheck/benchmarks/internal/measure"
)

// These families have one claim each, which holds.
var (
	election  = family{name: "election", file: "example:bench/election", define: "N=%d"}
	commit    = family{name: "commit", file: "example:bench/commit", define: "N=%d", module: "Votes"}
	coherence = family{name: "coherence", file: "example:bench/coherence", define: "N=%d", module: "Coherence"}
)

func pipeline(numbers int) family {
	return family{name: "pipeline", file: "example:bench/pipeline", define: "N=%d", fixed: []string{fmt.Sprint("M=", numbers)}}
}

// proveByAuto measures the one claim of m.
func (b *bench) proveByAuto(ctx context.Context, m model) (decided, error) {
	own, err := b.decideBy(ctx, "auto", m.args("verify"))
	if err == nil && !own.holds {
		err = errors.New("ccscheck finds that the claim fails")
	}
	return own, err
}

func (d decided) methodCell() cell {
	method, _, _ := strings.Cut(d.method, ";")
	if method == "" {
		return textCell("explored directly")
	}
	return textCell(method)
}

func autoSpinTable(ctx context.Context, b *bench, models []model) table {
	wanted := target{speed: 1}
	t := table{
		title: "Auto, against Spin with its partial-order reduction",
		note: "The Promela has Spin's own channels, with xr and xs, and both find that the claim holds. Spin's time is that of building its verifier " +
			"and running it, with the better of -O0 and -O2. Its search alone is the faster of the two. " +
			"Partial order alone is ccscheck with that method named, which spares the direct search that auto starts with. " + fmt.Sprintf("Target: %s.", wanted),
		columns: append([]column{
			{"method", ""}, {"states", ""}, {"Spin states", ""}, {"partial order alone", "s"}, {"Spin search alone", "s"},
		}, comparisonColumns("Spin")...),
	}
	if t.skipped = missing("spin", "gcc"); t.skipped != "" {
		return t
	}
	return fill(t, models, func(m model) ([]cell, error) {
		own, err := b.proveByAuto(ctx, m)
		if err != nil {
			return nil, err
		}
		named, err := b.decideBy(ctx, "partial-order", m.args("verify"))
		if err != nil {
			return nil, err
		}
		peer, err := b.spinReduced(ctx, m)
		cells := []cell{own.methodCell(), countCell(own.States), countCell(peer.states), timeCell(named.Cost), timeCell(peer.search)}
		return append(cells, comparison{own.Cost, peer.whole}.cells(wanted)...), err
	})
}

//go:embed promela
var promelaFiles embed.FS

// A reducedSpin is what Spin takes at best: for its search, and for that with building its verifier.
type reducedSpin struct {
	states        int64
	search, whole measure.Cost
}

func (b *bench) spinReduced(ctx context.Context, m model) (best reducedSpin, err error) {
	text, err := promelaFiles.ReadFile("promela/" + m.name + ".pml")
	if err := errors.Join(err, b.write("model.pml", string(text))); err != nil {
		return best, err
	}
	translate := []string{"spin"}
	for _, constant := range m.constants() {
		translate = append(translate, "-D"+constant)
	}
	pan := b.program("pan")
	for i, optimisation := range []string{"-O0", "-O2"} {
		built, err := b.peer(ctx, append(translate, "-a", "model.pml"), []string{
			"gcc", optimisation, "-DNOCOMP", "-DSAFETY", "-DNOCLAIM", "-DNOBOUNDCHECK", "-DVECTORSZ=8192", "-DMEMLIM=16000", "-o", pan, "pan.c",
		})
		if err == nil && built.TimedOut {
			err = errors.New("building Spin's verifier took too long")
		}
		if err != nil {
			return best, err
		}
		var searched measure.Cost
		best.states, searched, err = b.searchFitted(ctx, pan)
		if err != nil {
			return best, err
		}
		if whole := built.Then(searched); i == 0 || whole.Wall < best.whole.Wall {
			best.whole = whole
		}
		if i == 0 || searched.Wall < best.search.Wall {
			best.search = searched
		}
	}
	return best, nil
}

// searchFitted runs a verifier once to count its states, and then measures it with a table and a stack that just fit.
func (b *bench) searchFitted(ctx context.Context, pan string) (states int64, cost measure.Cost, err error) {
	trial, err := b.finish(ctx, pan, "-n", "-m1000000")
	if err != nil {
		return 0, cost, err
	}
	counts, err := spinCountsOf(trial.Stdout)
	if err != nil {
		return 0, cost, err
	}
	stored, err := strconv.ParseFloat(counts[0], 64)
	if err != nil {
		return 0, cost, err
	}
	states = int64(stored)
	// Steps within an atomic sequence take room on the stack, but are not stored.
	result, err := b.peer(ctx, []string{pan, "-n", tableFlag(states), fmt.Sprint("-m", 2*states+2000)})
	if err == nil && !result.TimedOut {
		_, err = spinCountsOf(result.Stdout)
	}
	return states, result.Cost, err
}

func autoTLCTable(ctx context.Context, b *bench, models []model) table {
	wanted := target{speed: 1}
	t := table{
		title: "Auto, against TLC with its symmetry sets",
		note: "Both use all cores, and find that the invariant holds. " +
			fmt.Sprintf("TLC's Java has the options %s. Target: %s.", tlcSettings, wanted),
		columns: append([]column{{"method", ""}, {"states", ""}, {"TLC states", ""}}, comparisonColumns("TLC")...),
	}
	if t.skipped = missing("tlc"); t.skipped != "" {
		return t
	}
	return fill(t, models, func(m model) ([]cell, error) {
		own, err := b.proveByAuto(ctx, m)
		if err != nil {
			return nil, err
		}
		var states cell
		peer, err := b.runTLC(ctx, m.module, symmetricSettings(m.size))
		if err == nil && !peer.TimedOut {
			states, err = tlcStates(peer.Stdout)
		}
		return append([]cell{own.methodCell(), countCell(own.States), states}, comparison{own.Cost, peer.Cost}.cells(wanted)...), err
	})
}

func symmetricSettings(size int) string {
	members := make([]string, size)
	for i := range members {
		members[i] = fmt.Sprint("m", i+1)
	}
	return "CONSTANT Members = {" + strings.Join(members, ", ") + "}\nSYMMETRY Swaps\nINVARIANT Safe\n"
}

func tlcStates(output string) (cell, error) {
	match := tlcCounts.FindStringSubmatch(output)
	if match == nil {
		return cell{}, errors.New("the search by TLC did not finish")
	}
	states, err := strconv.ParseInt(match[2], 10, 64)
	return countCell(states), err
}

func autoDirectTable(ctx context.Context, b *bench, jobs []protocol) table {
	const most = 1.3
	t := table{
		title: "Auto, where no method helps",
		note:  fmt.Sprintf("One claim each, on which auto and direct must agree. Target: auto takes at most %g times as long.", most),
		columns: []column{
			{"method", ""}, {"states", ""}, {"auto", "s"}, {"direct", "s"}, {"time ratio", ""},
			{"auto memory", "bytes"}, {"direct memory", "bytes"}, {"target", ""},
		},
	}
	return fill(t, jobs, func(p protocol) ([]cell, error) {
		auto, autoErr := b.decideBy(ctx, "auto", p.args("verify"))
		direct, directErr := b.decide(ctx, p.args("verify"))
		err := errors.Join(autoErr, directErr)
		if err == nil && auto.holds != direct.holds {
			err = fmt.Errorf("auto says %v, and direct says %v", auto.holds, direct.holds)
		}
		ratio := comparison{direct.Cost, auto.Cost}.speedUp()
		return []cell{
			auto.methodCell(), countCell(direct.States), timeCell(auto.Cost), timeCell(direct.Cost), numberCell(ratio),
			memoryCell(auto.Cost), memoryCell(direct.Cost), atMost(ratio, most).cell(),
		}, err
	})
}
