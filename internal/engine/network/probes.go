package network

// A probe is a loop on a state that only says that one of a claim's predicates holds there. A judge decides
// the predicates from the standing of each component: a number for the observed calls that it is in.
// Each worker has a judge, and remembers the standing of each local state.

import (
	"context"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// mostStandings is how many a judge gives before it starts afresh.
const mostStandings = 1 << 18

type prober struct {
	judge *ground.Judge
	// known holds, by the id of a slot and a local state, one more than the standing, or 0.
	known [][]ground.Standing
	given int

	calls     []ground.Call
	standings []ground.Standing
	holding   []int32
	probes    []explore.Probe
}

// Observe has states get the probes of o, whose sights the store must have. It must come before any state is expanded.
func (n *Network) Observe(o *ground.Observation) {
	n.observation, n.labels.probes = o, o.Probes()
	for _, probe := range n.labels.probes {
		n.labels.actions, n.labels.texts = append(n.labels.actions, term.Action{}), append(n.labels.texts, probe.String())
	}
}

// Probes gives their number. Probe k has the label k+1.
func (n *Network) Probes() int { return len(n.labels.probes) }

// Explain names the parts of its predicate, and the values, that give a state a probe.
func (n *Network) Explain(ctx context.Context, key explore.Key, probe lts.Label) ([]mucalc.Note, error) {
	n.hire(ctx, 1)
	w := n.workers[0]
	w.makeRoom()
	if err := w.findStandings(&key); err != nil {
		return nil, err
	}
	return w.prober.judge.Explain(int(probe)-1, w.prober.standings), nil
}

// readyJudge gives the worker a judge that works within the bounds of ctx, if it needs one.
func (w *worker) readyJudge(ctx context.Context) {
	if w.observation == nil {
		return
	}
	if w.prober.judge == nil {
		w.prober.judge = w.observation.NewJudge(ctx, w.store.Heap())
	}
	w.prober.judge.Within(ctx)
}

// addProbes takes a job that has all its transitions. It gives false if a bound stops it.
func (w *worker) addProbes(j *job) bool {
	if w.observation == nil {
		return true
	}
	w.makeRoom()
	p := &w.prober
	p.probes = p.probes[:0]
	var key explore.Key
	for row := range j.Ends {
		j.States.Load(row, &key)
		err := w.findStandings(&key)
		if err == nil {
			p.holding, err = p.judge.Holding(p.holding[:0], p.standings)
		}
		if limit.Reached(err) {
			j.bound = err
			return false
		}
		if err != nil {
			j.Fault = withTrace(err)
			j.Truncate(row)
			break
		}
		for _, probe := range p.holding {
			p.probes = append(p.probes, explore.Probe{Row: row, Label: lts.Label(probe) + 1})
		}
	}
	j.AddProbes(p.probes)
	return true
}

func (w *worker) findStandings(key *explore.Key) error {
	p := &w.prober
	if p.given > mostStandings {
		p.judge.Forget()
		p.known, p.given = nil, 0
	}
	p.standings = p.standings[:0]
	if isWhole(key) {
		for _, component := range w.store.Components(wholeTerm(key)) {
			standing, err := w.standingOf(component)
			if err != nil {
				return err
			}
			p.standings = append(p.standings, standing)
		}
		return nil
	}
	words := key[:]
	if isTree(key) {
		words, w.opened = w.openTree(key), nil
	}
	f := w.frames[frameNumber(words[0])]
	locals := w.locals[1:][:len(f.slots)]
	f.hear(words, locals, w.signs)
	p.known = append(p.known, make([][]ground.Standing, int(w.slotCount)+1-len(p.known))...)
	known := p.known[f.slots[0].id:][:len(locals)]
	for slot, local := range locals {
		if int(local) >= len(known[slot]) || known[slot][local] == 0 {
			standing, err := w.standingOf(f.slots[slot].terms[local])
			if err != nil {
				return err
			}
			known[slot] = append(known[slot], make([]ground.Standing, max(0, int(local)+1-len(known[slot])))...)
			known[slot][local] = standing + 1
		}
		p.standings = append(p.standings, known[slot][local]-1)
	}
	return nil
}

func (w *worker) standingOf(component term.Term) (ground.Standing, error) {
	p := &w.prober
	p.calls = p.calls[:0]
	w.store.EachCall(component, func(sight int, args []value.Value) { p.calls = append(p.calls, ground.Call{Sight: sight, Args: args}) })
	p.given++
	return p.judge.Standing(p.calls)
}
