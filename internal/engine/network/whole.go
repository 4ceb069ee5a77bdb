package network

// The transitions of states that have no frame.

import (
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
)

// wholeRun is how many whole states are expanded together, so that the cache misses of their targets overlap.
const wholeRun = 16

// addWholeStates adds the transitions of the whole state of the first firing, and of some that follow it directly.
// It gives their number. The row of the last stays open.
func (w *worker) addWholeStates(j *job, firings []firing) (int, error) {
	if w.stepper == nil {
		w.stepper = w.store.Stepper(w.labels.find)
	}
	first := int(firings[0].state)
	w.terms = w.terms[:0]
	for i := first; i < min(first+wholeRun, len(j.states)) && j.states[i].frame == nil; i++ {
		w.terms = append(w.terms, wholeTerm(&j.states[i].key))
	}
	err := w.stepper.Step(w.terms)
	if err == nil {
		w.addSteps(j)
		return len(w.terms), nil
	}
	if limit.Reached(err) {
		return 0, err
	}
	for i, t := range w.terms {
		if err := w.stepper.Step(w.terms[i : i+1]); err != nil {
			return 0, w.firstFault(t, err)
		}
		w.addSteps(j)
		j.EndRow()
	}
	return 0, withTrace(err)
}

func (w *worker) addSteps(j *job) {
	x, start, width := w.stepper, len(j.Labels), j.Targets.Width
	for _, end := range x.Ends[:len(x.Ends)-1] {
		j.Ends = append(j.Ends, uint32(start+end))
	}
	j.Labels = slices.Grow(j.Labels, len(x.List))[:start+len(x.List)]
	j.Targets.Words = append(j.Targets.Words, make([]uint64, width*len(x.List))...)
	labels, words := j.Labels[start:], j.Targets.Words[start*width:]
	for i, step := range x.List {
		labels[i], words[i*width] = step.Label, wholeWord(step.To)
	}
	for _, step := range x.Unlabelled {
		j.gaps = append(j.gaps, gap{at: start + step.At, action: step.Action})
	}
	work := 2 * len(x.List)
	slices.Sort(x.Networks)
	for _, at := range x.Networks {
		components := w.store.Count(x.List[at].To)
		work += components
		if w.mayHaveFrame(components) {
			j.gaps = append(j.gaps, gap{at: start + at, target: x.List[at].To})
		}
	}
	j.work += work
	j.Bulk += 8 * work
}

// firstFault takes an error that t has met, and gives the one that comes first among its moves.
func (w *worker) firstFault(t term.Term, err error) error {
	if limit.Reached(err) {
		return err
	}
	if trace, fault := w.store.FirstFault(t); fault != nil {
		return withTrace(fault, trace...)
	}
	return withTrace(err)
}

// addDetailedState adds the transitions of a whole state, where labels are details. Its row stays open.
func (w *worker) addDetailedState(j *job, t term.Term) error {
	if err := w.store.Offers(t, &w.offers); err != nil {
		return w.firstFault(t, err)
	}
	var messages []term.Message
	for at := range w.offers.List {
		var err error
		if messages, err = w.store.AppendMessages(messages[:0], &w.offers, at); err != nil {
			return w.firstFault(t, err)
		}
		for _, message := range messages {
			target, err := w.store.Take(&w.offers, at, message)
			if err != nil {
				return w.firstFault(t, err)
			}
			w.addDetailedStep(j, w.store.Detail(&w.offers, at, message), target)
		}
	}
	return nil
}

func (w *worker) addDetailedStep(j *job, d term.Detail, target term.Term) {
	label, isKnown := w.labels.ofDetail[d]
	if !isKnown {
		j.gaps = append(j.gaps, gap{at: len(j.Labels), detail: new(d)})
	}
	components := w.store.Count(target)
	if w.mayHaveFrame(components) {
		j.gaps = append(j.gaps, gap{at: len(j.Labels), target: target})
	}
	j.Add(label, explore.Key{wholeWord(target)})
	j.work += 1 + components
	j.Bulk += 8 * (1 + components)
}
