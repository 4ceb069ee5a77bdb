package network

// A probe is a loop on a state that only says that one of a claim's predicates holds there. A judge decides
// the predicates from the standing of each component: a number for the observed calls that it is in.
// Each worker has a judge for each observation, and remembers the standing of each local state.

import (
	"context"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// A judge starts afresh when it has this many standings. Those of whole states are seldom needed again.
const mostStandings, mostWholeStandings = 1 << 18, 1 << 14

// An observer is an observation in a network.
type observer struct {
	*ground.Observation
	// first is the label of its first probe.
	first lts.Label
	// own holds, by sight of the store, the observation's own sight of that agent, or -1.
	own []int
}

// A prober is one worker's means of deciding one observation.
type prober struct {
	*observer
	judge *ground.Judge
	// known holds, by the id of a slot and a local state, one more than the standing, or 0.
	known [][]ground.Standing
	// highest is the highest standing that the judge has given.
	highest ground.Standing
}

// probing is the scratch space of a worker's probers.
type probing struct {
	probers   []prober
	calls     []ground.Call
	args      []value.Value
	standings []ground.Standing
	holding   []int32
	probes    []explore.Probe
}

// Observe has states get the probes of o too. The store's sights must cover those of o, and no state may have been expanded.
func (n *Network) Observe(o *ground.Observation) {
	added := &observer{Observation: o, first: lts.Label(len(n.labels.texts))}
	for _, sight := range n.store.Sights() {
		added.own = append(added.own, slices.IndexFunc(o.Sights, func(own program.Sight) bool { return own.Agent == sight.Agent }))
	}
	n.observers = append(n.observers, added)
	for _, probe := range o.Probes() {
		n.labels.probes = append(n.labels.probes, probe)
		n.labels.actions, n.labels.texts = append(n.labels.actions, term.Action{}), append(n.labels.texts, probe.String())
	}
}

// Probes gives their number. They have the labels from 1 on, in the order of their observations.
func (n *Network) Probes() int { return len(n.labels.probes) }

// Explain names the parts of its predicate, and the values, that give a state a probe.
func (n *Network) Explain(ctx context.Context, key explore.Key, probe lts.Label) ([]mucalc.Note, error) {
	n.hire(ctx, 1)
	w := n.workers[0]
	w.makeRoom()
	p := &w.probers[slices.IndexFunc(n.observers, func(o *observer) bool { return probe < o.first+lts.Label(o.ProbeCount()) })]
	if err := w.findStandings(p, &key, w.unpack(&key)); err != nil {
		return nil, err
	}
	return p.judge.Explain(int(probe-p.first), w.standings), nil
}

// readyJudges gives the worker its judges, set to work within the bounds of ctx.
func (w *worker) readyJudges(ctx context.Context) {
	for i, o := range w.observers {
		if i == len(w.probers) {
			w.probers = append(w.probers, prober{observer: o, judge: o.NewJudge(ctx, w.store.Heap())})
		}
		w.probers[i].judge.Within(ctx)
	}
}

// addProbes takes a job that has all its transitions. It gives false if a bound stops it.
func (w *worker) addProbes(j *job) bool {
	if w.observers == nil {
		return true
	}
	w.makeRoom()
	w.probes = w.probes[:0]
	var key explore.Key
	for row := range j.Ends {
		j.States.Load(row, &key)
		before := len(w.probes)
		err := w.findProbes(row, &key)
		if limit.Reached(err) {
			j.bound = err
			return false
		}
		if err != nil {
			j.Fault, w.probes = withTrace(err), w.probes[:before]
			j.Truncate(row)
			break
		}
	}
	j.AddProbes(w.probes)
	return true
}

func (w *worker) findProbes(row int, key *explore.Key) (err error) {
	f := w.unpack(key)
	for i := range w.probers {
		p := &w.probers[i]
		if err := w.findStandings(p, key, f); err != nil {
			return err
		}
		if w.holding, err = p.judge.Holding(w.holding[:0], w.standings); err != nil {
			return err
		}
		for _, probe := range w.holding {
			w.probes = append(w.probes, explore.Probe{Row: row, Label: p.first + lts.Label(probe)})
		}
	}
	return nil
}

// unpack gives the frame of a state, or nil, and leaves its local states with the worker.
func (w *worker) unpack(key *explore.Key) *frame {
	if isWhole(key) {
		return nil
	}
	words := key[:]
	if isTree(key) {
		words, w.opened = w.openTree(key), nil
	}
	f := w.frames[frameNumber(words[0])]
	f.hear(words, w.locals[1:], w.signs)
	return f
}

// findStandings takes a state that has been unpacked.
func (w *worker) findStandings(p *prober, key *explore.Key, f *frame) error {
	if p.highest > mostStandings || p.known == nil && p.highest > mostWholeStandings {
		p.judge.Forget()
		p.known, p.highest = nil, 0
	}
	w.standings = w.standings[:0]
	if f == nil {
		for _, component := range w.store.Components(wholeTerm(key)) {
			standing, err := w.standingOf(p, component)
			if err != nil {
				return err
			}
			w.standings = append(w.standings, standing)
		}
		return nil
	}
	if missing := int(w.slotCount) + 1 - len(p.known); missing > 0 {
		p.known = append(p.known, make([][]ground.Standing, missing)...)
	}
	known := p.known[f.slots[0].id:][:len(f.slots)]
	for slot, local := range w.locals[1:][:len(known)] {
		if int(local) >= len(known[slot]) || known[slot][local] == 0 {
			standing, err := w.standingOf(p, f.slots[slot].terms[local])
			if err != nil {
				return err
			}
			known[slot] = append(known[slot], make([]ground.Standing, max(0, int(local)+1-len(known[slot])))...)
			known[slot][local] = standing + 1
		}
		w.standings = append(w.standings, known[slot][local]-1)
	}
	return nil
}

// standingOf shows a judge only the calls and the arguments that it reads, so that it can tell as few states apart as it must.
func (w *worker) standingOf(p *prober, component term.Term) (ground.Standing, error) {
	w.calls, w.args = w.calls[:0], w.args[:0]
	w.store.EachCall(component, func(sight int, args []value.Value) {
		own, start := p.own[sight], len(w.args)
		if own < 0 {
			return
		}
		w.args = append(w.args, args...)
		for i, isRead := range p.Sights[own].Reads {
			if !isRead {
				w.args[start+i] = 0
			}
		}
		w.calls = append(w.calls, ground.Call{Sight: own, Args: w.args[start:]})
	})
	standing, err := p.judge.Standing(w.calls)
	p.highest = max(p.highest, standing)
	return standing, err
}
