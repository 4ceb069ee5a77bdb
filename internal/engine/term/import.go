package term

// A store frees nothing. So work that goes on for ever moves the terms that it still needs to a new store.

import (
	"ccscheck/internal/lang/value"
)

// Renewed gives an empty store for the same program, which knows the constants that s has evaluated. Neither may observe or cover.
func (s *Store) Renewed() *Store {
	renewed := newStore(s.Context(), &shared{points: s.points}, s.heap.Fresh())
	renewed.machine, _ = s.machine.MovedTo(renewed.heap)
	return renewed
}

// Import gives a term of the store that s was renewed from as a canonical term of s.
func (s *Store) Import(from *Store, t Term) (imported Term, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.Canonical(s.importTerm(from, from.Canonical(t))), nil
}

func (s *Store) importTerm(from *Store, t Term) Term {
	switch from.Kind(t) {
	case Sequential:
		point, data := s.points[from.number(t)], s.importAll(from, from.words(t))
		env := s.machine.PushEnv(point.Slots())
		point.Restore(env, data)
		imported := s.closure(point, env)
		s.machine.PopEnv(env)
		return imported
	case Parallel:
		parts := from.Parts(t)
		for i, part := range parts {
			parts[i] = s.importTerm(from, part)
		}
		return s.Parallel(parts)
	case Filtered:
		filter, part := from.Unfilter(t)
		return s.Filtered(s.ImportFilter(from, filter), s.importTerm(from, part))
	}
	return t
}

func (s *Store) importAll(from *Store, values []value.Value) []value.Value {
	imported := make([]value.Value, len(values))
	for i, v := range values {
		imported[i] = s.heap.Import(from.heap, v)
	}
	return imported
}

// ImportFilter is [Store.Import] for a filter, which may be nil.
func (s *Store) ImportFilter(from *Store, f *Filter) *Filter {
	if f == nil {
		return nil
	}
	rules := ruleTable{}
	for channel, list := range f.rules {
		channel = s.heap.Import(from.heap, channel)
		for _, r := range list {
			imported := rule{indices: s.importAll(from, r.indices), fate: r.fate, channel: s.heap.Import(from.heap, r.channel), prefix: s.importAll(from, r.prefix)}
			rules[channel] = append(rules[channel], imported)
		}
	}
	return s.filter(rules, "").canonical
}
