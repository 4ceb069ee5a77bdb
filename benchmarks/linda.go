package main

// The cost of tuple space and its monitor, measured in this process.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing/fstest"
	"time"

	"github.com/dustin/go-humanize"

	"ccscheck/linda"
	"ccscheck/linda/spec"
)

// A workload has workers count on tuples of their own, among others that only lie in the space.
type workload struct {
	workers, others, rounds int
	socket                  bool
}

func (w workload) String() string {
	text := fmt.Sprintf("workers %d, other tuples %s", w.workers, humanize.Comma(int64(w.others)))
	if w.socket {
		text += ", Unix socket"
	}
	return text
}

const workerSpec = `spec Counts;
var Me, N : int;
process worker = in('tag', ?Me). counting;
process counting = choice (NIL | in('count', Me, ?N). out('count', Me, N + 1). counting)
endspec`

// A plainSpace has what a workload needs of a linda.Space.
type plainSpace interface {
	Out(context.Context, ...linda.Field) error
	In(context.Context, ...linda.Field) (linda.Tuple, error)
}

func (w workload) fill(ctx context.Context, space plainSpace) (err error) {
	for i := 0; i < w.others+w.workers && err == nil; i++ {
		if err = space.Out(ctx, linda.Str("count"), linda.Int(i), linda.Int(0)); i >= w.others && err == nil {
			err = space.Out(ctx, linda.Str("tag"), linda.Int(i))
		}
	}
	return err
}

func (w workload) work(ctx context.Context, space plainSpace) error {
	tag, err := space.In(ctx, linda.Str("tag"), linda.AnyInt)
	for round := 0; round < w.rounds && err == nil; round++ {
		var count linda.Tuple
		if count, err = space.In(ctx, linda.Str("count"), tag[1], linda.AnyInt); err == nil && count[2].Int() != round {
			return fmt.Errorf("round %d got %s", round, count)
		} else if err == nil {
			err = space.Out(ctx, linda.Str("count"), tag[1], linda.Int(round+1))
		}
	}
	return err
}

// together times the workers, which run at once.
func (w workload) together(worker func() error) (time.Duration, error) {
	faults := make([]error, w.workers)
	var running sync.WaitGroup
	begun := time.Now()
	for i := range faults {
		running.Go(func() { faults[i] = worker() })
	}
	running.Wait()
	return time.Since(begun), errors.Join(faults...)
}

func (w workload) onSlice(ctx context.Context) (time.Duration, error) {
	space := newSliceSpace()
	if err := w.fill(ctx, space); err != nil {
		return 0, err
	}
	return w.together(func() error { return w.work(ctx, space) })
}

func (w workload) inProcess(ctx context.Context, monitor linda.Monitor) (time.Duration, error) {
	var begun time.Time
	result, err := linda.Program{
		"worker": func(ctx context.Context, space linda.Space) error { return w.work(ctx, space) },
		"master": func(ctx context.Context, space linda.Space) error {
			err := w.fill(ctx, space)
			begun = time.Now()
			for range w.workers {
				err = errors.Join(err, space.Eval(ctx, "worker"))
			}
			return err
		},
	}.Run(ctx, "master", linda.Options{Monitor: monitor})
	return time.Since(begun), failureOf(result, err)
}

func (w workload) overSocket(ctx context.Context, address string, monitor linda.Monitor) (time.Duration, error) {
	listener, err := linda.Listen(address)
	if err != nil {
		return 0, err
	}
	serving, stop := context.WithCancel(ctx)
	served := make(chan error)
	go func() {
		result, _ := linda.Serve(serving, listener, linda.ServeOptions{Options: linda.Options{Monitor: monitor}}) // it ends by stop
		served <- failureOf(result, nil)
	}()
	as := func(process string, body func(context.Context, plainSpace) error) error {
		client, err := linda.Dial(ctx, address, process)
		if err != nil {
			return err
		}
		return errors.Join(body(ctx, client), client.Close())
	}
	var took time.Duration
	if err = as("master", w.fill); err == nil {
		took, err = w.together(func() error { return as("worker", w.work) })
	}
	stop()
	return took, errors.Join(err, <-served)
}

func failureOf(result *linda.Result, err error) error {
	if err == nil && !result.OK() {
		return errors.New(result.String())
	}
	return err
}

// quickest runs the jobs in turn, several times, and gives the least time of each.
func quickest(jobs ...func() (time.Duration, error)) ([]time.Duration, error) {
	best := make([]time.Duration, len(jobs))
	for round := range repeats {
		for i, job := range jobs {
			runtime.GC()
			took, err := job()
			if err != nil {
				return nil, err
			}
			if round == 0 || took < best[i] {
				best[i] = took
			}
		}
	}
	return best, nil
}

func monitorTable(ctx context.Context, b *bench, workloads []workload) table {
	const limit = 2
	t := table{
		title: "Tuple space and its monitor",
		note: fmt.Sprintf("Operations a second. Each worker takes its own counter and puts it back increased, and the monitor checks the values. "+
			"The baseline is a slice under a mutex, in one process. Target: the monitor costs at most %d times as much as none.", limit),
		columns: []column{{"mutex and slice", "1/s"}, {"monitor off", "1/s"}, {"monitor on", "1/s"}, {"cost ratio", ""}, {"target", ""}},
	}
	return fill(t, workloads, func(w workload) ([]cell, error) {
		monitor, err := spec.Load(ctx, fstest.MapFS{"worker.spec": {Data: []byte(workerSpec)}}, ".")
		if err != nil {
			return nil, err
		}
		run := func(monitor linda.Monitor) func() (time.Duration, error) {
			return func() (time.Duration, error) {
				if w.socket {
					return w.overSocket(ctx, b.path("space"), monitor)
				}
				return w.inProcess(ctx, monitor)
			}
		}
		scanned := w
		scanned.rounds = max(1, w.rounds/(1+w.others/100)) // each round reads the whole slice
		took, err := quickest(func() (time.Duration, error) { return scanned.onSlice(ctx) }, run(nil), run(monitor))
		if err != nil {
			return nil, err
		}
		rate := func(w workload, d time.Duration) cell { return numberCell(float64(2*w.workers*w.rounds) / d.Seconds()) }
		ratio := float64(took[2]) / float64(took[1])
		baseline := rate(scanned, took[0])
		if w.socket {
			baseline = cell{}
		}
		return []cell{baseline, rate(w, took[1]), rate(w, took[2]), numberCell(ratio), atMost(ratio, limit).cell()}, nil
	})
}

// A keyedJob takes tuples by their key and puts them back, in a small space and in a large one.
// It draws its keys at random from the given number of them, or from all if that is 0.
type keyedJob struct{ small, large, keys, rounds int }

func (j keyedJob) String() string {
	keys := "any key"
	if j.keys > 0 {
		keys = humanize.Comma(int64(j.keys)) + " keys"
	}
	return fmt.Sprintf("%s to %s tuples, %s", humanize.Comma(int64(j.small)), humanize.Comma(int64(j.large)), keys)
}

func (j keyedJob) among(ctx context.Context, tuples int) (took time.Duration, err error) {
	keys := tuples
	if j.keys > 0 {
		keys = j.keys
	}
	r := rand.New(rand.NewPCG(1, 1))
	result, err := linda.Program{"main": func(ctx context.Context, space linda.Space) error {
		err := workload{others: tuples}.fill(ctx, space)
		if err == nil { // the first template of its kind builds the index
			_, err = space.Read(ctx, linda.Str("count"), linda.Int(0), linda.AnyInt)
		}
		begun := time.Now()
		for round := 0; round < j.rounds && err == nil; round++ {
			var got linda.Tuple
			if got, err = space.In(ctx, linda.Str("count"), linda.Int(r.IntN(keys)*(tuples/keys)), linda.AnyInt); err == nil {
				err = space.Out(ctx, got...)
			}
		}
		took = time.Since(begun)
		return err
	}}.Run(ctx, "main", linda.Options{})
	return took, failureOf(result, err)
}

func keyedTable(ctx context.Context, _ *bench, jobs []keyedJob) table {
	const limit = 2
	t := table{
		title:   "A keyed in among many tuples",
		note:    fmt.Sprintf("Nanoseconds for an in and the out that puts its tuple back. Target: within %d times.", limit),
		columns: []column{{"ns before", ""}, {"ns after", ""}, {"time ratio", ""}, {"target", ""}},
	}
	return fill(t, jobs, func(j keyedJob) ([]cell, error) {
		took, err := quickest(
			func() (time.Duration, error) { return j.among(ctx, j.small) },
			func() (time.Duration, error) { return j.among(ctx, j.large) })
		if err != nil {
			return nil, err
		}
		ratio := float64(took[1]) / float64(took[0])
		each := func(d time.Duration) cell { return numberCell(float64(d) / float64(j.rounds)) }
		return []cell{each(took[0]), each(took[1]), numberCell(ratio), atMost(ratio, limit).cell()}, nil
	})
}
