package swarm

// Showing each state of a run to the formula: the labels of its steps, and its probes.

import (
	"context"
	"slices"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

type watcher struct {
	tracker *mucalc.Tracker
	// The labels are tau, the probes, and then the visible actions as they are met. The tracker has had the first few.
	labels  map[term.Action]lts.Label
	texts   []string
	actions []lts.Action
	taught  int
	// judge is nil unless the formula speaks of states.
	judge *ground.Judge

	enabled   []lts.Label
	standings []ground.Standing
	holding   []int32
}

func newWatcher(ctx context.Context, store *term.Store, f *mucalc.Formula) watcher {
	w := watcher{tracker: mucalc.NewTracker(f), labels: map[term.Action]lts.Label{}}
	w.addLabel(lts.Action{})
	if o, observes := f.Observer().(*ground.Observation); observes {
		w.judge = o.NewJudge(ctx, store.Heap())
		for _, probe := range o.Probes() {
			w.addLabel(probe)
		}
	}
	return w
}

func (w *watcher) addLabel(a lts.Action) lts.Label {
	w.actions, w.texts = append(w.actions, a), append(w.texts, a.String())
	return lts.Label(len(w.texts) - 1)
}

// label gives the label of a visible action.
func (w *walker) label(a term.Action) lts.Label {
	label, isKnown := w.labels[a]
	if !isKnown {
		label = w.addLabel(a.Structure(w.store.Heap()))
		w.labels[a] = label
		w.work += labelWork + len(w.texts[label])
		w.held += labelBytes + 16*len(w.texts[label])
	}
	return label
}

func (w *walker) findStanding(l *local) (err error) {
	if w.judge == nil {
		return nil
	}
	var calls []ground.Call
	w.store.EachCall(l.term, func(sight int, args []value.Value) {
		calls = append(calls, ground.Call{Sight: sight, Args: args})
	})
	w.work += localWork
	w.held += 2 * entryBytes * len(calls)
	l.standing, err = w.judge.Standing(calls)
	return err
}

// look reports whether the run settles the formula. Each step must come after a look.
func (w *walker) look() (settled bool, err error) {
	if err := w.listen(); err != nil {
		return false, err
	}
	if w.taught < len(w.texts) {
		actions := w.actions
		w.tracker.Learn(lts.NewAlphabet(slices.Clip(w.texts), func(label lts.Label) lts.Action { return actions[label] }))
		w.taught = len(w.texts)
	}
	w.enabled = w.enabled[:0]
	hasTau := false
	for i := range w.slots {
		alone := w.slots[i].alone
		for j := range alone {
			if label := alone[j].label; label != lts.Tau {
				w.enabled = append(w.enabled, label)
			} else {
				hasTau = true
			}
		}
	}
	if !hasTau {
		if hasTau, err = w.hasHandshake(); err != nil {
			return false, err
		}
	}
	if hasTau {
		w.enabled = append(w.enabled, lts.Tau)
	}
	if err := w.addProbes(); err != nil {
		return false, err
	}
	return w.tracker.Settles(w.marks, w.enabled), w.store.Spend(1 + (len(w.slots)+len(w.enabled))/4)
}

func (w *walker) hasHandshake() (bool, error) {
	for i := range w.slots {
		outputs := w.slots[i].outputs
		for j := range outputs {
			for _, l := range w.findPartners(i, &outputs[j]) {
				if accepted, err := w.accepts(delivery{l.input, outputs[j].message}); accepted || err != nil {
					return accepted, err
				}
			}
		}
	}
	return false, nil
}

func (w *walker) addProbes() (err error) {
	if w.judge == nil {
		return nil
	}
	w.standings = w.standings[:0]
	for _, s := range w.slots {
		w.standings = append(w.standings, s.standing)
	}
	w.work += stepWork + len(w.slots)
	w.holding, err = w.judge.Holding(w.holding[:0], w.standings)
	for _, probe := range w.holding {
		w.enabled = append(w.enabled, lts.Label(1+probe))
	}
	return err
}
