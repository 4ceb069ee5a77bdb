package main

// Exploring beside TLC, on TLA+ modules that have the state graphs of two built-in models.

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"ccscheck/benchmarks/internal/measure"
)

//go:embed tla
var modules embed.FS

// A twin is a protocol with the module that TLC checks in its place. Both have the same constants.
type twin struct {
	protocol
	module string
	// idles says that each state of the protocol has a loop which the module leaves out.
	idles bool
}

func commitTwin(sites int) twin {
	return twin{protocol{"whole-commit", fmt.Sprint("N=", sites), ""}, "Commit", false}
}

func lamportTwin(clock int) twin {
	return twin{protocol{"whole-lamport", fmt.Sprint("Clock=", clock), ""}, "Lamport", true}
}

// tlcSettings are the fastest of those that docs/performance.md lists.
const tlcSettings = "-XX:+UseParallelGC -Xmx1g -Dtlc2.tool.queue.IStateQueue=StateDeque"

func tlcTable(ctx context.Context, b *bench, jobs []twin) table {
	wanted := target{speed: 5, memory: 0.25}
	t := table{
		title: "Exploring, against TLC",
		note: "Both use all cores, and check no invariant. States and transitions must agree. " +
			fmt.Sprintf("TLC's Java has the options %s. Target: %s.", tlcSettings, wanted),
		columns: append([]column{{"states", ""}, {"transitions", ""}, {"one worker", "s"}}, comparisonColumns("TLC")...),
	}
	t.skipped = missing("tlc")
	if t.skipped != "" {
		return t
	}
	return fill(t, jobs, func(job twin) ([]cell, error) {
		all, one, err := b.countBothWays(ctx, job.args("explore", "Sys"))
		if err != nil {
			return nil, err
		}
		peer, err := b.runTLC(ctx, job.module, "CONSTANTS "+strings.ReplaceAll(job.constants, "=", " = ")+"\n")
		if err == nil && !peer.TimedOut {
			err = job.checkTLC(peer.Stdout, all.size)
		}
		cells := []cell{countCell(all.States), countCell(all.Transitions), timeCell(one.Cost)}
		return append(cells, comparison{all.Cost, peer.Cost}.cells(wanted)...), err
	})
}

// runTLC measures TLC on a module, with some more lines for its configuration.
func (b *bench) runTLC(ctx context.Context, module, settings string) (measure.Result, error) {
	text, err := modules.ReadFile("tla/" + module + ".tla")
	if err != nil {
		return measure.Result{}, err
	}
	err = errors.Join(
		b.write(module+".tla", string(text)),
		b.write(module+".cfg", "INIT Init\nNEXT Next\n"+settings),
		// With this file in its home, TLC does not look for a server to send statistics to.
		os.MkdirAll(b.path(".tlaplus"), 0o755),
		b.write(".tlaplus/esc.txt", "NO_STATISTICS\n"),
	)
	if err != nil {
		return measure.Result{}, err
	}
	return b.peer(ctx, []string{
		"env", "JAVA_TOOL_OPTIONS=-Duser.home=. " + tlcSettings,
		"tlc", "-workers", "auto", "-deadlock", "-checkpoint", "0", "-cleanup", module,
	})
}

var tlcCounts = regexp.MustCompile(`(?s)No error has been found.*\n(\d+) states generated, (\d+) distinct states found, 0 states left`)

// checkTLC compares TLC's report with ccscheck's counts. TLC generates a state for each transition, and the initial one.
func (job twin) checkTLC(output string, want size) error {
	match := tlcCounts.FindStringSubmatch(output)
	if match == nil {
		return errors.New("the search by TLC did not finish")
	}
	generated := want.Transitions + 1
	if job.idles {
		generated -= want.States
	}
	if match[1] != strconv.FormatInt(generated, 10) || match[2] != strconv.FormatInt(want.States, 10) {
		return fmt.Errorf("ccscheck counts %s, but TLC finds %s states and generates %s", want, match[2], match[1])
	}
	return nil
}
