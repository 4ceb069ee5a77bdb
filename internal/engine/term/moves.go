package term

// The transition rules of CCS (Milner, "Communication and Concurrency", 1989).
// An input stays a function of the values that it will receive, and a target is
// built only when the move is taken, so a move that never fires causes no error.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// A Move is something that a term can do.
type Move struct {
	Direction program.Direction
	Arity     int32
	Name      *Name // nil if silent
	// Values are those of an output, or of an input that was hidden.
	Values []value.Value

	// The derivation: the term whose rule gave the move, and the moves of its
	// parts. In a handshake, inner is the output and partner the input.
	of             *Term
	inner, partner *Move
	at, partnerAt  int32
}

// Label gives the text of the move. An input needs the values that it receives.
func (m *Move) Label(received []value.Value) string {
	switch m.Direction {
	case program.Output:
		return program.ActionText(true, m.Name.Channel, m.Name.Indices, m.Values)
	case program.Input:
		return program.ActionText(false, m.Name.Channel, m.Name.Indices, received)
	default:
		return "tau"
	}
}

// Action gives the move as a structure. An input needs the values that it receives.
func (m *Move) Action(received []value.Value) lts.Action {
	switch m.Direction {
	case program.Output:
		return program.Action(true, m.Name.Channel, m.Name.Indices, m.Values)
	case program.Input:
		return program.Action(false, m.Name.Channel, m.Name.Indices, received)
	default:
		return lts.Action{}
	}
}

// Moves gives the moves of t. The caller must not change them.
func (s *Store) Moves(t *Term) (moves []*Move, err error) {
	switch {
	case t.moves != nil:
		return t.moves, nil
	case t.Kind == Prefix:
		return []*Move{&t.prefix.Move}, nil
	case t.Kind == Stored:
		moves = storedMoves(t)
	case t.Kind == Choice:
		moves, err = s.choiceMoves(t, nil, map[*Term]bool{})
	case t.Kind == Filtered:
		moves, err = s.filteredMoves(t)
	case t.Kind == Parallel:
		moves, err = s.parallelMoves(t)
	}
	if err != nil {
		return nil, err
	}
	if t.moves = moves; moves == nil {
		t.moves = []*Move{}
	}
	return moves, s.Spend(len(moves) + len(t.Parts))
}

func (s *Store) choiceMoves(t *Term, moves []*Move, seen map[*Term]bool) (_ []*Move, err error) {
	for _, part := range t.Parts {
		var more []*Move
		switch {
		case part.Kind == Prefix:
			moves = append(moves, &part.prefix.Move)
		case seen[part]:
		case part.Kind == Choice:
			seen[part] = true
			moves, err = s.choiceMoves(part, moves, seen)
		default:
			seen[part] = true
			more, err = s.Moves(part)
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, more...)
	}
	return moves, nil
}

// lift gives a move of one part of t as a move of t.
func (m *Move) lift(t *Term, at int) *Move {
	lifted := &Move{Direction: m.Direction, Arity: m.Arity, Name: m.Name, of: t, inner: m, at: int32(at)}
	if m.Direction == program.Output {
		lifted.Values = m.Values
	}
	return lifted
}

func (s *Store) filteredMoves(t *Term) (moves []*Move, err error) {
	inner, err := s.Moves(t.Parts[0])
	if err != nil {
		return nil, err
	}
	for _, m := range inner {
		fate, name := Passed, m.Name
		if m.Direction != program.Silent {
			fate, name = s.Apply(t.Filter, m.Name)
		}
		switch fate {
		case Passed:
			lifted := m.lift(t, 0)
			lifted.Name = name
			moves = append(moves, lifted)
		case Hidden:
			err = s.EachMessage(m, func(values []value.Value) {
				moves = append(moves, &Move{Values: values, of: t, inner: m})
			})
		case Blocked:
		}
		if err != nil {
			return nil, err
		}
	}
	return moves, nil
}

func (s *Store) parallelMoves(t *Term) (moves []*Move, err error) {
	type port struct {
		name  *Name
		arity int32
	}
	inputs := map[port][]*Move{}
	for i, part := range t.Parts {
		inner, err := s.Moves(part)
		if err != nil {
			return nil, err
		}
		thirdCopy := i >= 2 && part == t.Parts[i-1] && part == t.Parts[i-2]
		for _, m := range inner {
			if thirdCopy && s.leavesOnlyCopies(m, part) {
				continue
			}
			lifted := m.lift(t, i)
			if moves = append(moves, lifted); m.Direction == program.Input {
				inputs[port{m.Name, m.Arity}] = append(inputs[port{m.Name, m.Arity}], lifted)
			}
		}
	}
	for _, out := range moves {
		if out.Direction != program.Output {
			continue
		}
		for _, in := range inputs[port{out.Name, out.Arity}] {
			if in.at == out.at {
				continue
			}
			if accepts, err := s.Accepts(in, out.Values); err != nil {
				return nil, err
			} else if accepts {
				moves = append(moves, &Move{of: t, inner: out.inner, at: out.at, partner: in.inner, partnerAt: in.at})
			}
		}
	}
	return moves, nil
}

// leavesOnlyCopies reports whether a move of part is known to end it or to multiply it.
// In a row of equal parts, the first two then give all the transitions that the others
// would, which spares a model that spawns without end a factor of its size.
func (s *Store) leavesOnlyCopies(m *Move, part *Term) bool {
	if m.of.Kind != Prefix || len(m.of.prefix.written.Variables) > 0 {
		return false
	}
	// The answer must not depend on what the store has met before, or two stores would number their choices differently.
	next, err := s.after(m.of.prefix, nil)
	return err == nil && OnlyCopies(next, part)
}

// Target gives the term after a move. An input needs values that it accepts.
func (s *Store) Target(m *Move, received []value.Value) (*Term, error) {
	if m.of.Kind == Prefix {
		return s.after(m.of.prefix, received)
	}
	if m.of.Kind == Stored {
		return s.storedState(m.of.stored, m.at), nil
	}
	if m.Direction == program.Silent {
		received = m.Values
	}
	inner, err := s.Target(m.inner, received)
	if err != nil {
		return nil, err
	}
	if m.of.Kind == Filtered {
		return s.Filtered(m.of.Filter, inner), nil
	}
	parts := slices.Clone(m.of.Parts)
	if parts[m.at] = inner; m.partner != nil {
		if parts[m.partnerAt], err = s.Target(m.partner, m.inner.Values); err != nil {
			return nil, err
		}
	}
	return s.combine(m.Pos(), true, parts)
}

func (s *Store) after(p *prefix, received []value.Value) (*Term, error) {
	if p.next != nil {
		return p.next, nil
	}
	t, err := s.unfold(p.written.Next.Proc, p.env(received))
	if len(p.written.Variables) == 0 {
		p.next = t
	}
	return t, err
}

// env gives the environment of the body after the prefix.
func (p *prefix) env(received []value.Value) program.Env {
	env := make(program.Env, p.written.Next.Slots)
	copy(env[:len(p.written.Variables)], received)
	for i, slot := range p.written.Next.Captured {
		env[slot] = p.captured[i]
	}
	return env
}

// origin gives the prefix that a move comes from; for a handshake, the output.
func (m *Move) origin() *prefix {
	for m.inner != nil {
		m = m.inner
	}
	return m.of.prefix
}

// Pos gives the position of the prefix that a move comes from.
func (m *Move) Pos() diag.Pos {
	if p := m.origin(); p != nil {
		return p.written.Pos
	}
	return diag.Pos{}
}

// Accepts reports whether the values are within the inline domains of an input.
func (s *Store) Accepts(input *Move, values []value.Value) (bool, error) {
	if input.Arity == 0 {
		return true, s.Spend(1)
	}
	p := input.origin()
	var env program.Env
	for i, v := range p.written.Variables {
		if v.Domain == nil {
			continue
		}
		if env == nil {
			env = p.env(values)
		}
		domain, err := s.machine.Collection(*v.Domain, env)
		if err != nil || domain.Count(values[i]) == 0 {
			return false, err
		}
	}
	return true, s.Spend(1)
}

// EachMessage calls visit with all the values that the environment can give to
// an input. For any other move it calls visit once, with none.
func (s *Store) EachMessage(m *Move, visit func([]value.Value)) error {
	if m.Direction != program.Input || m.Arity == 0 {
		visit(nil)
		return nil
	}
	p := m.origin()
	written, env := p.written, p.env(nil)
	binders := make([]program.Binder, m.Arity)
	for i, v := range written.Variables {
		switch {
		case v.Domain != nil:
			binders[i] = program.Binder{Slot: i, Over: *v.Domain}
		case written.Declared != nil:
			binders[i] = program.Binder{Slot: i, Over: program.Literal(written.Pos, written.Declared.Domains[i])}
		default:
			example := fmt.Sprintf("chan %s: %s0..1;", written.Port.Channel, strings.Repeat("0..1, ", len(binders)-1))
			return diag.Errorf(written.Pos, "the input on %s is visible or hidden, so %s needs a domain: declare `%s` or write %s: 0..1 in the prefix",
				written.Port.Channel, v.Name, example, v.Name)
		}
	}
	count := 0
	_, err := s.machine.Each(binders, env, func() (bool, error) {
		if count++; count > value.MaxItems {
			return false, program.At(written.Pos, value.ErrTooLarge)
		}
		visit(slices.Clone(env[:m.Arity]))
		return true, nil
	})
	return err
}
