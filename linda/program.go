package linda

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"sync"

	"ccscheck/internal/base/diag"
)

// Run runs p as goroutines on a new tuple space, from one instance of main, until every instance
// has ended or waits. A request whose context has a deadline does not count as waiting.
//
// What went wrong in the program is in the Result. The error is that of ctx or of a history, and the
// Result then covers the run so far. Run returns when all instances have, so each must return once
// a request fails or its context is done.
func (p Program) Run(ctx context.Context, main string, opts Options) (*Result, error) {
	if err := checkName(main); err != nil && opts.Replay == nil {
		return &Result{}, err
	}
	var running sync.WaitGroup
	defer running.Wait()
	r := newRun(ctx, opts)
	r.launch = func(ctx context.Context, i *instance) {
		running.Go(func() {
			cause := errors.New("its goroutine exited")
			defer func() {
				if v := recover(); v != nil {
					cause = fmt.Errorf("panic: %v\n%s", v, debug.Stack())
				}
				i.exit(cause)
			}()
			cause = p.call(ctx, i.id.Process, handle{i})
		})
	}
	r.begin(main)
	return r.wait(ctx)
}

func (p Program) call(ctx context.Context, name string, space Space) error {
	process := p[name]
	if process == nil {
		return fmt.Errorf("the program has no process %s%s", name, diag.Suggest(name, maps.Keys(p)))
	}
	return process(ctx, space)
}

// The environment of an instance that is a process of its own.
const (
	spaceVariable    = "LINDA_SPACE"
	processVariable  = "LINDA_PROCESS"
	instanceVariable = "LINDA_INSTANCE"
)

// Launched reports whether the environment names a tuple space for this process to [Program.Join].
func Launched() bool { return os.Getenv(spaceVariable) != "" }

// Join runs the process that LINDA_PROCESS names, on the tuple space at LINDA_SPACE, as
// `ccscheck linda run` sets them. After an error the caller should exit with a status other than 0.
// It is no error that the space ended the instance, since the space reports that.
func (p Program) Join(ctx context.Context) error {
	if !Launched() {
		return errors.New(spaceVariable + " is not set; start this program with `ccscheck linda run`")
	}
	name := os.Getenv(processVariable)
	client, err := dial(ctx, os.Getenv(spaceVariable), greeting{Process: wireText(name), Instance: os.Getenv(instanceVariable)})
	if err == nil {
		own, cancel := context.WithCancelCause(context.WithoutCancel(ctx)) // as in Run, with no deadline
		defer cancel(errEnded)
		defer context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })()
		if err = p.call(own, name, client); err == nil {
			err = client.Close()
		} else {
			client.link.drop()
		}
	}
	if errors.Is(err, ErrOver) || errors.Is(err, ErrStopped) {
		return nil
	}
	return err
}
