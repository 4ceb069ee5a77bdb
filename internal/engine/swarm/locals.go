package swarm

// What a component can do at its place in a composition. All of this is learned once, and kept until the batch ends.

import (
	"unsafe"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/ground"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// A hub is a composition, with the filter around it. A state that is one component has a hub too.
type hub struct {
	hubKey
	locals map[term.Term]*local
	routes map[channel]*route
	ports  map[channel]*port
	// live counts its parts in the present state that have not ended.
	live int
}

// A hubKey tells a hub from the others of a state. The rank is its place among the hubs of its parent.
type hubKey struct {
	parent *hub
	rank   int
	filter *term.Filter
}

// A channel is what an input and an output must share.
type channel struct {
	name  term.Name
	arity int32
}

// A route is the way of a channel from a hub to the top.
type route struct {
	stops   []stop
	fate    term.Fate
	outside term.Name // if it passes
}

// A stop is a port on a route, and the hub that the route comes from, or nil if it starts there.
type stop struct {
	port *port
	via  *hub
}

// A local is a component in a hub.
type local struct {
	term      term.Term
	hub       *hub
	isLearned bool
	offers    term.Offers
	// alone holds the moves that need no partner. An action that no filter blocks is there too.
	alone, outputs, inputs []move
	standing               ground.Standing
}

// A move is an offer of a local. The message is that of an output, or of an input that is taken alone.
type move struct {
	from    *local
	to      *local // nil until it is taken; an input with a partner has replies instead
	route   *route
	message term.Message
	offer   int32
	prefix  int32 // indexes the weights
	label   lts.Label
	// isPicky says that an input has a domain or a pattern.
	isPicky bool
}

// A delivery is a message for an input.
type delivery struct {
	input   *move
	message term.Message
}

// A reply is what an input makes of a message. Its target is nil until it is taken.
type reply struct {
	to       *local
	accepted bool
}

// The costs of learning, in work and in bytes, beside those that the store counts.
const (
	localWork, offerWork, targetWork, labelWork = 50, 16, 35, 100
	entryBytes, hubBytes, labelBytes            = 64, 1024, 256
)

func (w *walker) hub(key hubKey) *hub {
	h := w.hubs[key]
	if h == nil {
		h = &hub{hubKey: key, locals: map[term.Term]*local{}, routes: map[channel]*route{}, ports: map[channel]*port{}}
		w.hubs[key] = h
		w.held += hubBytes
	}
	return h
}

func (w *walker) local(h *hub, t term.Term) *local {
	l := h.locals[t]
	if l == nil {
		l = &local{term: t, hub: h}
		h.locals[t] = l
		w.held += entryBytes + int(unsafe.Sizeof(*l))
	}
	return l
}

func (w *walker) route(from *hub, c channel) *route {
	r := from.routes[c]
	if r != nil {
		return r
	}
	r = &route{fate: term.Passed, outside: c.name}
	var via *hub
	for h := from; h != nil && r.fate == term.Passed; via, h = h, h.parent {
		here := channel{r.outside, c.arity}
		if h.ports[here] == nil {
			h.ports[here] = new(port)
		}
		r.stops = append(r.stops, stop{h.ports[here], via})
		r.fate, r.outside = w.store.Apply(h.filter, r.outside)
	}
	from.routes[c] = r
	w.held += 3 * entryBytes * len(r.stops)
	w.work += targetWork * len(r.stops)
	return r
}

// learn finds the moves of a local.
func (w *walker) learn(l *local) error {
	if err := w.store.Offers(l.term, &w.offers); err != nil {
		return err
	}
	l.offers = w.offers.Clone()
	found := &w.learning
	found.alone, found.outputs, found.inputs = found.alone[:0], found.outputs[:0], found.inputs[:0]
	for at := range l.offers.List {
		if err := w.addMoves(found, l, at); err != nil {
			return err
		}
	}
	moves := make([]move, 0, len(found.alone)+len(found.outputs)+len(found.inputs))
	moves = append(append(append(moves, found.alone...), found.outputs...), found.inputs...)
	l.alone, l.outputs, l.inputs = moves[:len(found.alone)], moves[len(found.alone):][:len(found.outputs)], moves[len(moves)-len(found.inputs):]
	w.work += localWork + offerWork*len(l.offers.List)
	w.held += l.offers.Bytes() + len(moves)*int(unsafe.Sizeof(move{}))
	if err := w.findStanding(l); err != nil {
		return err
	}
	l.isLearned = true
	return nil
}

func (w *walker) addMoves(to, l *local, at int) (err error) {
	action := l.offers.List[at].Action
	written, _ := w.store.Origin(&l.offers, at)
	m := move{from: l, offer: int32(at), prefix: w.prefixNumber(written)}
	if action.Direction == program.Silent {
		to.alone = append(to.alone, m)
		return nil
	}
	m.route, m.message = w.route(l.hub, channel{action.Name, action.Arity}), action.Message
	if action.Direction == program.Output {
		to.outputs = append(to.outputs, m)
	} else {
		m.isPicky = isPicky(written)
		to.inputs = append(to.inputs, m)
	}
	if m.route.fate == term.Blocked {
		return nil
	}
	if w.messages, err = w.store.AppendMessages(w.messages[:0], &l.offers, at); err != nil {
		return err
	}
	action.Name = m.route.outside
	for _, message := range w.messages {
		taken := action.Receiving(message)
		m.message = taken.Message
		if m.route.fate == term.Passed {
			m.label = w.label(taken)
		}
		to.alone = append(to.alone, m)
	}
	return nil
}

func isPicky(input *program.Prefix) bool {
	for i := range input.Variables {
		if input.Variables[i].Domain != nil {
			return true
		}
	}
	return input.HasPatterns
}

// target gives what a move that needs no message from a partner leads to.
func (w *walker) target(m *move) (*local, error) {
	if m.to == nil {
		t, err := w.store.Take(&m.from.offers, int(m.offer), m.message)
		if err != nil {
			return nil, err
		}
		m.to = w.local(m.from.hub, t)
		w.work += targetWork
	}
	return m.to, nil
}

func (w *walker) accepts(d delivery) (bool, error) {
	if !d.input.isPicky {
		return true, nil
	}
	w.work++
	r, isKnown := w.replies[d]
	if !isKnown {
		var err error
		if r.accepted, err = w.store.Admits(&d.input.from.offers, int(d.input.offer), d.message); err != nil {
			return false, err
		}
		w.replies[d] = r
		w.work += offerWork
	}
	return r.accepted, nil
}

// receive gives what an input leads to, with a message that it accepts.
func (w *walker) receive(d delivery) (*local, error) {
	r := w.replies[d]
	if r.to == nil {
		t, err := w.store.Take(&d.input.from.offers, int(d.input.offer), d.message)
		if err != nil {
			return nil, err
		}
		r = reply{w.local(d.input.from.hub, t), true}
		w.replies[d] = r
		w.work += targetWork
	}
	return r.to, nil
}
