package ample

// A set of transitions is persistent if no run without them can enable, disable or fail to commute with one of them
// (Godefroid, "Partial-order methods for the verification of concurrent systems", 1996). If they are all quiet, taking only
// them keeps each deadlock, and each run up to the order and number of its quiet steps (Valmari, "Stubborn sets for
// reduced state space generation", 1991; Peled, "All from one, one for all", 1993).
//
// The set is all transitions of some frozen slots. One slot is frozen, and then each that may ever meet a frozen one.
// The exception is a queue that is ready for the meeting: it may go on in its other role, so only those who could
// compete for this role are frozen. The smallest set wins. The cost is at most quadratic in the slots, and mostly linear.

import (
	"slices"

	"ccscheck/internal/lang/program"
)

// persistence is the scratch space of the search for a set.
type persistence struct {
	frozen []bool
	// barred has the slots that can be in no better set: those with a step that is seen, and those that a set has started from.
	barred  []bool
	pending []*slot
}

// choosePersistent takes a state whose steps are listed.
func (c *Chooser) choosePersistent(f *frame) *Choice {
	c.barred = append(c.barred[:0], make([]bool, len(f.slots))...)
	fewest := 0
	for _, s := range c.steps {
		fewest += s.count
		c.barred[s.slot], c.barred[s.partner] = c.barred[s.slot] || !s.quiet, c.barred[s.partner] || !s.quiet
	}
	var best *Choice
	for _, s := range c.steps {
		for _, seed := range [...]int{s.slot, s.partner} {
			if !c.barred[seed] && c.freezeFrom(&f.slots[seed]) {
				if count := c.countFrozen(); count < fewest {
					fewest, best = count, &Choice{frozen: slices.Clone(c.frozen)}
				}
			}
			c.barred[seed] = true
		}
	}
	return best
}

func (c *Chooser) countFrozen() (count int) {
	for _, s := range c.steps {
		if c.frozen[s.slot] || c.frozen[s.partner] {
			count += s.count
		}
	}
	return count
}

// freezeFrom gives false if the set would need a slot that is barred.
func (c *Chooser) freezeFrom(seed *slot) bool {
	c.frozen, c.pending = append(c.frozen[:0], make([]bool, len(c.barred))...), c.pending[:0]
	c.work += 1 + len(c.frozen)/16
	for c.freeze(seed); len(c.pending) > 0; {
		s := c.pending[len(c.pending)-1]
		if c.pending = c.pending[:len(c.pending)-1]; c.barred[s.index] {
			return false
		}
		for _, m := range s.now.moves {
			if m.end != nil {
				c.freezePartners(m)
			}
		}
	}
	return true
}

func (c *Chooser) freeze(s *slot) {
	if !c.frozen[s.index] {
		c.frozen[s.index], c.pending = true, append(c.pending, s)
	}
}

func (c *Chooser) freezePartners(m *move) {
	for partner, p := range m.end.partners() {
		c.work++
		queue, appends := partner.now, m.Direction == program.Output
		hasRole := func(m *move) bool { return (m.Direction == program.Input) == appends }
		if c.frozen[partner.index] {
			continue
		} else if !queue.isQueue || !queue.offersOn(p) || slices.ContainsFunc(queue.moves, func(m *move) bool { return hasRole(m) && m.mayBeAlone() }) {
			c.freeze(partner)
			continue
		}
		for _, served := range queue.moves {
			if hasRole(served) {
				for rival := range served.end.partners() {
					c.freeze(rival)
				}
			}
		}
	}
}
