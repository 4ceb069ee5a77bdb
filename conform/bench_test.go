package conform_test

import (
	"fmt"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/conform"
	"ccscheck/internal/testkit/random"
)

const unboundedQueue = `Queue(q) = in(x).Queue(q + [x]) + if q != [] then 'out(head(q)).Queue(tail(q));`

// shortQueueLog never repeats a value, and keeps at most two in the queue.
func shortQueueLog(events int) string {
	var log strings.Builder
	for i := 0; i < events/2; i += 2 {
		fmt.Fprintf(&log, "in(%d)\nin(%d)\n'out(%[1]d)\n'out(%[2]d)\n", i, i+1)
	}
	return log.String()
}

func BenchmarkQueue(b *testing.B) {
	spec := specOf(b, unboundedQueue, "Queue([])", 0)
	for _, events := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			log := shortQueueLog(events)
			for b.Loop() {
				check(b, feedLog(b, spec, log))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*events), "ns/event")
		})
	}
}

// BenchmarkWindow has logs of 80 events that keep about so many messages on their way.
func BenchmarkWindow(b *testing.B) {
	opts := conform.Options{Load: ccs.Options{Constants: map[string]string{"W": "4", "C": "2"}}}
	spec, err := conform.Load(b.Context(), "example:protocols/window", "Sys", opts)
	check(b, err)
	for _, held := range []int{1, 3, 5, 8} {
		b.Run(fmt.Sprint(held), func(b *testing.B) {
			var log strings.Builder
			var queue []int
			r := random.New(1)
			for range 80 {
				if len(queue) < held {
					queue = append(queue, r.IntN(2))
					fmt.Fprintf(&log, "in(%d)\n", queue[len(queue)-1])
				} else {
					fmt.Fprintf(&log, "'out(%d)\n", queue[0])
					queue = queue[1:]
				}
			}
			for b.Loop() {
				check(b, feedLog(b, spec, log.String()))
			}
		})
	}
}
