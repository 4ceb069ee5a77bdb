package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/pbnjay/memory"
)

// A fact is one line of the report's heading.
type fact struct{ name, value string }

func describeRun(ctx context.Context, o options) []fact {
	return []fact{
		{"Hardware", fmt.Sprintf("%s, %d cores, %s", processor(ctx), runtime.NumCPU(), humanize.IBytes(memory.TotalMemory()))},
		{"Go", fmt.Sprintf("%s %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)},
		{"Spin", firstLine(ctx, "spin", "-V")},
		{"C compiler", firstLine(ctx, "gcc", "--version")},
		{"mCRL2", strings.TrimPrefix(firstLine(ctx, "ltsconvert", "--version"), "ltsconvert ")},
		{"Run", strings.TrimSpace(fmt.Sprintf("%s, on %s. %s", o.plan.name, time.Now().Format(time.DateOnly), o.plan.caveat))},
		{"Method", fmt.Sprintf("wall time and peak resident memory of whole processes. "+
			"A command runs %d times or until it has used %g s, and its fastest run counts. A peer is stopped after %g s.",
			repeats, o.plan.patience.Seconds(), o.timeout.Seconds())},
	}
}

func processor(ctx context.Context) string {
	if runtime.GOOS == "darwin" {
		return firstLine(ctx, "sysctl", "-n", "machdep.cpu.brand_string")
	}
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil {
		if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
			return string(match[1])
		}
	}
	return cmp.Or(os.Getenv("PROCESSOR_IDENTIFIER"), runtime.GOARCH)
}

// firstLine gives the first line that a program prints, or why there is none.
func firstLine(ctx context.Context, program string, args ...string) string {
	if absent := missing(program); absent != "" {
		return absent
	}
	output, err := exec.CommandContext(ctx, program, args...).Output()
	if err != nil {
		return fmt.Sprintf("unknown (%v)", err)
	}
	line, _, _ := strings.Cut(string(output), "\n")
	return strings.TrimSpace(line)
}
