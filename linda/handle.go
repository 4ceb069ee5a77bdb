package linda

import "context"

// An exchanger makes one request and waits for its answer, in this process or over a socket.
type exchanger interface {
	exchange(ctx context.Context, kind Kind, t Tuple) answer
}

// A handle is the [Space] of an exchanger.
type handle struct{ exchanger }

func (h handle) request(ctx context.Context, kind Kind, t Tuple) (Tuple, bool, error) {
	if err := checkTuple(kind, t); err != nil {
		return nil, false, err
	}
	if ctx.Err() != nil {
		return nil, false, context.Cause(ctx)
	}
	a := h.exchange(ctx, kind, t)
	switch {
	case a.kind != Cancel:
		return a.tuple, a.kind == Got, a.err
	case ctx.Err() != nil:
		return nil, false, context.Cause(ctx)
	case hasDeadline(ctx): // a replay cancels when the history says, which may be before ctx does
		<-ctx.Done()
		return nil, false, context.Cause(ctx)
	}
	return nil, false, context.Canceled
}

func (h handle) Out(ctx context.Context, tuple ...Field) error {
	_, _, err := h.request(ctx, Out, tuple)
	return err
}

func (h handle) In(ctx context.Context, template ...Field) (Tuple, error) {
	t, _, err := h.request(ctx, In, template)
	return t, err
}

func (h handle) Read(ctx context.Context, template ...Field) (Tuple, error) {
	t, _, err := h.request(ctx, Read, template)
	return t, err
}

func (h handle) Inp(ctx context.Context, template ...Field) (Tuple, bool, error) {
	return h.request(ctx, Inp, template)
}

func (h handle) Readp(ctx context.Context, template ...Field) (Tuple, bool, error) {
	return h.request(ctx, Readp, template)
}

func (h handle) Eval(ctx context.Context, process string) error {
	_, _, err := h.request(ctx, Eval, Tuple{Str(process)})
	return err
}

func hasDeadline(ctx context.Context) bool {
	_, ok := ctx.Deadline()
	return ok
}

// takeTurn fills the one place in turn, unless ctx is done first.
func takeTurn(ctx context.Context, turn chan<- struct{}) bool {
	select {
	case turn <- struct{}{}: // far cheaper than the choice below
		return true
	default:
	}
	select {
	case turn <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}
