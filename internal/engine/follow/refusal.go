package follow

// What an agent could have done in place of an event.

import (
	"maps"
	"slices"

	"ccscheck/internal/engine/term"
)

func (a *agent) refusal(states *set) (*Refusal, error) {
	type seen struct {
		filter *term.Filter
		part   *part
	}
	r, labels, done := &Refusal{Note: a.note}, map[string]bool{}, map[seen]bool{}
	for s := range states.all() {
		if err := a.open(s); err != nil {
			return nil, err
		}
		for _, p := range a.row {
			if done[seen{a.filter, p}] {
				continue
			}
			done[seen{a.filter, p}] = true
			if err := a.describe(p, labels); err != nil {
				return nil, err
			}
		}
	}
	if a.lack != nil {
		r.Note = a.lack.Error()
	}
	r.Offered = slices.Sorted(maps.Keys(labels))
	return r, nil
}

// describe notes the labels that the outside sees of a part.
func (a *agent) describe(p *part, labels map[string]bool) error {
	for _, o := range a.passages(p) {
		if o.fate != term.Passed {
			continue
		}
		texts, err := a.store.Labels(&p.offers, o.offer, o.Name)
		if err != nil {
			return err
		}
		for _, text := range texts {
			labels[text] = true
		}
	}
	return nil
}
