package term

// No text of a model tells its symmetric values apart. So the term with permuted data does what the first does, with permuted actions.

import (
	"slices"

	"ccscheck/internal/lang/value"
)

// Permute gives the canonical term of t with its symmetric values permuted.
func (s *Store) Permute(t Term, p value.Permutation) (image Term, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.Canonical(s.permute(s.Canonical(t), p)), nil
}

func (s *Store) permute(t Term, p value.Permutation) Term {
	switch s.Kind(t) {
	case Sequential:
		return s.permuteClosure(t, p)
	case Parallel:
		parts := s.Parts(t)
		for i, part := range parts {
			parts[i] = s.permute(part, p)
		}
		return s.Parallel(parts)
	case Filtered:
		filter, part := s.Unfilter(t)
		return s.Filtered(s.permuteFilter(filter, p), s.permute(part, p))
	case Marked:
		words := s.words(t)
		return s.mark(s.permute(Term(words[bareWord]), p), words[ownerWord], s.permuteCalls(t, p))
	}
	return t
}

func (s *Store) permuteClosure(t Term, p value.Permutation) Term {
	point, before := s.points[s.number(t)], s.extent()
	for _, word := range s.words(t) {
		s.data = append(s.data, s.heap.Permute(word, p))
	}
	if slices.Equal(s.data[before.data:], s.words(t)) {
		s.truncate(before)
		return t
	}
	env := s.machine.PushEnv(point.Slots())
	point.Restore(env, s.data[before.data:])
	s.truncate(before)
	image := s.closure(point, env)
	s.machine.PopEnv(env)
	return image
}

func (s *Store) permuteAll(values []value.Value, p value.Permutation) []value.Value {
	images := slices.Clone(values)
	for i, v := range values {
		images[i] = s.heap.Permute(v, p)
	}
	return images
}

// permuteCalls gives the words of the calls of a marked term, in the order of [Store.callWords].
func (s *Store) permuteCalls(t Term, p value.Permutation) []value.Value {
	var calls [][]value.Value
	s.EachCall(t, func(sight int, args []value.Value) {
		calls = append(calls, append([]value.Value{value.Value(sight)}, s.permuteAll(args, p)...))
	})
	slices.SortFunc(calls, slices.Compare)
	return slices.Concat(calls...)
}

func (s *Store) permuteFilter(f *Filter, p value.Permutation) *Filter {
	rules, changed := ruleTable{}, false
	for channel, list := range f.rules {
		for _, r := range list {
			image := rule{s.permuteAll(r.indices, p), r.fate, r.channel, s.permuteAll(r.prefix, p), r.before}
			image.before.prefix = s.permuteAll(r.before.prefix, p)
			changed = changed || !slices.Equal(image.indices, r.indices) || !slices.Equal(image.prefix, r.prefix) || !image.before.equal(r.before)
			rules[channel] = append(rules[channel], image)
		}
	}
	if !changed {
		return f
	}
	return s.filter(rules, "")
}

// DropOwners makes all the processes of a store that has owners the first one. It must come before any term is made.
func (s *Store) DropOwners() { s.observed.oneOwner = true }
