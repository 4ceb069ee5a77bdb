package term

import "ccscheck/internal/lang/program"

// estimateBudget bounds the syntax that one estimate looks at.
const estimateBudget = 400

// Estimate guesses, from syntax alone, how many states a component has. It
// counts points of control, and doubles them if data is received.
func Estimate(t *Term) int {
	e := estimator{seen: map[int]bool{}, budget: estimateBudget}
	for t.Kind == Filtered {
		t = t.Parts[0]
	}
	if t.Kind == Stored {
		return t.stored.system.States()
	}
	if t.call != nil {
		e.body(t.call.written.Agent.Body)
	} else {
		e.seen[-1] = true
		e.term(t)
	}
	if e.receives {
		return 2 * len(e.seen)
	}
	return len(e.seen)
}

type estimator struct {
	seen     map[int]bool // shapes
	receives bool
	budget   int
}

func (e *estimator) term(t *Term) {
	if t.Kind == Prefix {
		e.proc(t.prefix.written)
	}
	for _, part := range t.Parts {
		if e.budget--; e.budget < 0 {
			return
		}
		e.term(part)
	}
}

func (e *estimator) body(b *program.Body) {
	switch b.Proc.(type) {
	case *program.Call, program.Nil:
	default:
		if e.seen[b.Shape] {
			return
		}
		e.seen[b.Shape] = true
	}
	e.proc(b.Proc)
}

func (e *estimator) proc(proc program.Proc) {
	if e.budget--; e.budget < 0 {
		return
	}
	switch p := proc.(type) {
	case *program.Prefix:
		e.receives = e.receives || len(p.Variables) > 0
		e.body(p.Next)
	case *program.Call:
		e.body(p.Agent.Body)
	case *program.If:
		e.proc(p.Then)
		e.proc(p.Else)
	case *program.Compose:
		for _, part := range p.Parts[:min(len(p.Parts), estimateBudget)] {
			e.proc(part)
		}
	case *program.Over:
		e.proc(p.Body)
	case *program.Filtered:
		e.proc(p.Body)
	}
}
