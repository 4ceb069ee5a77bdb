package syntax

// The checks that follow a view's paths. They take both branches of every condition.
//
// The variables bound on entry to a process are the intersection of those bound at the jumps to it:
// a greatest fixpoint, found with a work list. A process is visited again only when its set shrinks.

import (
	"context"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/graph"
)

// A flow carries the set of bound variables through bodies.
type flow struct {
	entry  []*bitset.BitSet // by process; nil for one that no path has reached
	queue  []*Process
	queued []bool
	work   int
	// unbound, if it is set, takes each use of a variable that may not be bound.
	unbound func(*Expr)
}

func (c *checker) findUnbound() error {
	processes := c.view.Processes
	f := &flow{entry: make([]*bitset.BitSet, len(processes)), queued: make([]bool, len(processes))}
	f.reach(c.view.Start, bitset.New(uint(len(c.view.Vars))))
	for ; len(f.queue) > 0; f.queue = f.queue[1:] {
		process := f.queue[0]
		f.queued[process.Index], f.work = false, 0
		f.body(process.Body, f.entry[process.Index])
		if err := c.poll.Spend(f.work); err != nil {
			return err
		}
	}
	reported := map[*Var]bool{}
	f.unbound = func(e *Expr) {
		if !reported[e.Var] {
			reported[e.Var] = true
			c.errorf(e.Pos, "%s is unbound on some path to here; ?%[1]s binds it in an in or a read, or for the then branch of an inp or a readp", e.Name)
		}
	}
	for i, process := range processes {
		if f.entry[i] != nil {
			f.body(process.Body, f.entry[i])
		}
	}
	return nil
}

func (f *flow) reach(process *Process, bound *bitset.BitSet) {
	switch entry := f.entry[process.Index]; {
	case entry == nil:
		f.entry[process.Index] = bound
	case bound.IsSuperSet(entry):
		return
	default:
		f.entry[process.Index] = entry.Intersection(bound)
	}
	if !f.queued[process.Index] {
		f.queued[process.Index], f.queue = true, append(f.queue, process)
	}
}

// body follows a body. No set is changed once it is made.
func (f *flow) body(body *Body, bound *bitset.BitSet) {
	f.work++
	bound = f.steps(body.Steps, bound)
	switch tail := body.Tail.(type) {
	case *Jump:
		f.reach(tail.Target, bound)
	case *Choice:
		for _, alternative := range tail.Alternatives {
			f.body(alternative, bound)
		}
	case *If:
		if tail.Test != nil {
			f.body(tail.Then, f.primitive(tail.Test, true, bound))
		} else {
			f.uses(tail.Cond.Walk, bound)
			f.body(tail.Then, bound)
		}
		f.body(tail.Else, bound)
	}
}

func (f *flow) steps(steps []Step, bound *bitset.BitSet) *bitset.BitSet {
	for _, step := range steps {
		switch step := step.(type) {
		case *Primitive:
			bound = f.primitive(step, false, bound)
		case *Random: // no primitive uses a sibling's binding, so any order will do
			for _, p := range step.Primitives {
				bound = f.primitive(p, false, bound)
			}
		case *Rep: // later rounds have more bound than the first
			if after := f.steps(step.Steps, bound); step.Min > 0 {
				bound = after
			}
		}
	}
	return bound
}

func (f *flow) primitive(p *Primitive, test bool, bound *bitset.BitSet) *bitset.BitSet {
	f.work++
	f.uses(p.Walk, bound)
	for v := range p.Binds(test) {
		if !bound.Test(uint(v.Index)) {
			bound = bound.Clone().Set(uint(v.Index))
		}
	}
	return bound
}

func (f *flow) uses(walk func(func(*Expr)), bound *bitset.BitSet) {
	if f.unbound != nil {
		walk(func(e *Expr) {
			if e.Op == Variable && !bound.Test(uint(e.Var.Index)) {
				f.unbound(e)
			}
		})
	}
}

// findCycles adds a warning to file for each group of processes that reach one another by jumps alone.
func findCycles(ctx context.Context, view *View, file *File) error {
	var jumps []*Jump
	g := graph.Graph{First: []uint32{0}}
	for _, process := range view.Processes {
		jumps = firstJumps(jumps, process.Body)
		g.First = append(g.First, uint32(len(jumps)))
	}
	if len(jumps) == 0 {
		return nil
	}
	for _, jump := range jumps {
		g.Targets = append(g.Targets, uint32(jump.Target.Index))
	}
	component, count, err := g.Components(ctx)
	if err != nil {
		return err
	}
	warned := make([]bool, count)
	for i, process := range view.Processes {
		own := jumps[g.First[i]:g.First[i+1]]
		at := slices.IndexFunc(own, func(jump *Jump) bool { return component[jump.Target.Index] == component[i] })
		if at >= 0 && !warned[component[i]] && len(file.Warnings) < maxFaults {
			warned[component[i]] = true
			file.Warnings = append(file.Warnings, diag.Errorf(own[at].Pos,
				"a cycle of jumps leads back to %s with no request; the cycle allows nothing, and the instance cannot end in it", process.Name))
		}
	}
	return nil
}

// firstJumps appends the jumps of a body that have no step before them.
func firstJumps(jumps []*Jump, body *Body) []*Jump {
	if len(body.Steps) > 0 {
		return jumps
	}
	switch tail := body.Tail.(type) {
	case *Jump:
		jumps = append(jumps, tail)
	case *Choice:
		for _, alternative := range tail.Alternatives {
			jumps = firstJumps(jumps, alternative)
		}
	case *If:
		if tail.Test == nil {
			jumps = firstJumps(firstJumps(jumps, tail.Then), tail.Else)
		}
	}
	return jumps
}
