package compose

// Each component is explored alone. Its inputs take the messages that any partner
// can send, so the components are explored together, up to a fixed point.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// Taken alone, all components together may have maxAlone transitions, and each maxStates states and maxForked processes.
const maxAlone, maxStates, maxForked = 1_000_000, 100_000, 1000

const errTooMany = Unfit("the components, taken alone, have over a million transitions")

// A hop is one composition above a component.
type hop struct {
	hub, part int
	filter    *term.Filter
}

type component struct {
	start  term.Term
	path   []hop // innermost first
	forks  bool
	states map[term.Term]lts.State // by canonical term
	terms  []term.Term             // by state, as it was first reached
	ends   map[term.Action]*end
}

// An end is an input channel of a component, or one message that it can send.
type end struct {
	owner    int
	message  term.Message
	fate     term.Fate
	topName  term.Name
	uses     []use
	meetings []meeting
}

type use struct {
	from lts.State
	move *term.Move
}

// A meeting is a way for a move to be taken. It has a label, or else a side of a shared channel.
type meeting struct {
	label         string
	message       term.Message
	channel, part int
	output        bool
}

type portKey struct {
	hub   int
	name  term.Name
	arity int32
}

type waiting struct {
	*end
	part int
}

// A portSide is the inputs or the outputs of a port. For each message, its first end and the first of another part are leaders.
// So an end that can meet any other with that message can meet a leader.
type portSide struct {
	ends, leaders []waiting
	leading       map[term.Message][]int // parts
}

// add takes an end, and reports whether it leads.
func (p *portSide) add(w waiting, message term.Message) bool {
	p.ends = append(p.ends, w)
	parts := p.leading[message]
	if len(parts) == 2 || slices.Contains(parts, w.part) {
		return false
	}
	if p.leading == nil {
		p.leading = map[term.Message][]int{}
	}
	p.leading[message], p.leaders = append(parts, w.part), append(p.leaders, w)
	return true
}

type splitter struct {
	store      *term.Store
	most       int // states of a component
	components []*component
	ports      map[portKey]*[2]portSide // inputs, then outputs
	hubs       int
	queue      []func() error
	size       int
	// sharesChannels says that all who meet on one message share a channel, so two ends that both do not lead need no introduction.
	sharesChannels bool

	// meet introduces an input and an output to each other, outward names a visible action, and add takes a transition.
	meet    func(at portKey, ends [2]waiting)
	outward func(term.Action) string
	add     func(owner int, from lts.State, m meeting, to lts.State)
}

func newSplitter(store *term.Store, most int) *splitter {
	return &splitter{store: store, most: min(maxStates, cmp.Or(most, maxStates)), ports: map[portKey]*[2]portSide{}}
}

// aloneWork is the work of a state or a transition of a component, in the units of a [limit.Stride].
const aloneWork = 50

// explore finds the components of t, with their states and transitions.
func (s *splitter) explore(t term.Term) (err error) {
	s.collect(t, nil)
	for i, c := range s.components {
		s.state(i, c.start)
	}
	defer s.store.Poller().EndTask()
	for ; len(s.queue) > 0 && err == nil; s.queue = s.queue[1:] {
		before := s.size
		s.store.Poller().StartTask()
		if err = s.queue[0](); err == nil {
			err = limit.Report(s.store.Context(), limit.Stride{Work: aloneWork * (1 + s.size - before)})
		}
	}
	if err == nil && s.size > maxAlone {
		return errTooMany
	} else if fault, ok := errors.AsType[*diag.Error](err); ok {
		return Unfit("a component, taken alone, meets an error that its partners may prevent: " + fault.Summary())
	}
	return err
}

func (s *splitter) collect(t term.Term, above []hop) {
	if !s.store.IsNetwork(t) {
		s.components = append(s.components, &component{start: t, path: above, states: map[term.Term]lts.State{}, ends: map[term.Action]*end{}})
		return
	}
	h := hop{hub: s.hubs}
	s.hubs++
	h.filter, t = s.store.Unfilter(t)
	for i, part := range s.store.Parts(t) {
		h.part = i
		s.collect(part, append([]hop{h}, above...))
	}
}

func (s *splitter) state(owner int, t term.Term) lts.State {
	c := s.components[owner]
	number, ok := c.states[s.store.Canonical(t)]
	if !ok {
		number = lts.State(len(c.states))
		c.states[s.store.Canonical(t)] = number
		c.terms = append(c.terms, t)
		s.queue = append(s.queue, func() error { return s.expand(owner, number, t) })
	}
	return number
}

func (s *splitter) expand(owner int, from lts.State, t term.Term) error {
	moves, err := s.store.Moves(t)
	for i := 0; i < len(moves) && err == nil; i++ {
		err = s.offer(owner, use{from, moves[i]})
	}
	return err
}

// offer queues a move for each partner that it has so far, and for the outside if it gets there.
func (s *splitter) offer(owner int, u use) error {
	outside, fate := u.move.Action, term.Hidden
	if u.move.Direction != program.Silent {
		e, err := s.end(owner, u.move)
		if err != nil {
			return err
		}
		e.uses = append(e.uses, u)
		fate, outside.Name = e.fate, e.topName
		for _, m := range e.meetings {
			s.later(owner, u, m)
		}
	}
	if fate == term.Blocked {
		return nil
	}
	messages, err := s.store.Messages(u.move)
	for _, message := range messages {
		m := meeting{label: "tau", message: message}
		if fate == term.Passed {
			m.label = s.outward(outside.Receiving(message))
		}
		s.later(owner, u, m)
	}
	return err
}

// later queues the transition of a move under a label.
func (s *splitter) later(owner int, u use, m meeting) {
	s.size++
	s.queue = append(s.queue, func() error {
		c := s.components[owner]
		if s.size > maxAlone {
			return errTooMany
		}
		if len(c.states) > s.most {
			return s.tooLarge(c, fmt.Sprintf("has over %d states", s.most))
		}
		if u.move.Direction == program.Input {
			if accepts, err := s.store.Accepts(u.move, m.message); !accepts {
				return err
			}
		}
		target, err := s.store.Target(u.move, m.message)
		if err != nil {
			return err
		}
		c.forks = c.forks || s.store.IsNetwork(target)
		if s.store.Count(target) > maxForked {
			return s.tooLarge(c, fmt.Sprintf("becomes over %d processes", maxForked))
		}
		s.add(owner, u.from, m, s.state(owner, target))
		return s.store.Spend(s.store.Count(target))
	})
}

func (s *splitter) tooLarge(c *component, how string) Unfit {
	if c.forks {
		how += "; it has | under a prefix or a choice"
	}
	return Unfit(fmt.Sprintf("the component %s, taken alone, %s", diag.Shorten(s.store.Text(c.start), 60), how))
}

// end gives the end of a move. A new one is introduced to its partners.
func (s *splitter) end(owner int, m *term.Move) (*end, error) {
	c, key := s.components[owner], m.Action
	if e := c.ends[key]; e != nil {
		return e, nil
	}
	e := &end{owner: owner, message: m.Message, topName: m.Name}
	c.ends[key] = e
	side := int(m.Direction - program.Input)
	var sent term.Message
	if m.Direction == program.Output {
		sent = m.Message
	}
	for i := 0; i < len(c.path) && e.fate == term.Passed; i++ {
		h := c.path[i]
		at := portKey{h.hub, e.topName, m.Arity}
		if s.ports[at] == nil {
			s.ports[at] = new([2]portSide)
		}
		others := s.ports[at][1-side].ends
		if leads := s.ports[at][side].add(waiting{e, h.part}, sent); s.sharesChannels && !leads {
			others = s.ports[at][1-side].leaders
		}
		if err := s.store.Spend(len(others)); err != nil {
			return nil, err
		}
		for _, other := range others {
			if ends := [2]waiting{other, other}; other.part != h.part && s.size <= maxAlone {
				ends[side] = waiting{e, h.part}
				s.meet(at, ends)
			}
		}
		e.fate, e.topName = s.store.Apply(h.filter, e.topName)
	}
	return e, nil
}

// introduce gives each use of an end, now and later, one more way to be taken.
func (s *splitter) introduce(e *end, m meeting) {
	e.meetings, s.size = append(e.meetings, m), s.size+1
	for _, u := range e.uses {
		s.later(e.owner, u, m)
	}
}
