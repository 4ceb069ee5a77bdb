package network

// A path of representatives is not a run, since each step ends by permuting. To find a run behind it, the permutations
// are multiplied up, and each step is looked for among the moves of the real state, by the plain rules.
//
// The first state is symmetric, so the product may start as any permutation. It starts so that it ends as the identity.
// The last state then has the values of its representative, and so does whatever is said about that.

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/symmetry"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// A Hop is a transition between representatives.
type Hop struct {
	Label lts.Label
	To    explore.Key
}

// A Stride is a step of a run, as a detail if its store has owners, and else as an action.
type Stride struct {
	term.Detail
	To term.Term
}

// A cue is a hop before its permutation.
type cue struct {
	Stride
	undo symmetry.Permutation
}

var errNoRun = errors.New("network: no run was found behind a path of representatives")

// mostUnrolled bounds the steps that a loop is unrolled to.
const mostUnrolled = 20_000

// Unmerge gives a run of a state in another store, which is the first of n, for a path that has no probes. If the last
// hops are a loop, it goes round until the run has come back to a state, and gives the length of that loop.
func (n *Network) Unmerge(ctx context.Context, path []Hop, loop int, store *term.Store, start term.Term) (run []Stride, realLoop int, err error) {
	n.hire(ctx, 1)
	from, cues := n.initial, make([]cue, len(path))
	for i, hop := range path {
		detail, isDetail := term.Detail{Action: n.labels.actions[hop.Label]}, n.store.HasOwners()
		if isDetail {
			detail = n.labels.details[hop.Label]
		}
		if cues[i], err = n.cueOf(from, hop.To, func(d term.Detail) bool { return d == detail }); err != nil {
			return nil, 0, err
		}
		from = hop.To
	}
	r := n.newReplay(cues[:len(cues)-loop], store, start)
	if err := r.follow(cues[:len(cues)-loop]); err != nil || loop == 0 {
		return r.run, 0, err
	}
	for began := map[term.Term]int{}; len(r.run) < len(path)+mostUnrolled; {
		if first, again := began[store.Canonical(r.at)]; again {
			return r.run, len(r.run) - first, nil
		}
		began[store.Canonical(r.at)] = len(r.run)
		if err := r.follow(cues[len(cues)-loop:]); err != nil {
			return nil, 0, err
		}
	}
	return nil, 0, errNoRun
}

func detailOf(store *term.Store, t term.Taking) term.Detail {
	if store.HasOwners() {
		return store.DetailOf(t.Move, t.Message)
	}
	if t.Move.Direction == program.Silent {
		return term.Detail{}
	}
	return term.Detail{Action: t.Action()}
}

// strideWhere gives the first step of a state that passes two tests. One that has a fault passes none.
func strideWhere(store *term.Store, from term.Term, fits func(term.Detail) bool, arrives func(term.Term) (bool, error)) (Stride, error) {
	takings, err := store.Takings(from)
	if err != nil {
		return Stride{}, err
	}
	for _, taking := range takings {
		s := Stride{Detail: detailOf(store, taking)}
		if !fits(s.Detail) {
			continue
		}
		found := false
		if s.To, err = store.Target(taking.Move, taking.Message); err == nil {
			found, err = arrives(s.To)
		}
		if limit.Reached(err) || found && err == nil {
			return s, err
		}
	}
	return Stride{}, errNoRun
}

func (n *Network) cueOf(from, to explore.Key, fits func(term.Detail) bool) (c cue, err error) {
	c.Stride, err = strideWhere(n.store, n.Term(from), fits, func(t term.Term) (bool, error) {
		if from == to && n.Key(t) == to {
			c.undo = n.merging.Group.Identity()
			return true, nil
		}
		key, permutation, err := n.representative(t)
		c.undo = permutation.Inverse()
		return key == to, err
	})
	return c, err
}

// A replay is a run so far.
type replay struct {
	*Network
	real *term.Store
	at   term.Term
	run  []Stride
	// names takes the values of the present representative to those of the run.
	names    symmetry.Permutation
	portrait term.Portrait
}

// newReplay starts one whose names are the identity after some cues.
func (n *Network) newReplay(cues []cue, store *term.Store, start term.Term) *replay {
	all := n.merging.Group.Identity()
	for _, c := range cues {
		all = c.undo.Then(all)
	}
	return &replay{Network: n, real: store, at: start, names: all.Inverse()}
}

func (r *replay) follow(cues []cue) error {
	for _, c := range cues {
		rename := r.merging.Group.OnValues(r.names)
		renamed := func(v value.Value) uint64 { return uint64(rename(v)) }
		itself := func(v value.Value) uint64 { return uint64(v) }
		if err := r.store.Portray(c.To, renamed, &r.portrait); err != nil {
			return err
		}
		step, target := hashDetail(r.store, c.Detail, renamed), r.portrait.Hash
		fits := func(d term.Detail) bool { return d.Handshake == c.Handshake && hashDetail(r.real, d, itself) == step }
		s, err := strideWhere(r.real, r.at, fits, func(t term.Term) (bool, error) {
			err := r.real.Portray(t, itself, &r.portrait)
			return r.portrait.Hash == target, err
		})
		if err != nil {
			return err
		}
		r.at, r.run, r.names = s.To, append(r.run, s), c.undo.Then(r.names)
	}
	return nil
}

func hashDetail(store *term.Store, d term.Detail, colour term.Colouring) [2]uint64 {
	return [2]uint64{store.HashAction(d.Action, colour), store.HashAction(d.Behind, colour)}
}

// placeUnmerged is [Network.Place] for a path of representatives. The fault's trace becomes that of a run, or is dropped.
func (n *Network) placeUnmerged(ctx context.Context, path []explore.Key, fault *diag.Error) {
	n.hire(ctx, 1)
	trace := slices.Clone(fault.Trace)
	fault.Trace = nil
	from, cues := n.initial, make([]cue, len(path))
	for i, to := range path {
		var err error
		if cues[i], err = n.cueOf(from, to, func(d term.Detail) bool { return n.store.Label(d.Action) == trace[i] }); err != nil {
			return
		}
		from = to
	}
	r := n.newReplay(cues, n.store, n.start)
	if r.follow(cues) != nil {
		return
	}
	for i, s := range r.run {
		trace[i] = n.store.Label(s.Action)
	}
	fault.Trace = trace
	if own := n.store.FaultOf(r.at, fault.Message); own != nil {
		fault.Place, fault.Related = own.Place, own.Related
	}
}

// Labelled reports whether a label of n is that of a step of its own store.
func (n *Network) Labelled(label lts.Label, s Stride) bool {
	if detail, has := n.labels.ofDetail[s.Detail]; n.store.HasOwners() {
		return has && detail == label
	}
	return label == n.labels.find(s.Action)
}
