package network

// What a frame does to each channel of each slot: whom it can meet, and how it ends.

import (
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/engine/term"
)

type wiring struct {
	routeOf   table[routeKey] // one more than an index
	routes    []route
	ports     map[portKey]*port
	listeners []listener
	ofPrefix  map[prefixListenerKey]uint32 // nil unless the store covers
}

// A channel is what an input and an output must share.
type channel struct {
	name  term.Name
	arity int32
}

type routeKey struct {
	name  term.Name
	arity int32
	slot  uint32
}

// A route is the way of a channel from a slot to the top.
type route struct {
	stops []stop
	fate  term.Fate
	// listener is one more than the index of the slot's listener on the channel, or 0.
	listener uint32
	outside  term.Name // if it passes, or else where it stops
}

// A stop is a port, and the part of its hub that a route comes from.
type stop struct {
	port *port
	part int
	name term.Name // of the channel there
}

type portKey struct {
	hub *hub
	channel
}

// A port is a channel at one hub.
type port struct {
	receivers []receiver // by slot
	// senders lists the lessons whose rules must be made again if a receiver is added. They are of one generation of the cache.
	senders    []uint32
	generation int
}

type receiver struct {
	listener   uint32
	slot, part int
}

// A listener is the inputs of one slot on one channel.
type listener struct {
	slot *slot
	bit  uint8 // in a sign
	// prefix is the point of the one prefix that it stands for, if the store covers.
	prefix uint32
}

// route gives the route of an action from a slot. It is valid until the next call.
func (n *Network) route(s *slot, a term.Action) *route {
	w, key := &n.wiring, routeKey{a.Name, a.Arity, s.id}
	hash := uint32(intern.Mix(0, uint64(a.Name), uint64(s.id)))
	if known := w.routeOf.get(hash, key); known != 0 {
		return &w.routes[known-1]
	}
	r := route{fate: term.Passed, outside: a.Name}
	for at := s.place; at.parent != nil && r.fate == term.Passed; at = at.parent.place {
		r.stops = append(r.stops, stop{w.port(portKey{at.parent, channel{r.outside, a.Arity}}), at.part, r.outside})
		r.fate, r.outside = n.store.Apply(at.parent.filter, r.outside)
	}
	w.routes = append(w.routes, r)
	w.routeOf.set(hash, key, uint32(len(w.routes)))
	return &w.routes[len(w.routes)-1]
}

func (w *wiring) port(key portKey) *port {
	if w.ports == nil {
		w.ports = map[portKey]*port{}
	}
	if w.ports[key] == nil {
		w.ports[key] = new(port)
	}
	return w.ports[key]
}

// listener gives the index of the listener for an offer that is an input.
func (n *Network) listener(l *lesson, offer int) uint32 {
	if n.store.Covers() {
		return n.prefixListener(l, offer)
	}
	r := n.route(l.slot, l.offers.List[offer].Action)
	if r.listener == 0 {
		r.listener = n.addListener(l.slot, r) + 1
	}
	return r.listener - 1
}

// addListener gives the index of a new listener, which makes the rules of its senders stale.
func (n *Network) addListener(s *slot, r *route) uint32 {
	index := uint32(len(n.wiring.listeners))
	n.wiring.listeners = append(n.wiring.listeners, listener{slot: s, bit: uint8(len(s.frame.listeners) % listenerBits)})
	s.frame.listeners = append(s.frame.listeners, s.index)
	n.revision++
	for _, at := range r.stops {
		p := at.port
		position, _ := slices.BinarySearchFunc(p.receivers, s.index+1, func(r receiver, slot int) int { return r.slot - slot })
		p.receivers = slices.Insert(p.receivers, position, receiver{index, s.index, at.part})
		for _, stale := range p.currentSenders(n.cache.generation) {
			n.cache.lessons[stale].sign().hears |= unready
		}
		p.senders = p.senders[:0]
	}
	return index
}

func (p *port) currentSenders(generation int) []uint32 {
	if p.generation != generation {
		p.senders, p.generation = nil, generation
	}
	return p.senders
}

// addSender notes that a lesson has an output on p.
func (p *port) addSender(lesson uint32, generation int) {
	if senders := p.currentSenders(generation); len(senders) == 0 || senders[len(senders)-1] != lesson {
		p.senders = append(senders, lesson)
	}
}
