package ample

// Who may ever meet whom.

import (
	"encoding/binary"
	"iter"
	"slices"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A frame is the compositions and filters of some states.
type frame struct {
	slots []slot
	ports map[portKey]*port
	// families groups the ports, and the uses with an unknown index, that differ only in their indices.
	families map[familyKey]*family
}

// A hop is one composition above a slot, with the filter around it, and the part of it that the slot is in.
type hop struct {
	hub, part int
	filter    *term.Filter
}

type slot struct {
	frame *frame
	index int
	path  []hop // innermost first
	// now is what it holds in the present state.
	now       *local
	locals    map[term.Term]*local
	ends      map[term.Action]*end
	forecasts map[forecastKey]*forecast
	variants  program.Variants
}

type portKey struct {
	hub int
	// The action has no message.
	term.Action
}

// A port is a channel in one direction at one composition.
type port struct {
	number  int
	indices []value.Value
	// users lists the slots that have it in any forecast so far.
	users []user
}

type user struct {
	slot *slot
	part int
}

type familyKey struct {
	hub, indices int
	channel      value.Value
	arity        int32
	direction    program.Direction
}

type family struct {
	ports []*port
	vague []vagueUse
}

type vagueUse struct {
	indices  []value.Value
	forecast *forecast
	user
}

// A forecast holds the numbers of the ports that a local may use after its next step, or does now, in ascending order.
type forecast struct{ ports []int }

type forecastKey struct {
	filter *term.Filter
	words  string
}

func (f *forecast) has(p *port) bool {
	_, found := slices.BinarySearch(f.ports, p.number)
	return found
}

func (f *forecast) add(p *port, u user) {
	at, found := slices.BinarySearch(f.ports, p.number)
	if found {
		return
	}
	f.ports = slices.Insert(f.ports, at, p.number)
	if !slices.Contains(p.users, u) {
		p.users = append(p.users, u)
	}
}

// An end is the way of a channel from a slot to the top.
type end struct {
	stops []stop
	fate  term.Fate
	// name is the one that it has at the top, or under which it is hidden.
	name term.Name
}

// A stop is where an end may meet a partner.
type stop struct {
	own, opposite *port
	part          int
	name          term.Name
}

// partners gives the slots that may ever meet e from the present state on, each with its port.
func (e *end) partners() iter.Seq2[*slot, *port] {
	return func(yield func(*slot, *port) bool) {
		for _, at := range e.stops {
			for _, u := range at.opposite.users {
				if u.part != at.part && u.slot.now.forecast.has(at.opposite) && !yield(u.slot, at.opposite) {
					return
				}
			}
		}
	}
}

// meets gives the name under which two ends meet, if they do.
func (e *end) meets(other *end) (name term.Name, ok bool) {
	for _, at := range e.stops {
		if slices.ContainsFunc(other.stops, func(there stop) bool { return there.own == at.opposite && there.part != at.part }) {
			return at.name, true
		}
	}
	return 0, false
}

func (c *Chooser) newFrame(outline term.Term) *frame {
	f := &frame{slots: make([]slot, 0, c.store.Count(outline)), ports: map[portKey]*port{}, families: map[familyKey]*family{}}
	hubs := 0
	var add func(t term.Term, above []hop)
	add = func(t term.Term, above []hop) {
		if c.store.Kind(t) == term.Hole {
			f.slots = append(f.slots, slot{
				frame: f, index: len(f.slots), path: above,
				locals: map[term.Term]*local{}, ends: map[term.Action]*end{}, forecasts: map[forecastKey]*forecast{}, variants: program.Variants{},
			})
			return
		}
		h := hop{hub: hubs}
		hubs++
		h.filter, t = c.store.Unfilter(t)
		for i, part := range c.store.Parts(t) {
			h.part = i
			add(part, append([]hop{h}, above...))
		}
	}
	add(outline, nil)
	c.frames[outline] = f
	c.size += len(f.slots)
	return f
}

// end gives that of a visible action.
func (c *Chooser) end(s *slot, a term.Action) *end {
	a.Message = 0
	if known := s.ends[a]; known != nil {
		return known
	}
	e := &end{fate: term.Passed, name: a.Name}
	for i := 0; i < len(s.path) && e.fate == term.Passed; i++ {
		h, own := s.path[i], term.Action{Name: e.name, Arity: a.Arity, Direction: a.Direction}
		opposite := own
		opposite.Direction = program.Input + program.Output - own.Direction
		e.stops = append(e.stops, stop{c.port(s.frame, portKey{h.hub, own}), c.port(s.frame, portKey{h.hub, opposite}), h.part, e.name})
		e.fate, e.name = c.store.Apply(h.filter, e.name)
	}
	s.ends[a] = e
	c.size++
	return e
}

func (c *Chooser) port(f *frame, key portKey) *port {
	if known := f.ports[key]; known != nil {
		return known
	}
	use := c.store.Use(key.Action)
	p, kin := &port{number: len(f.ports), indices: use.Indices}, f.family(key.hub, use)
	f.ports[key], kin.ports = p, append(kin.ports, p)
	for _, v := range kin.vague {
		v.claim(p)
	}
	c.work += offerWork + len(kin.vague)
	return p
}

func (f *frame) family(hub int, u program.ChannelUse) *family {
	key := familyKey{hub, len(u.Indices), u.Channel, u.Arity, u.Direction}
	if f.families[key] == nil {
		f.families[key] = new(family)
	}
	return f.families[key]
}

// claim puts a port of its family in the use's forecast, if the use may be of that port.
func (v vagueUse) claim(p *port) {
	if slices.EqualFunc(v.indices, p.indices, func(a, b value.Value) bool { return a == b || a == value.Wildcard }) {
		v.forecast.add(p, v.user)
	}
}

// foresee gives a local its forecast, unless it has a fault or may use any channel.
func (c *Chooser) foresee(l *local) {
	if l.foreseen || l.faulty {
		return
	}
	l.foreseen = true
	outlook, err := c.store.Outlook(c.forecaster, l.term, l.slot.variants)
	if c.fails(err) || outlook.Unbounded {
		return
	}
	var words []byte
	var later []*program.Forecast
	for _, f := range outlook.Forecasts {
		if !slices.Contains(later, f) {
			later, words = append(later, f), binary.AppendUvarint(words, 2*uint64(f.Number))
		}
	}
	for _, number := range l.offered {
		words = binary.AppendUvarint(words, 2*uint64(number)+1)
	}
	key := forecastKey{outlook.Filter, string(words)}
	if l.slot.forecasts[key] == nil {
		l.slot.forecasts[key] = c.newForecast(l, outlook.Filter, later)
	}
	l.isQueue, l.forecast = outlook.IsQueue, l.slot.forecasts[key]
}

func (c *Chooser) newForecast(l *local, filter *term.Filter, later []*program.Forecast) *forecast {
	var uses []program.ChannelUse
	for _, m := range l.moves {
		if m.end != nil {
			uses = append(uses, c.store.Use(m.Action))
		}
	}
	for _, f := range later {
		for _, u := range f.Uses {
			uses = filter.AppendPassing(uses, u)
		}
	}
	f := new(forecast)
	for _, h := range l.slot.path {
		var passing []program.ChannelUse
		for _, u := range uses {
			c.claim(f, user{l.slot, h.part}, h.hub, u)
			passing = h.filter.AppendPassing(passing, u)
		}
		uses = passing
	}
	c.size += 1 + len(f.ports)/16
	return f
}

// claim puts the ports of a use in a forecast: those that there are, and those that there will be.
func (c *Chooser) claim(f *forecast, by user, hub int, u program.ChannelUse) {
	c.work += 4
	if !slices.Contains(u.Indices, value.Wildcard) {
		f.add(c.port(by.slot.frame, portKey{hub, term.Action{Name: c.store.NameOf(u), Arity: u.Arity, Direction: u.Direction}}), by)
		return
	}
	v, kin := vagueUse{u.Indices, f, by}, by.slot.frame.family(hub, u)
	kin.vague = append(kin.vague, v)
	for _, p := range kin.ports {
		v.claim(p)
	}
	c.size, c.work = c.size+1, c.work+len(kin.ports)
}
