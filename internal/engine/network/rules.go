package network

// Compiles the moves of a local state into rules: what the frame does to each
// action, and whom each output can meet.

import (
	"slices"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// special marks a delta that the hot loop cannot apply. No word of a vector uses this bit.
const special = 1 << 63

// A rule is one way for a component to move: alone, or by an output to one partner.
type rule struct {
	// delta changes the component's own field.
	delta uint64
	link  *link
	step  *step
	label lts.Label
}

// unlearned stands for the rules of a local state that are not ready.
var unlearned = []rule{{delta: special, link: solo}}

// A sign sums up a local state: the listeners that its outputs go to, and those that it is. Listeners share
// 31 bits, and the last is for a rule that needs no partner.
type sign struct{ calls, hears uint32 }

const alone = 1 << 31

// A step is a move with the values that it receives. Its destination is computed when it first fires.
type step struct {
	move     *term.Move
	received []value.Value
	known    bool
	dest     dest
}

// A dest is where a component goes: to a local state, or to a term that changes the frame.
type dest struct {
	local uint32
	// onlyCopies says that the term is nothing, or copies of the component itself.
	onlyCopies bool
	reshapes   *term.Term
}

// A channel is what an input and an output must share.
type channel struct {
	name  *term.Name
	arity int32
}

type portKey struct {
	hub *hub
	channel
}

// A port is a channel at one hub.
type port struct {
	receivers []receiver // by slot
	// senders lists the local states whose rules must be made again if a receiver is added.
	senders []sender
}

type receiver struct {
	*listener
	part int
}

type sender struct {
	slot  int
	local uint32
}

// route follows an action from a slot to the top. It calls meet at each hub on
// the way, and gives the action's fate and its name at the top.
func (f *frame) route(slot int, c channel, meet func(p *port, part int)) (term.Fate, *term.Name) {
	fate := term.Passed
	for at := f.slots[slot].place; at.parent != nil && fate == term.Passed; at = at.parent.place {
		if meet != nil {
			key := portKey{at.parent, c}
			if f.ports[key] == nil {
				if f.ports == nil {
					f.ports = map[portKey]*port{}
				}
				f.ports[key] = &port{}
			}
			meet(f.ports[key], at.part)
		}
		fate, c.name = f.store.Apply(at.parent.filter, c.name)
	}
	return fate, c.name
}

// listen makes the inputs of a local state known to the frame.
func (f *frame) listen(slot int, number uint32) error {
	s := &f.slots[slot]
	if s.locals[number].listening || s.parent == nil {
		return nil
	}
	moves, err := f.store.Moves(s.locals[number].term)
	if err != nil {
		return err
	}
	for _, m := range moves {
		if m.Direction == program.Input {
			l := f.listenerFor(slot, channel{m.Name, m.Arity})
			f.addInput(l, number, m)
			f.signs[slot][number].hears |= l.bit
		}
	}
	s.locals[number].listening = true
	return f.store.Spend(len(moves))
}

func (f *frame) listenerFor(slot int, c channel) *listener {
	s := &f.slots[slot]
	if l := s.listeners[c]; l != nil {
		return l
	}
	if s.listeners == nil {
		s.listeners = map[channel]*listener{}
	}
	f.listeners++
	l := &listener{slot: slot, bit: 1 << (f.listeners % 31), inputs: map[uint32][]*term.Move{}}
	s.listeners[c] = l
	f.route(slot, c, func(p *port, part int) {
		at, _ := slices.BinarySearchFunc(p.receivers, slot+1, func(r receiver, slot int) int { return r.slot - slot })
		p.receivers = slices.Insert(p.receivers, at, receiver{l, part})
		for _, stale := range p.senders {
			f.slots[stale.slot].locals[stale.local].ready = false
			f.rules[stale.slot][stale.local], f.signs[stale.slot][stale.local].calls = unlearned, alone
		}
		p.senders = nil
	})
	return l
}

// compile makes the rules of a local state.
func (f *frame) compile(slot int, number uint32) error {
	if f.slots[slot].locals[number].ready {
		return nil
	}
	moves, err := f.store.Moves(f.slots[slot].locals[number].term)
	if err != nil {
		return err
	}
	rules := make([]rule, 0, len(moves))
	for _, m := range moves {
		own, before := &step{move: m}, len(rules)
		var meet func(*port, int)
		if m.Direction == program.Output {
			meet = func(p *port, part int) {
				p.senders = append(p.senders, sender{slot, number})
				for _, r := range p.receivers {
					if r.part != part {
						rules = append(rules, rule{special, f.linkFor(r.listener, m.Values), own, lts.Tau})
					}
				}
			}
		}
		outside, fate := *m, term.Hidden
		if m.Direction != program.Silent {
			fate, outside.Name = f.route(slot, channel{m.Name, m.Arity}, meet)
		}
		if fate != term.Blocked {
			err = f.store.EachMessage(m, func(received []value.Value) {
				r := rule{special, solo, own, lts.Tau}
				if received != nil {
					r.step = &step{move: m, received: received}
				}
				if fate == term.Passed {
					r.label = f.label(&outside, received)
				}
				rules = append(rules, r)
			})
		}
		if err != nil {
			return err
		}
		if err := f.store.Spend(1 + len(rules) - before); err != nil {
			return err
		}
	}
	var calls uint32
	for _, r := range rules {
		calls |= r.link.listener.bit
	}
	f.signs[slot][number].calls = calls
	f.rules[slot][number], f.slots[slot].locals[number].ready = rules, true
	return nil
}

// destination computes where a move takes a local state, and the delta for it.
func (f *frame) destination(slot int, from uint32, m *term.Move, received []value.Value) (dest, uint64, error) {
	t, err := f.store.Target(m, received)
	if err != nil {
		return dest{}, 0, err
	}
	if s := &f.slots[slot]; t.IsNetwork() || t.Kind == term.Nil && s.parent != nil {
		return dest{reshapes: t, onlyCopies: term.OnlyCopies(t, s.locals[from].term)}, special, nil
	}
	to := f.number(slot, t)
	return dest{local: to}, f.delta(slot, from, to), nil
}

// learnStep computes the destination of one rule, and of its neighbours that have the same step.
func (f *frame) learnStep(slot int, from uint32, rules []rule, at int) error {
	s := rules[at].step
	d, delta, err := f.destination(slot, from, s.move, s.received)
	if err != nil {
		return err
	}
	s.dest, s.known = d, true
	for at > 0 && rules[at-1].step == s {
		at--
	}
	for ; at < len(rules) && rules[at].step == s; at++ {
		rules[at].delta = delta
	}
	return nil
}
