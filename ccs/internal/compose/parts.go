package compose

// Each component is explored alone. Its inputs take the messages that any partner
// can send, so the components are explored together, up to a fixed point. Every
// way for two components to meet gets a channel of its own; after that the nesting
// of the network plays no part, and any parts can be composed in any order.

import (
	"cmp"
	"context"
	"fmt"

	"ccscheck/ccs/internal/program"
	"ccscheck/ccs/internal/term"
	"ccscheck/ccs/internal/value"
	"ccscheck/internal/diag"
	"ccscheck/lts"
)

// Taken alone, all components together may have maxAlone transitions, and each maxStates states.
const maxAlone, maxStates = 1_000_000, 100_000

// A hop is one composition above a component.
type hop struct {
	hub, part int
	filter    *term.Filter
}

type component struct {
	start   *term.Term
	path    []hop // innermost first
	builder *lts.Builder
	states  map[*term.Term]lts.State
	ends    map[endKey]*end
}

type endKey struct {
	direction program.Direction
	name      *term.Name
	arity     int32
	message   string
}

// An end is an input channel of a component, or one message that it can send.
type end struct {
	owner    int
	message  []value.Value
	fate     term.Fate
	topName  *term.Name
	uses     []use
	meetings []meeting
}

type use struct {
	from lts.State
	move *term.Move
}

type meeting struct {
	label   string
	message []value.Value
}

type portKey struct {
	hub   int
	name  *term.Name
	arity int32
}

type waiting struct {
	*end
	part int
}

type splitter struct {
	*network
	ctx        context.Context
	store      *term.Store
	components []*component
	ports      map[portKey]*[2][]waiting // inputs, then outputs
	hubs       int
	queue      []func() error
	size       int
	visible    map[string]string
}

// split gives the parts of a network, not yet minimised.
func (n *network) split(ctx context.Context, store *term.Store, t *term.Term) ([]*lts.LTS, error) {
	s := splitter{network: n, ctx: ctx, store: store, ports: map[portKey]*[2][]waiting{}, visible: map[string]string{}}
	s.collect(t, nil)
	for i, c := range s.components {
		s.state(i, c.start)
	}
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		if err := s.queue[0](); err != nil {
			return nil, err
		}
	}
	parts := make([]*lts.LTS, len(s.components))
	for i, c := range s.components {
		var err error
		if parts[i], err = c.builder.Build(0); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (s *splitter) collect(t *term.Term, above []hop) {
	if !t.IsNetwork() {
		s.components = append(s.components, &component{t, above, lts.NewBuilder(s.ctx), map[*term.Term]lts.State{}, map[endKey]*end{}})
		return
	}
	h := hop{hub: s.hubs}
	if s.hubs++; t.Kind == term.Filtered {
		h.filter, t = t.Filter, t.Parts[0]
	}
	for h.part = range t.Parts {
		s.collect(t.Parts[h.part], append([]hop{h}, above...))
	}
}

func (s *splitter) state(owner int, t *term.Term) lts.State {
	c := s.components[owner]
	number, ok := c.states[t]
	if !ok {
		number, c.states[t] = lts.State(len(c.states)), lts.State(len(c.states))
		s.queue = append(s.queue, func() error { return s.expand(owner, number, t) })
	}
	return number
}

func (s *splitter) expand(owner int, from lts.State, t *term.Term) error {
	moves, err := s.store.Moves(t)
	for i := 0; i < len(moves) && err == nil; i++ {
		u, outside, fate := use{from, moves[i]}, *moves[i], term.Hidden
		if u.move.Direction != program.Silent {
			e := s.end(owner, u.move)
			e.uses, fate, outside.Name = append(e.uses, u), e.fate, e.topName
			for _, m := range e.meetings {
				s.later(owner, u, m)
			}
		}
		if fate != term.Blocked {
			err = s.store.EachMessage(u.move, func(values []value.Value) {
				m := meeting{"tau", values}
				if fate == term.Passed {
					m.label = s.outward(outside.Label(values))
				}
				s.later(owner, u, m)
			})
		}
	}
	return err
}

// outward gives the label that stands for a visible one while parts are composed. It is an output that nothing receives.
func (s *splitter) outward(text string) string {
	if s.visible[text] == "" {
		if s.visible[text] = "tau"; s.opts.Hide == nil || !s.opts.Hide(text) {
			s.visible[text] = fmt.Sprint("'v", len(s.visible))
			s.texts[s.visible[text]] = text
		}
	}
	return s.visible[text]
}

// later queues the transition of a move under a label.
func (s *splitter) later(owner int, u use, m meeting) {
	s.size++
	s.queue = append(s.queue, func() error {
		c := s.components[owner]
		if s.size > maxAlone {
			return Unfit("the components, taken alone, have over a million transitions")
		}
		if most := min(maxStates, cmp.Or(s.opts.Explore.MaxStates, maxStates)); len(c.states) > most {
			return Unfit(fmt.Sprintf("the component %s, taken alone, has over %d states", diag.Shorten(c.start.String(), 60), most))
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
		c.builder.Add(u.from, c.builder.Label(m.label), s.state(owner, target))
		return s.store.Spend(int(target.Components))
	})
}

// end gives the end of a move. A new one is introduced to its partners.
func (s *splitter) end(owner int, m *term.Move) *end {
	c, key := s.components[owner], endKey{m.Direction, m.Name, m.Arity, s.store.Code(m.Values)}
	if e := c.ends[key]; e != nil {
		return e
	}
	e := &end{owner: owner, message: m.Values, topName: m.Name}
	c.ends[key] = e
	side := int(m.Direction - program.Input)
	for i := 0; i < len(c.path) && e.fate == term.Passed; i++ {
		h := c.path[i]
		at := portKey{h.hub, e.topName, m.Arity}
		if s.ports[at] == nil {
			s.ports[at] = new([2][]waiting)
		}
		s.ports[at][side] = append(s.ports[at][side], waiting{e, h.part})
		for _, other := range s.ports[at][1-side] {
			if ends := [2]*end{other.end, other.end}; other.part != h.part && s.size <= maxAlone {
				ends[side] = e
				s.meet(ends[0], ends[1])
			}
		}
		e.fate, e.topName = s.store.Apply(h.filter, e.topName)
	}
	return e
}

func (s *splitter) meet(input, output *end) {
	channel := fmt.Sprint("m", len(s.links))
	s.links, s.size = append(s.links, link{channel, [2]int{input.owner, output.owner}}), s.size+1
	for i, e := range []*end{input, output} {
		m := meeting{[]string{"", "'"}[i] + channel, output.message}
		e.meetings = append(e.meetings, m)
		for _, u := range e.uses {
			s.later(e.owner, u, m)
		}
	}
}
