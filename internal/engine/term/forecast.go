package term

// What a component may do from now on, as far as its text shows.

import (
	"fmt"
	"slices"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// NewForecaster gives one that works with s.
func (s *Store) NewForecaster() *program.Forecaster {
	return program.NewForecaster(s.machine, s.points)
}

// An Outlook is what a component may do after its next step. Its uses have yet to pass its filter.
type Outlook struct {
	Filter    *Filter
	Forecasts []*program.Forecast
	// Unbounded says that it may use any channel.
	Unbounded bool
	// IsQueue is as for [program.Forecaster.IsQueue]. Its appends are still inputs after its filter.
	IsQueue bool
}

// Outlook gives that of a component. Earlier is as for [program.Forecaster.After].
func (s *Store) Outlook(f *program.Forecaster, t Term, earlier program.Variants) (o Outlook, err error) {
	defer s.machine.Catch(s.begin(), &err)
	o.Filter, t = s.Unfilter(t)
	if _, t = s.bare(t); s.Kind(t) != Sequential {
		o.Unbounded = t != 0
		return o, nil
	}
	hidesInput := false
	s.eachLeaf(t, nil, func(_ Term, leaf node) {
		if leaf.kind == termNode {
			o.Unbounded = true
			return
		}
		written := s.prefixAt(leaf.number)
		action, captured := s.actionOf(written, s.data[leaf.at:])
		if action.Direction == program.Input {
			fate, _ := s.Apply(o.Filter, action.Name)
			hidesInput = hidesInput || fate == Hidden
		}
		forecast := f.After(written, captured, earlier)
		o.Forecasts, o.Unbounded = append(o.Forecasts, forecast), o.Unbounded || forecast.Unbounded
	})
	if agent := s.points[s.number(t)].Agent; agent != nil && !hidesInput {
		o.IsQueue = f.IsQueue(agent, s.words(t))
	}
	return o, nil
}

// OnlyCarries is [program.Forecaster.OnlyCarries] for an offer.
func (s *Store) OnlyCarries(f *program.Forecaster, o *Offers, at int) (carries bool, err error) {
	defer s.machine.Catch(s.begin(), &err)
	written := s.prefixOf(o, &o.List[at]).written
	return written != nil && f.OnlyCarries(written), nil
}

// Tokens gives a message of strings that are not text, so that no model has them. They differ from each other, and from those of any other serial number.
func (s *Store) Tokens(arity int32, serial int) Message {
	tokens := make([]value.Value, arity)
	for i := range tokens {
		tokens[i] = s.heap.String(fmt.Sprintf("\xff\x00token %d %d", serial, i))
	}
	return s.message(tokens)
}

// Use gives the use that a visible action is.
func (s *Store) Use(a Action) program.ChannelUse {
	channel, indices := splitName(s.heap, a.Name)
	return program.ChannelUse{Channel: channel, Indices: indices, Arity: a.Arity, Direction: a.Direction}
}

// NameOf gives the name of a use whose indices are all known.
func (s *Store) NameOf(u program.ChannelUse) Name { return s.name(u.Channel, u.Indices) }

// AppendPassing appends uses that cover all that a use may become, if it passes f.
func (f *Filter) AppendPassing(passing []program.ChannelUse, u program.ChannelUse) []program.ChannelUse {
	if f == nil {
		return append(passing, u)
	}
	for _, r := range f.rules[u.Channel] {
		mayMatch := len(r.indices) <= len(u.Indices) && slices.EqualFunc(r.indices, u.Indices[:len(r.indices)], func(a, b value.Value) bool {
			return a == b || a == value.Wildcard || b == value.Wildcard
		})
		if mayMatch && r.fate == Passed {
			renamed := u
			renamed.Channel, renamed.Indices = r.channel, slices.Concat(r.prefix, u.Indices[len(r.indices):])
			passing = append(passing, renamed)
		}
		if covers(r.indices, u.Indices) {
			return passing
		}
	}
	return append(passing, u)
}
