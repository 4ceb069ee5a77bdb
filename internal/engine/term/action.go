package term

// Names, messages and actions are words, so they compare with == and can be keys.

import (
	"ccscheck/internal/base/intern"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// A Name is a channel with its indices: the channel's string, or a tuple of that and the indices.
type Name value.Value

// A Message is the values of an action: nothing, the one value, or a tuple. Its action says how many there are.
type Message value.Value

// An Action is what a move does. An input has no message until it gets one.
// A silent action has no name, and has a message only if it is an input that was hidden.
type Action struct {
	Name      Name
	Message   Message
	Arity     int32
	Direction program.Direction
}

// Receiving gives an input with its message. It leaves any other action as it is.
func (a Action) Receiving(message Message) Action {
	if a.Direction == program.Input {
		a.Message = message
	}
	return a
}

func (s *Store) name(channel value.Value, indices []value.Value) Name {
	if len(indices) == 0 {
		return Name(channel)
	}
	s.flatParts = append(append(s.flatParts[:0], channel), indices...)
	return Name(s.heap.Tuple(s.flatParts))
}

// Channel gives the name that is a channel without indices.
func (s *Store) Channel(channel string) Name { return Name(s.heap.String(channel)) }

func splitName(h *value.Heap, name Name) (channel value.Value, indices []value.Value) {
	if value.Value(name).Kind() == value.KindString {
		return value.Value(name), nil
	}
	items := h.Items(value.Value(name))
	return items[0], items[1:]
}

func (s *Store) message(values []value.Value) Message {
	switch len(values) {
	case 0:
		return 0
	case 1:
		return Message(values[0])
	}
	return Message(s.heap.Tuple(values))
}

// unpack writes the values of a message, of which there are as many as there is room for.
func unpack(h *value.Heap, into []value.Value, message Message) {
	switch len(into) {
	case 0:
	case 1:
		into[0] = value.Value(message)
	default:
		copy(into, h.Items(value.Value(message)))
	}
}

// actionOf gives the action of a prefix, and what it captures, from its data in a form.
func (s *Store) actionOf(p *program.Prefix, data []value.Value) (Action, []value.Value) {
	captured := data[len(p.Port.Indices)+len(p.Values):][:len(p.Captures)]
	if p.Direction == program.Silent {
		return Action{}, captured
	}
	return s.visibleAction(p, data), captured
}

// evaluateAction is actionOf for a prefix that is in no form.
func (s *Store) evaluateAction(p *program.Prefix, env program.Env) Action {
	if p.Direction == program.Silent {
		return Action{}
	}
	at := len(s.data)
	s.pushAction(p, env)
	action := s.visibleAction(p, s.data[at:])
	s.data = s.data[:at]
	return action
}

func (s *Store) visibleAction(p *program.Prefix, data []value.Value) Action {
	indices, values := len(p.Port.Indices), len(p.Values)
	return Action{s.nameOf(p, data[:indices]), s.message(data[indices : indices+values]), int32(values + len(p.Variables)), p.Direction}
}

// A store remembers the names that its prefixes have had lately, if they have at most two indices.
const namedEntries = 256

type naming struct {
	prefix  uint32 // one more than its point
	indices [2]value.Value
	name    Name
}

func (s *Store) nameOf(p *program.Prefix, indices []value.Value) Name {
	var first, second value.Value
	switch len(indices) {
	case 0:
	case 1:
		first = indices[0]
	case 2:
		first, second = indices[0], indices[1]
	default:
		return s.name(s.machine.Value(&p.Port.Name, nil), indices)
	}
	if s.names == nil {
		s.names = new([namedEntries]naming)
	}
	prefix := p.Point.Number + 1
	n := &s.names[intern.Mix(uint64(prefix)<<16, uint64(first), uint64(second))%namedEntries]
	if n.prefix != prefix || n.indices[0] != first || n.indices[1] != second {
		*n = naming{prefix, [2]value.Value{first, second}, s.name(s.machine.Value(&p.Port.Name, nil), indices)}
	}
	return n.name
}

// Structure gives an action in the form that outlives its store. It only reads the heap.
func (a Action) Structure(h *value.Heap) lts.Action {
	if a.Direction == program.Silent {
		return lts.Action{}
	}
	channel, indices := splitName(h, a.Name)
	values := make([]value.Value, a.Arity)
	unpack(h, values, a.Message)
	structure := lts.Action{Direction: lts.Input, Channel: h.Content(channel), Indices: h.Trees(indices), Values: h.Trees(values)}
	if a.Direction == program.Output {
		structure.Direction = lts.Output
	}
	return structure
}

// Label gives the text of an action. An input must have its message.
func (s *Store) Label(a Action) string { return a.Structure(s.heap).String() }

// Offered gives the structure of a move's action, which for an input has no values.
func (s *Store) Offered(a Action) lts.Action {
	if a.Direction == program.Input {
		a.Arity = 0
	}
	return a.Structure(s.heap)
}
