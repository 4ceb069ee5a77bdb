package main

// Liveness under fairness: no starvation in the filter lock, against Spin.

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ccscheck/benchmarks/internal/measure"
)

// A filterLock is the built-in model with so many threads.
type filterLock int

func (n filterLock) String() string { return fmt.Sprintf("filter N=%d", int(n)) }

func fairnessTable(ctx context.Context, b *bench, jobs []filterLock) table {
	wanted := target{speed: 3}
	t := table{
		title: "No starvation under weak fairness, against Spin",
		note: "Spin has a process for each thread and the same steps, and runs with -a -f. Its best time counts: with or without reduction, " +
			"and with one claim for all threads or one for each. Compiling its verifier is left out. " + fmt.Sprintf("Target: %s.", wanted),
		columns: append([]column{{"states", ""}}, comparisonColumns("Spin")...),
	}
	if t.skipped = missing("spin", "gcc"); t.skipped != "" {
		return t
	}
	return fill(t, jobs, func(n filterLock) ([]cell, error) {
		own, err := b.decide(ctx, protocol{"filter", fmt.Sprint("N=", int(n)), "under weak fairness"}.args("verify"))
		if err != nil {
			return nil, err
		}
		if !own.holds {
			return nil, errors.New("ccscheck finds that a thread can starve")
		}
		peer, err := b.spinFilter(ctx, n, own.States)
		return append([]cell{countCell(own.States)}, comparison{own.Cost, peer}.cells(wanted)...), err
	})
}

// spinFilter gives the cost of Spin's fastest way to find that no thread starves.
func (b *bench) spinFilter(ctx context.Context, n filterLock, states int64) (best measure.Cost, err error) {
	var each []string
	for i := range int(n) {
		each = append(each, fmt.Sprintf("[](trying[%d] -> <>!trying[%[1]d])", i))
	}
	for _, claims := range [][]string{{strings.Join(each, " && ")}, each} {
		for _, flags := range [][]string{nil, {"-DNOREDUCE"}} {
			cost, err := b.spinFairly(ctx, n.promela(), claims, states, flags)
			if err != nil {
				return best, err
			}
			if best.Wall == 0 || cost.Wall < best.Wall {
				best = cost
			}
		}
	}
	return best, nil
}

// spinFairly measures a search for each claim, one after another. All must hold.
func (b *bench) spinFairly(ctx context.Context, promela string, claims []string, states int64, flags []string) (total measure.Cost, err error) {
	pan := b.program("pan")
	for _, claim := range claims {
		if err := b.write("model.pml", promela+"ltl claim { "+claim+" }\n"); err != nil {
			return total, err
		}
		if err := b.prepare(ctx, "spin", "-a", "model.pml"); err != nil {
			return total, err
		}
		if err := b.prepare(ctx, append([]string{"gcc", "-O2", "-DNOBOUNDCHECK", "-DNFAIR=2", "-DMEMLIM=16000", "-o", pan, "pan.c"}, flags...)...); err != nil {
			return total, err
		}
		// Spin stores each state about once for each state of its claim. The stack is as deep as the search may need.
		stored := states * int64(1+strings.Count(claim, "<>"))
		result, err := b.peer(ctx, []string{pan, "-a", "-f", "-n", tableFlag(stored), fmt.Sprint("-m", states+5000)})
		if total = total.Then(result.Cost); err != nil || result.TimedOut {
			return total, err
		}
		if _, err := spinCountsOf(result.Stdout); err != nil {
			return total, err
		}
	}
	return total, nil
}

// promela has one step for each access to a shared variable. As in ccscheck, a thread may idle, and forgets what it no longer needs.
func (n filterLock) promela() string {
	return fmt.Sprintf("#define N %d\n", int(n)) + `#define FOLLOWING (k + 1 + (k + 1 == _pid))
byte level[N], victim[N];
bit trying[N];
active [N] proctype P() {
byte l, k;
idle: if
  :: l = 0; goto idle
  :: d_step { trying[_pid] = 1; l = 1 }
  fi;
climb: level[_pid] = l;
  d_step { victim[l] = _pid + 1; k = (_pid == 0) };
look: if
  :: d_step { level[k] < l && FOLLOWING < N -> k = FOLLOWING }; goto look
  :: d_step { level[k] < l && FOLLOWING >= N && l < N - 1 -> k = 0; l++ }; goto climb
  :: d_step { level[k] < l && FOLLOWING >= N && l == N - 1 -> k = 0; l = 0; trying[_pid] = 0 }; goto critical
  :: level[k] >= l
  fi;
  if
  :: victim[l] == _pid + 1; goto look
  :: d_step { victim[l] != _pid + 1 && l < N - 1 -> k = 0; l++ }; goto climb
  :: d_step { victim[l] != _pid + 1 && l == N - 1 -> k = 0; l = 0; trying[_pid] = 0 }
  fi;
critical: level[_pid] = 0; goto idle
}
`
}
