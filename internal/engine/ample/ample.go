// Package ample chooses, in a state of a network, a few transitions that can stand for all.
//
// Take this model, in a state where the queue holds one message:
//
//	Fifo(q) = put(m).Fifo(q + [m]) + if q != [] then 'get(head(q)).Fifo(tail(q));
//	Main    = (Source | Fifo([7]) | get(x).'out(x).0) \ {put, get};
//
// The handshake get(7) is quiet: the question cannot see it. It is also confluent: whatever happens first, it stays
// possible, and taking it earlier or later leads to the same state. So the search may take it alone, and put off the rest.
//
// To show that, each component in a slot is a local. Its moves are its offers, grouped by action. The end of a move is
// its channel as each composition above the slot knows it, and one such channel in one direction is a port. A local's
// forecast has the ports that it may ever use, so only the source can ever put, and only the last component can get.
// That leaves one move that can come before get(7) in the queue or its reader, a put, and those two commute.
//
// If no step is confluent, a question about single runs can still do with a persistent set: all the transitions of
// some slots that nobody else can disturb. A choice is sound only if no cycle is made of choices alone. The caller sees to that.
package ample

import (
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
)

// Options says what the choices must keep.
type Options struct {
	// Sees reports whether the question can see a step. Without owners in the store, only the action of its detail counts.
	// A step that changes the observed calls of a component is always seen.
	Sees func(term.Detail) bool
	// Linear says that the question is about single runs. Otherwise each state stays branching bisimilar to itself, with divergence.
	Linear bool
}

// A Choice is some of a state's transitions.
type Choice struct {
	// frozen, unless nil, says by slot whether all its transitions are kept.
	frozen []bool
	// Otherwise just one is. It has no partner if that is -1.
	slot, partner int
	action        term.Action
}

// Keeps reports whether c has the transitions in which a slot takes an offer, alone or as an output to a partner.
func (c *Choice) Keeps(slot int, offer term.Action, partner int) bool {
	if c.frozen != nil {
		return c.frozen[slot] || partner >= 0 && c.frozen[partner]
	}
	return slot == c.slot && partner == c.partner && actionOf(offer) == c.action
}

// A Chooser makes choices, and remembers what it has learned of components. It belongs to one goroutine.
type Chooser struct {
	Options
	store      *term.Store
	forecaster *program.Forecaster
	frames     map[term.Term]*frame
	meetings   map[meetingKey]*meeting
	seen       map[term.Detail]bool
	// size counts what is remembered.
	size int
	work int
	// bound is the error of a bound that was reached. What was learned since is worthless.
	bound error

	steps []step
	persistence
}

// mostRemembered is the size at which a chooser forgets all.
const mostRemembered = 1 << 19

// What learning something costs, in units of work.
const offerWork, outcomeWork, forecastWork = 16, 16, 16

// NewChooser gives a chooser for the terms of a store.
func NewChooser(store *term.Store, opts Options) *Chooser {
	c := &Chooser{Options: opts, store: store}
	c.forget()
	return c
}

func (c *Chooser) forget() {
	if c.forecaster != nil {
		c.work = c.Work()
	}
	c.forecaster, c.size, c.bound = c.store.NewForecaster(), 0, nil
	c.frames, c.meetings, c.seen = map[term.Term]*frame{}, map[meetingKey]*meeting{}, map[term.Detail]bool{}
}

// Work measures what has been spent. A unit is about as much as a transition costs a search.
func (c *Chooser) Work() int { return c.work + forecastWork*c.forecaster.Steps }

// fails reports whether there is an error, and keeps that of a bound. A fault of the model only stops a choice:
// the state that has it is then expanded whole, so the search meets it.
func (c *Chooser) fails(err error) bool {
	if err != nil && limit.Reached(err) {
		c.bound = err
	}
	return err != nil
}

// Choose takes the outline of a state, and its canonical components. It gives nil if all transitions are needed. An error is a bound.
func (c *Chooser) Choose(outline term.Term, components []term.Term) (*Choice, error) {
	if c.size > mostRemembered || c.bound != nil {
		c.forget()
	}
	f := c.frames[outline]
	if f == nil {
		f = c.newFrame(outline)
	}
	c.store.Poller().StartTask()
	defer c.store.Poller().EndTask()
	before := c.Work()
	var choice *Choice
	if c.occupy(f, components) {
		if choice = c.chooseConfluent(f); choice == nil && c.Linear {
			choice = c.choosePersistent(f)
		}
	}
	if c.bound != nil {
		return nil, c.bound
	}
	return choice, c.store.Spend((c.Work() - before) / 8)
}

// occupy makes a state the present one of its frame. It gives false if nothing can be said of one of its components.
func (c *Chooser) occupy(f *frame, components []term.Term) bool {
	c.work += len(components) / 4
	for i, t := range components {
		s := &f.slots[i]
		if s.now == nil || s.now.term != t {
			s.now = c.local(s, t)
			c.foresee(s.now)
		}
		if s.now.forecast == nil {
			return false
		}
	}
	return true
}

// A step is the transitions that one move has in the present state, alone or with one partner.
type step struct {
	slot, partner int
	count         int
	quiet         bool
}

// chooseConfluent gives the first confluent step. If there is none, it leaves all steps listed.
func (c *Chooser) chooseConfluent(f *frame) *Choice {
	c.steps = c.steps[:0]
	for i := range f.slots {
		l := f.slots[i].now
		for _, m := range l.moves {
			c.work++
			if m.mayBeAlone() && c.isConfluent(c.meeting(l, m, nil)) {
				return m.alone.choice()
			}
			if m.Direction != program.Output {
				continue
			}
			for other, p := range m.end.partners() {
				if !other.now.offersOn(p) {
					continue
				}
				if handshake := c.meeting(l, m, other.now); c.isConfluent(handshake) {
					return handshake.choice()
				}
			}
		}
	}
	return nil
}
