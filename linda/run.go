package linda

// This file is tuple space itself. One lock puts all events in one order, which is the history.
// An instance's monitor runs outside the lock, since it needs nothing of the others.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// The errors with which the space ends an instance.
var (
	// ErrStopped answers a request that breaks a view under [Options.Stop], and every later one.
	ErrStopped = errors.New("the monitor stopped this instance")
	// ErrOver answers requests once the run has ended, as when every instance waits.
	ErrOver = errors.New("the run is over")
)

// Options say how a run is checked and recorded. The zero value does neither.
type Options struct {
	// Monitor checks each instance.
	Monitor Monitor
	// Stop ends an instance at a request that breaks a view, and leaves the space untouched.
	// Otherwise the mismatch is reported and the request goes ahead.
	Stop bool
	// History receives the run as JSON Lines, with one Write for each line.
	History io.Writer
	// Replay holds each request until its line of this history is next, and gives it the recorded
	// answer. The history then says which instances start and which are stopped.
	Replay *HistoryReader

	// Observe sees each event, and Report each mismatch, in order. The space waits while they run,
	// so they must not use it.
	Observe func(Event)
	Report  func(Mismatch)
}

type run struct {
	Options
	// launch makes a new instance run. It is called under the lock.
	launch func(context.Context, *instance)
	// endless keeps the run open for instances to join, whatever the present ones do.
	endless bool

	ctx    context.Context // of the instances; done when the run is over
	cancel context.CancelCauseFunc

	mu       sync.Mutex
	bag      bag
	waiters  waiters
	live     map[*instance]bool
	stuck    int // live instances that wait with no deadline
	numbers  map[string]int
	history  *HistoryWriter
	replayer *replayer
	result   Result
	over     bool
	err      error
}

func newRun(ctx context.Context, opts Options) *run {
	r := &run{Options: opts, live: map[*instance]bool{}, numbers: map[string]int{}}
	// Instances do not see the run's deadline, so a request that has one is known to end by itself.
	r.ctx, r.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	if opts.History != nil {
		r.history = NewHistoryWriter(opts.History)
	}
	if opts.Replay != nil {
		r.replayer = &replayer{run: r, named: map[Instance]*instance{}}
	}
	return r
}

// begin starts the first instance, if there is one.
func (r *run) begin(main string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.history != nil {
		if err := r.history.Begin(); err != nil {
			r.finish(historyFailure(err))
			return
		}
	}
	if r.replayer != nil {
		r.replayer.advance()
	} else if main != "" {
		r.spawn(r.nextOf(main))
	}
}

// wait returns when the run is over, and ends it if ctx is done first.
func (r *run) wait(ctx context.Context) (*Result, error) {
	select {
	case <-ctx.Done():
	case <-r.ctx.Done():
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finish(ctx.Err())
	result := r.result
	return &result, r.err
}

// finish ends the run. Nothing after it is recorded.
func (r *run) finish(err error) {
	if r.over {
		return
	}
	r.over, r.err, r.result.Tuples = true, err, r.bag.size
	for i := range r.live {
		i.gone = ErrOver
		i.reply(answer{err: ErrOver})
	}
	r.cancel(ErrOver)
}

// finishIfIdle ends the run when every instance has ended or waits.
func (r *run) finishIfIdle() {
	if r.stuck < len(r.live) || r.endless || r.over || r.replayer != nil {
		return
	}
	for i := range r.live {
		select {
		case <-i.abandoned:
			return
		default:
		}
	}
	r.listWaiting()
	r.finish(nil)
}

func (r *run) listWaiting() {
	for i := range r.live {
		request := i.waitsOn
		request.Tuple = slices.Clone(request.Tuple)
		r.result.Waiting = append(r.result.Waiting, request)
	}
	slices.SortFunc(r.result.Waiting, func(a, b Event) int {
		return cmp.Or(cmp.Compare(a.Instance.Process, b.Instance.Process), cmp.Compare(a.Instance.Number, b.Instance.Number))
	})
}

func historyFailure(err error) error { return fmt.Errorf("cannot write the history: %w", err) }

// record makes e the next event, with the views that it breaks, and gives its line.
func (r *run) record(e Event, broken ...Mismatch) int {
	if r.over {
		return 0
	}
	r.result.Events++
	e.Line = r.result.Events + 1
	if r.history != nil {
		if err := r.history.Write(e); err != nil {
			r.finish(historyFailure(err))
		}
	}
	if r.Observe == nil && broken == nil {
		return e.Line
	}
	e.Tuple = slices.Clone(e.Tuple)
	if r.Observe != nil {
		r.Observe(e)
	}
	for _, m := range broken {
		m.Event = e
		r.result.Mismatches = append(r.result.Mismatches, m)
		if r.Report != nil {
			r.Report(m)
		}
	}
	return e.Line
}

func (r *run) nextOf(process string) Instance {
	r.numbers[process]++
	return Instance{process, r.numbers[process]}
}

// admit starts the life of an instance, and gives a context that ends with it.
func (r *run) admit(id Instance) (context.Context, *instance) {
	i := &instance{run: r, id: id, turn: make(chan struct{}, 1), answers: make(chan answer, 1)}
	var ctx context.Context
	ctx, i.cancel = context.WithCancelCause(r.ctx)
	if r.Monitor != nil {
		i.follower = r.Monitor.Follow(id)
	}
	r.live[i] = true
	r.result.Instances++
	r.record(Event{Instance: id, Kind: Start})
	return ctx, i
}

func (r *run) spawn(id Instance) *instance {
	ctx, i := r.admit(id)
	if !r.over {
		r.launch(ctx, i)
	}
	return i
}

// retire ends the life of an instance. Its later requests get the error why.
func (r *run) retire(i *instance, why error) {
	delete(r.live, i)
	i.gone = why
	i.cancel(why)
	r.finishIfIdle()
}

// A step is what an instance does of its own accord: a request, its end or its crash.
type step struct {
	Event
	broken []Mismatch
	timed  bool // the request has a deadline
	// abandoned is closed once its caller is about to withdraw the request.
	abandoned <-chan struct{}
	cause     error // of a crash
}

// submit takes an instance's step. If the answer is not ready, it comes on i.answers.
func (r *run) submit(i *instance, s *step) (a answer, ready bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case i.gone != nil:
		return answer{err: i.gone}, true
	case r.replayer != nil:
		r.replayer.hold(i, *s)
		return answer{}, false
	}
	s.Refused = r.Stop && s.broken != nil && s.Kind.IsRequest()
	if a, ready = r.perform(i, s); ready {
		if s.Kind == Eval && a.err == nil {
			r.spawn(r.nextOf(s.Tuple[0].text))
		}
		return a, true
	}
	if t, found := r.match(s.Tuple, s.Kind.takes()); found {
		r.record(Event{Instance: i.id, Kind: Got, Tuple: t})
		return answer{kind: Got, tuple: t}, true
	}
	if !s.Kind.waits() {
		r.record(Event{Instance: i.id, Kind: None})
		return answer{kind: None}, true
	}
	if r.over {
		return answer{err: ErrOver}, true
	}
	i.owed, i.waitsOn, i.timed, i.abandoned = true, s.Event, s.timed, s.abandoned
	r.waiters.add(i)
	if !i.timed {
		r.stuck++
	}
	r.finishIfIdle()
	return answer{}, false
}

// perform records a step, and completes it unless it asks for a tuple.
func (r *run) perform(i *instance, s *step) (a answer, done bool) {
	s.Line = r.record(s.Event, s.broken...)
	switch {
	case r.over:
		return answer{err: ErrOver}, true
	case s.Refused:
		r.retire(i, ErrStopped)
		return answer{err: ErrStopped}, true
	case s.Kind == Out:
		r.put(i, s.Tuple)
	case s.Kind == Crash:
		r.result.Crashes = append(r.result.Crashes, Failure{i.id, s.cause})
		fallthrough
	case s.Kind == End:
		r.retire(i, errEnded)
	}
	return answer{}, !s.Kind.asks()
}

// put gives t to the requests that wait for it, and to the bag if none takes it.
func (r *run) put(owner *instance, t Tuple) {
	readers, taker := r.waiters.answeredBy(t)
	for _, i := range readers {
		r.wake(i, answer{kind: Got, tuple: slices.Clone(t)})
	}
	if taker != nil {
		r.wake(taker, answer{kind: Got, tuple: slices.Clone(t)})
		return
	}
	r.bag.add(t, owner)
	owner.stored.Add(t.weight())
}

func (r *run) match(u Tuple, take bool) (Tuple, bool) {
	t, owner := r.bag.match(u, take)
	if owner != nil && take {
		owner.stored.Add(-t.weight())
	}
	return t, owner != nil
}

// wake answers the request that i waits on.
func (r *run) wake(i *instance, a answer) {
	if r.over { // finish has answered it
		return
	}
	r.waiters.remove(i)
	if !i.timed {
		r.stuck--
	}
	i.waitsOn = Event{}
	r.record(Event{Instance: i.id, Kind: a.kind, Tuple: a.tuple})
	i.reply(a)
}

// withdraw cancels i's request if it still waits, and reports whether it did. In a replay the history decides that.
func (r *run) withdraw(i *instance) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	waits := i.owed && r.replayer == nil
	if waits {
		r.wake(i, answer{kind: Cancel})
	}
	return waits
}

// giveBack returns a tuple that i took but never received.
func (r *run) giveBack(i *instance, t Tuple) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i.gone == nil && r.replayer == nil {
		r.record(Event{Instance: i.id, Kind: Return, Tuple: t})
		r.put(i, t)
	}
}
