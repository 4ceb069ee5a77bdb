package main

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestRun(t *testing.T) {
	o := options{
		plan: plan{
			growth:    []growth{familyGrowth(scheduler, 3, 3, 4)},
			late:      []model{buffers.at(3), {family{name: "absent", file: "example:absent", agent: "Sys", define: "N=%d"}, 1}},
			scale:     []scaling{{lindaD("Cap=%d", "N=1").at(1), 2}},
			largest:   []model{philosophers.at(3)},
			protocols: []protocol{{"twophase", "N=2", "consistent"}},
			proofs:    proofs(3),
			bakeries:  []bakery{{2, 4, "D", true, false, 28}},
			workloads: lindaWorkloads(400),
			keyed:     []keyedJob{{10, 100, 0, 50}},
		},
		out:     t.TempDir(),
		timeout: time.Minute,
	}
	o.plan.invariants = invariants(1)
	var printed strings.Builder
	err := run(t.Context(), o, &printed)
	if err == nil || strings.Count(err.Error(), "\n") != 1 || !strings.Contains(err.Error(), "late: absent N=1") {
		t.Errorf("only the absent model should fail, but the error is %v", err)
	}
	for name, want := range map[string]string{
		"growth-scheduler.csv": "scheduler N=3,36,72,36,24,24,",
		"growth-scheduler.svg": "scheduler: time to count",
		"results.md":           "| scheduler N=4 | 96 | 240 | - | - | - |",
		"protocols.csv":        `"twophase N=2, consistent",`,
		"prove.csv":            "philosophers Fixed=false N=3,false,",
		"bakery.csv":           "Simplified=true,false,28,",
		"late.csv":             "buffers N=3,27,",
		"linda-monitor.csv":    `"workers 4, other tuples 1,000, Unix socket",,`,
		"linda-keyed.csv":      `"10 to 100 tuples, any key",`,
		"invariants.csv":       "all pairs of calls,11,",
		"largest.csv":          "philosophers N=3,36,69,",
	} {
		if got := read(t, o.out, name); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", name, want, got)
		}
	}
	if !strings.Contains(printed.String(), "LindaD N=1 Cap=1 to 2") {
		t.Errorf("the section after the failure was not printed:\n%s", &printed)
	}
}

func TestMissingPeersAreNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	absent := map[string]string{"spin": "spin, gcc", "fairness": "spin, gcc", "tlc": "tlc", "reduce": "ltsconvert", "formulas": "lts2pbes, pbessolve"}
	for _, s := range quickPlan().sections() {
		if programs, ok := absent[s.name]; ok {
			if got := s.measure(t.Context(), nil); got.skipped != "not on the PATH: "+programs || got.rows != nil {
				t.Errorf("%s: %+v", s.name, got)
			}
		}
	}
}

func TestOnlyMustMatch(t *testing.T) {
	if err := run(t.Context(), options{plan: quickPlan(), only: regexp.MustCompile("nothing")}, io.Discard); err == nil {
		t.Error("no error")
	}
}

// The test's own ballast must not show in the peak of a process that it measures.
func TestPeakIsTheChilds(t *testing.T) {
	// With -ccscheck given, only the meter is built.
	b, err := newBench(t.Context(), t.TempDir(), options{ccscheck: os.Args[0]})
	if err != nil {
		t.Fatal(err)
	}
	ballast := strings.Repeat("x", 200<<20)
	result, err := b.finish(t.Context(), "go", "version")
	if err != nil || result.Peak > int64(len(ballast)/2) {
		t.Errorf("peak is %d bytes, error %v", result.Peak, err)
	}
}
