package main

// Programs of threads: the bakery against Spin, and with four threads.

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ccscheck/benchmarks/internal/measure"
	"ccscheck/models"
)

// A bakery is one setting of the built-in program, with the steps of its shortest counterexample, or 0 if it has none.
type bakery struct {
	threads, tickets  int
	maximum           string
	simplified, dirty bool
	steps             int
}

func (k bakery) String() string {
	text := fmt.Sprintf("N=%d K=%d Max=%s", k.threads, k.tickets, k.maximum)
	if k.simplified {
		text += " Simplified=true"
	}
	if k.dirty {
		text += " Dirty=true"
	}
	return text
}

// decideBakery measures the built-in program with only its first claim, as Spin has only one.
func (b *bench) decideBakery(ctx context.Context, k bakery) (decided, error) {
	example, err := models.Find("threads/bakery")
	program, _, _ := strings.Cut(example.Text, "\ncheck ")
	if err := errors.Join(err, b.write("bakery.svl", program+"\ncheck exclusive cs;")); err != nil {
		return decided{}, err
	}
	args := []string{"verify", "bakery.svl"}
	for setting := range strings.FieldsSeq(k.String()) {
		args = append(args, "-D", setting)
	}
	return b.decide(ctx, args)
}

func fourThreads() (all []bakery) {
	for _, maximum := range []string{"A", "B", "C"} {
		all = append(all, bakery{4, 3, maximum, false, false, 0}, bakery{4, 3, maximum, true, false, 0})
	}
	return append(all, bakery{4, 2, "D", false, false, 0}, bakery{4, 3, "D", false, false, 128}, bakery{4, 2, "E", false, false, 105})
}

func bakeryTable(ctx context.Context, b *bench, jobs []bakery) table {
	t := table{
		title:   "The bakery",
		note:    "Mutual exclusion, with a shortest counterexample where it fails. Its length must be the known one.",
		columns: []column{{"holds", ""}, {"steps", ""}, {"states", ""}, {"time", "s"}, {"memory", "bytes"}},
	}
	return fill(t, jobs, func(k bakery) ([]cell, error) {
		d, err := b.decideBakery(ctx, k)
		if err == nil && (d.steps != k.steps || d.holds != (k.steps == 0)) {
			err = fmt.Errorf("it holds: %v, with %d steps; wanted %d", d.holds, d.steps, k.steps)
		}
		steps := cell{}
		if !d.holds {
			steps = countCell(int64(d.steps))
		}
		return []cell{truthCell(d.holds), steps, countCell(d.States), timeCell(d.Cost), memoryCell(d.Cost)}, err
	})
}

func bakerySpinTable(ctx context.Context, b *bench, jobs []bakery) table {
	wanted := target{speed: 1}
	t := table{
		title: "The bakery, against Spin",
		note: "Spin has a process for each thread and the same steps, so the states must agree. It uses no reduction, and the faster " +
			"of its depth-first and breadth-first searches counts. Compiling its verifier is left out. " + fmt.Sprintf("Target: %s.", wanted),
		columns: append([]column{{"states", ""}}, comparisonColumns("Spin")...),
	}
	if t.skipped = missing("spin", "gcc"); t.skipped != "" {
		return t
	}
	return fill(t, jobs, func(k bakery) ([]cell, error) {
		own, err := b.decideBakery(ctx, k)
		if err != nil {
			return nil, err
		}
		deep, deepErr := b.spinBakery(ctx, k, own.States, "-DSAFETY")
		wide, wideErr := b.spinBakery(ctx, k, own.States, "-DBFS")
		if wide.Wall < deep.Wall {
			deep = wide
		}
		return append([]cell{countCell(own.States)}, comparison{own.Cost, deep}.cells(wanted)...), errors.Join(deepErr, wideErr)
	})
}

func (b *bench) spinBakery(ctx context.Context, k bakery, states int64, search string) (measure.Cost, error) {
	// The stack is as deep as the search may need.
	result, err := b.runSpin(ctx, k.promela(), search, "-E", tableFlag(states), fmt.Sprint("-m", states/16+10_000))
	if err != nil || result.TimedOut {
		return result.Cost, err
	}
	counts, err := spinCountsOf(result.Stdout)
	if err == nil && counts[0] != strconv.FormatInt(states, 10) {
		err = fmt.Errorf("ccscheck counts %d states, but Spin %s", states, counts[0])
	}
	return result.Cost, err
}

// promela writes the whole bakery with the maximum A. As in ccscheck, a thread forgets what it no longer needs,
// and one that enters may stay for good, which is when it is checked to be alone.
func (k bakery) promela() string {
	const busy = 255 // the value of a dirty variable that is being written
	var text strings.Builder
	type outcome struct{ guard, effect, next string }
	choose := func(label string, outcomes ...outcome) {
		fmt.Fprintf(&text, "%s: if\n", label)
		for _, o := range outcomes {
			fmt.Fprintf(&text, "  :: d_step { %s -> %s }; goto %s\n", o.guard, o.effect, o.next)
		}
		text.WriteString("  fi;\n")
	}
	write := func(label, variable, value, effect, next string) {
		if k.dirty {
			choose(label, outcome{"true", fmt.Sprintf("%s = %d", variable, busy), label + "_ends"})
			label += "_ends"
		}
		choose(label, outcome{"true", variable + " = " + value + effect, next})
	}
	// In the outcomes of a read, X stands for the value.
	read := func(label, variable string, highest int, outcomes ...outcome) {
		var all []outcome
		add := func(when, value string) {
			for _, o := range outcomes {
				all = append(all, outcome{when + strings.ReplaceAll(o.guard, "X", value), strings.ReplaceAll(o.effect, "X", value), o.next})
			}
		}
		if !k.dirty {
			add("", variable)
		} else {
			add(fmt.Sprintf("%s != %d && ", variable, busy), variable)
			for value := range highest + 1 {
				add(fmt.Sprintf("%s == %d && ", variable, busy), strconv.Itoa(value))
			}
		}
		choose(label, all...)
	}
	passes := func(guard string) []outcome {
		return []outcome{{guard + " && j < N - 1", "m = 0; j++", "choosing"}, {guard + " && j == N - 1", "m = 0; j = 0", "critical"}}
	}
	fmt.Fprintf(&text, "#define N %d\n#define K %d\n#define i _pid\nbyte ch[N], num[N];\nbit inside;\nactive [N] proctype P() {\nbyte j, m;\n", k.threads, k.tickets)
	write("again", "ch[i]", "1", "", "maximum")
	read("maximum", "num[j]", k.tickets,
		outcome{"j < N - 1", "m = (X > m -> X : m); j++", "maximum"},
		outcome{"j == N - 1 && X < K && m < K", "m = (X > m -> X : m); j = 0", "take"},
		outcome{"j == N - 1 && (X == K || m == K)", "m = 0; j = 0", "overflow"})
	write("take", "num[i]", "m + 1", "; m = 0", "chosen")
	write("chosen", "ch[i]", "0", "", "choosing")
	read("choosing", "ch[j]", 1, outcome{"X != 0", "skip", "choosing"}, outcome{"X == 0", "skip", "other"})
	read("other", "num[j]", k.tickets, append(passes("(X == 0 || j == i)"), outcome{"X != 0 && j != i", "m = X", "own"})...)
	choose("own", append(passes("m >= num[i] + (j < i)"), outcome{"m < num[i] + (j < i)", "m = 0", "other"})...)
	leave := outcome{"true", "num[i] = 0", "again"}
	if k.dirty {
		choose("leaving", leave)
		leave = outcome{"true", fmt.Sprint("num[i] = ", busy), "leaving"}
	}
	choose("critical", leave, outcome{"true", "assert(!inside); inside = 1", "stays"})
	choose("overflow", outcome{"true", "skip", "stopped"})
	return text.String() + "stays: false;\nstopped: false\n}\n"
}
