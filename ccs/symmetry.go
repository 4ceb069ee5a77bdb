package ccs

// Agents that keep one state for all that differ only in the order of their processes, or by a permutation of symmetric values.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/network"
	"ccscheck/internal/engine/symmetry"
	"ccscheck/lts"
)

var errTelling = &UnfitError{"its labels carry symmetric values, which a comparison can tell apart"}

// group gives all the permutations that leave the agent as it is.
func (a *Agent) group() *symmetry.Group {
	return symmetry.Whole(a.program.Symmetrics(), a.body.Named())
}

// OneOfEach gives a question that has the answer of q on this agent, and that [Agent.BySymmetry] can make more of.
// Where q asks the same of each symmetric value in turn, and would stop them from being permuted, that asks it of one.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (a *Agent) OneOfEach(ctx context.Context, q Question) (_ Question, err error) {
	switch {
	case q.Formula != nil:
		q.Formula, err = a.group().NarrowFormula(ctx, q.Formula)
	case q.Runs != nil && !q.Runs.Processes.Assumed:
		q.Runs = a.group().NarrowRuns(q.Runs)
	}
	return q, err
}

// BySymmetry gives an agent whose state space has one state for many that are symmetric, and has the same answer to q.
// The error is an [UnfitError] if that cannot be done, or would not help. For a relation, exploring the result
// ends with one too if it meets a label that has a symmetric value.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (a *Agent) BySymmetry(ctx context.Context, q Question) (*Agent, error) {
	whole, reduced := a.group(), *a
	s := &network.Symmetry{Group: whole}
	reduced.symmetry = s
	switch {
	case q.Runs != nil && q.Runs.Processes.Assumed:
		return nil, &UnfitError{"fairness of processes tells them apart"}
	case q.Runs != nil:
		s.Group = whole.ForRuns(ctx, q.Runs)
	case q.Formula != nil:
		s.Group = whole.ForFormula(ctx, q.Formula)
	case q.Relation != "":
		s.Telling = errTelling
	}
	if !s.Group.IsTrivial() && s.Telling == nil {
		return &reduced, nil
	}
	alike, err := reduced.seeksAlike(ctx)
	told := errors.Is(err, errTelling)
	if told {
		s.Group, s.Telling = whole.Trivial(), nil
		alike, err = reduced.seeksAlike(ctx)
	}
	switch {
	case limit.Reached(err):
		return nil, err
	case alike || err != nil || !s.Group.IsTrivial(): // the search will meet that fault too
		return &reduced, nil
	case told:
		return nil, errTelling
	case whole.IsTrivial():
		return nil, &UnfitError{"no two of its processes seem alike, and it has no symmetric values to permute"}
	case q.Formula != nil && q.Formula.Size() == 0:
		return nil, &UnfitError{"the formula has too many instances to show that it treats the symmetric values alike"}
	}
	return nil, &UnfitError{"the claim follows each symmetric value by itself, and so tells them apart"}
}

// seeksAlike explores the first states, and reports whether some processes are alike there. It may also meet a label that tells.
func (a *Agent) seeksAlike(ctx context.Context) (bool, error) {
	n, err := a.compile(ctx)
	if err != nil {
		return false, err
	}
	search := explore.New(n, explore.Options{Workers: 1})
	defer search.Discard()
	// This is not the search whose depth counts.
	paced := limit.WithPacer(ctx, func(s limit.Stride) error { return limit.Report(ctx, limit.Stride{Work: s.Work}) })
	const mostWork = 1 << 21
	for err == nil && !search.Complete() && search.Explored() < smallModel && n.Work() < mostWork {
		if n.HasAlike() && a.symmetry.Group.IsTrivial() {
			break
		}
		err = search.RunTo(paced, search.Explored()+1)
	}
	return n.HasAlike(), err
}

// Merges reports whether the states of s stand for others by symmetry, so that its paths are not runs.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (s *Space) Merges() bool { return s != nil && s.agent.symmetry != nil }

// Renames reports whether the text of a value has a part that s permutes.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (s *Space) Renames(text string) bool { return s.agent.symmetry.Group.Moves(lts.ParseValue(text)) }

// A Replay is a run of a model, in a space of its own where just the states of that run are explored.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Replay struct {
	Agent *Agent
	Space *Space
	LTS   *lts.LTS
	Path  []lts.Edge
	// Loop counts the last edges, which lead back to where they began.
	Loop int
}

// Replay takes a path of a space that [Space.Merges], whose last few edges are a loop, and gives a run that is symmetric to it.
// The loop is repeated until it closes, and probes are left out. Before the loop, the run has the values that the path has there.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (s *Space) Replay(ctx context.Context, path []lts.Edge, loop int) (*Replay, error) {
	if s.network == nil {
		return nil, errClosed
	}
	var hops []network.Hop
	for i, e := range slices.Backward(path) {
		if e.Label == lts.Tau || int(e.Label) > s.network.Probes() {
			hops = append(hops, network.Hop{Label: e.Label, To: s.keyOf(e.To)})
		} else if len(path)-i <= loop {
			path, loop = path[:len(path)-1], loop-1
		}
	}
	slices.Reverse(hops)
	plain := &Agent{body: s.agent.body, program: s.agent.program, voice: s.agent.voice, observed: s.agent.observed, detailed: s.agent.detailed}
	n, err := plain.compile(ctx)
	if err != nil {
		return nil, err
	}
	run, loop, err := s.network.Unmerge(ctx, hops, loop, n.Store(ctx), n.Start())
	if err != nil {
		return nil, err
	}
	keys := []explore.Key{n.Initial()}
	for _, step := range run {
		keys = append(keys, n.Key(step.To))
	}
	r := &Replay{Agent: plain, Loop: loop}
	var faultAt int
	if r.Space, faultAt, err = plain.spaceAlong(ctx, n, keys); err != nil && faultAt > 0 && faultAt == len(run) {
		r.Space, _, err = plain.spaceAlong(ctx, n, keys[:faultAt]) // no search has been past the last state
	}
	if err != nil {
		return nil, err
	}
	r.LTS = r.Space.latest
	return r, r.findPath(run, keys)
}

// findPath takes the steps of the run, and the keys of its states.
func (r *Replay) findPath(run []network.Stride, keys []explore.Key) error {
	at := r.LTS.Initial()
	for i, step := range run {
		if int(at) >= r.LTS.Explored() {
			return errNoPath
		}
		edges := r.LTS.Out(at)
		found := slices.IndexFunc(edges, func(e lts.Edge) bool {
			return r.Space.keyOf(e.To) == keys[i+1] && r.Space.network.Labelled(e.Label, step)
		})
		if found < 0 {
			return errNoPath
		}
		r.Path, at = append(r.Path, edges[found]), edges[found].To
	}
	return nil
}
