package term

import "ccscheck/internal/lang/program"

// estimateBudget bounds the syntax that one estimate looks at.
const estimateBudget = 400

// Estimate guesses, from syntax alone, how many states a component has. It
// counts points of control, and doubles them if data is received.
func (s *Store) Estimate(t Term) int {
	_, t = s.Unfilter(t)
	_, t = s.bare(t)
	if s.Kind(t) == Stored {
		return s.systems[s.number(t)].system.States()
	}
	if s.Kind(t) != Sequential {
		return 1
	}
	e := estimator{seen: map[int]bool{}, budget: estimateBudget}
	if point := s.points[s.number(t)]; point.Agent != nil {
		e.body(point.Agent.Body)
	} else {
		e.seen[-1] = true
		e.proc(point.Proc)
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
