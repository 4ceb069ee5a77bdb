package term

// The moves of a term as a search wants them: in flat arrays, with no derivations.

import (
	"slices"
	"unsafe"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// An Offer is the action of a move, and where its continuation is.
type Offer struct {
	Action
	// source is the point of the prefix, the target of a stored term, or the index of a derived move.
	source uint32
	// at is where the values that the prefix captures start.
	at uint32
}

// Offers holds what one term can do, in the order of [Store.Moves], but perhaps with more repeats.
// It can be used with any fork of its store.
type Offers struct {
	List []Offer

	of     Term
	marked Term // around it, or 0
	filter *Filter
	data   []value.Value
	// derived is set if the term is or has a composition, which takes the rules of CCS.
	derived []*Move
}

// Clone gives a copy that takes no more room than it needs.
func (o *Offers) Clone() Offers {
	return Offers{slices.Clone(o.List), o.of, o.marked, o.filter, slices.Clone(o.data), o.derived}
}

// Bytes estimates the memory of o.
func (o *Offers) Bytes() int {
	return len(o.List)*int(unsafe.Sizeof(Offer{})) + 8*len(o.data) + 3*len(o.derived)*int(unsafe.Sizeof(Move{}))
}

// Offers sets o to the offers of t, and uses its arrays again.
func (s *Store) Offers(t Term, o *Offers) (err error) {
	defer s.machine.Catch(s.begin(), &err)
	s.offers(t, o)
	return nil
}

func (s *Store) offers(t Term, o *Offers) {
	o.List, o.data, o.derived = o.List[:0], o.data[:0], nil
	o.filter, o.of = s.Unfilter(t)
	o.marked, o.of = s.bare(o.of)
	switch kind := s.Kind(o.of); {
	case kind == Stored && o.filter == nil:
		s.storedOffers(o)
	// Only a derivation says what a filter has hidden.
	case kind != Sequential || o.filter != nil && s.HasOwners() || !s.sequentialOffers(o):
		o.List, o.filter, o.derived = o.List[:0], nil, s.moves(t)
		for i, m := range o.derived {
			o.List = append(o.List, Offer{Action: m.Action, source: uint32(i)})
		}
	}
	s.machine.Work(len(o.List))
}

// sequentialOffers gives false if the term has a part that is not sequential.
func (s *Store) sequentialOffers(o *Offers) bool {
	plain := true
	s.eachLeaf(o.of, nil, func(_ Term, leaf node) {
		if leaf.kind == termNode {
			plain = false
			return
		}
		written := s.prefixAt(leaf.number)
		action, captured := s.actionOf(written, s.data[leaf.at:])
		offer := Offer{action, leaf.number, uint32(len(o.data))}
		o.data = append(o.data, captured...)
		if o.filter == nil || action.Direction == program.Silent {
			o.List = append(o.List, offer)
		} else {
			s.addFiltered(o, offer, prefix{written, captured})
		}
	})
	return plain
}

func (s *Store) addFiltered(o *Offers, offer Offer, p prefix) {
	fate, name := s.Apply(o.filter, offer.Name)
	switch fate {
	case Passed:
		offer.Name = name
		o.List = append(o.List, offer)
	case Hidden:
		for _, message := range s.appendMessages(nil, offer.Action, p) {
			offer.Action = Action{Message: message}
			o.List = append(o.List, offer)
		}
	}
}

// prefixOf gives the prefix of an offer. A stored term has none.
func (s *Store) prefixOf(o *Offers, offer *Offer) prefix {
	switch {
	case o.derived != nil:
		return o.derived[offer.source].origin()
	case s.Kind(o.of) == Stored:
		return prefix{}
	}
	return prefix{s.prefixAt(offer.source), o.data[offer.at:]}
}

// Origin gives the prefix of an offer, and the values that its continuation captures. The term must not be a stored one.
func (s *Store) Origin(o *Offers, at int) (written *program.Prefix, captured []value.Value) {
	p := s.prefixOf(o, &o.List[at])
	return p.written, p.captured[:len(p.written.Captures)]
}

// Admits is [Store.Accepts] for an offer.
func (s *Store) Admits(o *Offers, at int, message Message) (accepted bool, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.accepts(s.prefixOf(o, &o.List[at]), message), nil
}

// Take gives the canonical term after an offer. An input needs a message that it accepts.
func (s *Store) Take(o *Offers, at int, received Message) (t Term, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.take(o, &o.List[at], received), nil
}

func (s *Store) take(o *Offers, offer *Offer, received Message) Term {
	if o.derived != nil {
		return s.Canonical(s.target(o.derived[offer.source], received))
	}
	p := s.prefixOf(o, offer)
	if p.written == nil {
		return s.storedState(s.number(o.of), offer.source)
	}
	if offer.Direction == program.Silent {
		received = offer.Message
	}
	return s.Canonical(s.boundedFiltered(o.filter, s.carry(o.marked, s.after(p, received))))
}

// Receive is Take for an input that may refuse the message.
func (s *Store) Receive(o *Offers, at int, message Message) (t Term, accepted bool, err error) {
	defer s.machine.Catch(s.begin(), &err)
	offer := &o.List[at]
	if !s.accepts(s.prefixOf(o, offer), message) {
		return 0, false, nil
	}
	return s.take(o, offer, message), true, nil
}

// AppendMessages is [Store.Messages] for an offer.
func (s *Store) AppendMessages(messages []Message, o *Offers, at int) (_ []Message, err error) {
	offer := &o.List[at]
	if offer.Direction != program.Input || offer.Arity == 0 {
		return append(messages, 0), nil
	}
	defer s.machine.Catch(s.begin(), &err)
	return s.appendMessages(messages, offer.Action, s.prefixOf(o, offer)), nil
}
