package verify

// What is explored for one claim is kept for later claims about the same agent, and no longer.

import (
	"context"
	"errors"
	"maps"
	"runtime/debug"
	"slices"

	"ccscheck/ccs"
	"ccscheck/lts"
)

// turn decides a claim, and then frees what no later claim needs.
func (r *runner) turn(ctx context.Context, i int) Outcome {
	var o Outcome
	if early, isDecided := r.early[i]; isDecided {
		r.adopt(&o, early)
		delete(r.early, i)
	} else {
		o = r.bounded(ctx, i)
	}
	if errors.Is(o.Stop, lts.ErrMaxMemory) && r.keepsMoreThanNeeded(i) {
		r.closeAll()
		debug.FreeOSMemory()
		first := o
		o = r.bounded(ctx, i)
		o.Time += first.Time
		o.Warnings = append(first.Warnings, o.Warnings...)
	}
	o.Time += r.moved[i]
	delete(r.formulas, i)
	for _, agent := range r.claims[i].agents() {
		if about := r.about[agent]; about[len(about)-1] == i {
			r.close(agent)
		}
	}
	// The collector would wait until the next claim had taken as much again.
	const worthCollecting = 50_000 // states
	if i+1 < len(r.claims) && len(r.spaces)+len(r.scans) == 0 && o.Size().States > worthCollecting {
		debug.FreeOSMemory()
	}
	return o
}

// keepsMoreThanNeeded reports whether something is held for the sake of other claims than this one.
func (r *runner) keepsMoreThanNeeded(i int) bool {
	own := r.claims[i].agents()
	for agent := range r.spaces {
		if !slices.Contains(own, agent) {
			return true
		}
	}
	for _, s := range r.scans {
		if !slices.Contains(s.claims, i) {
			return true
		}
	}
	return false
}

func (r *runner) closeClaim(i int) {
	for _, agent := range r.claims[i].agents() {
		r.close(agent)
	}
}

func (r *runner) close(agent *ccs.Agent) {
	if space := r.spaces[agent]; space != nil {
		space.Close()
	}
	if s := r.scans[agent]; s != nil {
		s.Close()
	}
	delete(r.spaces, agent)
	delete(r.scans, agent)
}

func (r *runner) closeAll() {
	for _, agent := range slices.AppendSeq(slices.Collect(maps.Keys(r.spaces)), maps.Keys(r.scans)) {
		r.close(agent)
	}
}
