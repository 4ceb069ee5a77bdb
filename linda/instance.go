package linda

import (
	"context"
	"errors"
	"sync/atomic"
)

var errEnded = errors.New("this instance has ended")

// An answer completes a step. Its kind is Got, None or Cancel, or 0 for a step that needs no more than to be done.
type answer struct {
	kind  Kind
	tuple Tuple
	err   error
}

// An instance is tuple space's side of one run of a process.
type instance struct {
	run    *run
	id     Instance
	cancel context.CancelCauseFunc
	// stored is the weight of the tuples that it put and no one has taken.
	stored atomic.Int64

	turn     chan struct{} // held from a request to its answer
	follower Follower
	answers  chan answer

	// The run's lock guards the rest.
	gone      error // why it can make no more requests
	owed      bool  // an answer is to come on answers
	waitsOn   Event
	timed     bool
	abandoned <-chan struct{}
	held      *step // in a replay, the step whose line is not next yet
}

func (i *instance) reply(a answer) {
	if i.owed {
		i.owed = false
		i.answers <- a
	}
}

// ask checks a step and hands it to the space. A caller whose answer is not ready takes it from i.answers and notes it.
func (i *instance) ask(s step) (a answer, ready bool) {
	s.Instance = i.id
	if i.follower != nil {
		if broken := i.follower.Observe(s.Event); len(broken) > 0 {
			s.broken = broken
		}
	}
	if a, ready = i.run.submit(i, &s); ready {
		i.note(a)
	}
	return a, ready
}

func (i *instance) note(a answer) {
	if i.follower != nil && a.kind != 0 {
		i.follower.Observe(Event{Instance: i.id, Kind: a.kind, Tuple: a.tuple})
	}
}

// exchange makes one request and waits for its answer.
func (i *instance) exchange(ctx context.Context, kind Kind, t Tuple) answer {
	if !takeTurn(ctx, i.turn) {
		return answer{err: context.Cause(ctx)}
	}
	defer func() { <-i.turn }()
	s := step{Event: Event{Kind: kind, Tuple: t}}
	if kind.waits() {
		s.timed, s.abandoned = hasDeadline(ctx), ctx.Done()
	}
	a, ready := i.ask(s)
	if ready {
		return a
	}
	select {
	case a = <-i.answers:
	case <-ctx.Done():
		i.run.withdraw(i)
		a = <-i.answers // the tuple, if it came first
	}
	i.note(a)
	return a
}

// exit records the end of the instance or, with a cause, its crash.
func (i *instance) exit(cause error) {
	// A goroutine that the process left behind may still wait.
	i.cancel(errEnded)
	if !i.seizeTurn() {
		return
	}
	defer func() { <-i.turn }()
	s := step{Event: Event{Kind: End}}
	if cause != nil {
		s.Kind, s.cause = Crash, cause
	}
	if _, ready := i.ask(s); !ready {
		<-i.answers
	}
}

// seizeTurn takes the turn from a request that waits. It fails if the run is over first.
func (i *instance) seizeTurn() bool {
	i.run.withdraw(i)
	return takeTurn(i.run.ctx, i.turn)
}
