package term

// Restriction, hiding and relabelling are all functions on names, and so is any
// stack of them. A filter holds such a function as rules, of which the first
// that matches applies; a name that none matches passes unchanged. Filters are
// composed, simplified and hash-consed, so stacks that act alike are one filter.

import (
	"cmp"
	"maps"
	"slices"

	"ccscheck/internal/lang/value"
)

// A Fate is what a filter does to an action.
type Fate uint8

// The fates.
const (
	Passed Fate = iota // perhaps under another name
	Blocked
	Hidden
)

// A Filter is a function on names. The nil filter passes every name unchanged.
type Filter struct {
	id    uint32
	rules map[string][]rule // by channel
	// A filter was first written as text, or as one filter inside another.
	text         string
	inner, outer *Filter
}

// A rule matches the names whose indices start with its own.
type rule struct {
	indices []value.Value // may hold wildcards, unless the fate is Passed
	fate    Fate
	// If it passes, the matched part of a name becomes this:
	channel string
	prefix  []value.Value
}

// covers reports whether indices start with something that pattern matches.
func covers(pattern, indices []value.Value) bool {
	return len(pattern) <= len(indices) && slices.EqualFunc(pattern, indices[:len(pattern)], func(p, v value.Value) bool {
		return p == value.Wildcard || value.Equal(p, v)
	})
}

// Apply gives the fate of a name, and its new name if it passes.
func (s *Store) Apply(f *Filter, name *Name) (Fate, *Name) {
	if f == nil {
		return Passed, name
	}
	for _, r := range f.rules[name.Channel] {
		if !covers(r.indices, name.Indices) {
			continue
		}
		if r.fate != Passed {
			return r.fate, nil
		}
		return Passed, s.Name(r.channel, slices.Concat(r.prefix, name.Indices[len(r.indices):]))
	}
	return Passed, name
}

// Compose gives the filter that applies inner and then outer.
func (s *Store) Compose(inner, outer *Filter) *Filter {
	if inner == nil || outer == nil {
		return cmp.Or(inner, outer)
	}
	if f, ok := s.composed[[2]*Filter{inner, outer}]; ok {
		return f
	}
	rules := map[string][]rule{}
	for channel, list := range inner.rules {
		for _, r := range list {
			if r.fate == Passed {
				rules[channel] = append(rules[channel], r.followedBy(outer.rules[r.channel])...)
			}
			rules[channel] = append(rules[channel], r)
		}
	}
	for channel, list := range outer.rules {
		rules[channel] = append(rules[channel], list...)
	}
	f := s.filter(&Filter{rules: rules, inner: inner, outer: outer})
	s.composed[[2]*Filter{inner, outer}] = f
	return f
}

// followedBy gives the cases of a renaming rule that meet the outer rules.
func (r rule) followedBy(outer []rule) []rule {
	var cases []rule
	for _, o := range outer {
		shared := min(len(o.indices), len(r.prefix))
		if covers(o.indices[:shared], r.prefix) {
			cases = append(cases, rule{slices.Concat(r.indices, o.indices[shared:]), o.fate, o.channel, slices.Concat(o.prefix, r.prefix[shared:])})
		}
	}
	return cases
}

// filter simplifies and hash-conses f.
func (s *Store) filter(f *Filter) *Filter {
	var key []byte
	for _, channel := range slices.Sorted(maps.Keys(f.rules)) {
		list := simplify(channel, f.rules[channel])
		if f.rules[channel] = list; len(list) == 0 {
			delete(f.rules, channel)
		}
		for _, r := range list {
			key = s.values.Append(append(append(key, channel...), 0, byte(r.fate)), r.indices)
			if r.fate == Passed {
				key = s.values.Append(append(append(key, r.channel...), 0), r.prefix)
			}
		}
	}
	if len(key) == 0 {
		return nil
	}
	if known := s.filters[string(key)]; known != nil {
		return known
	}
	f.id = uint32(len(s.filters))
	s.filters[string(key)] = f
	return f
}

// simplify drops the rules that never match or change nothing, and orders the rest.
func simplify(channel string, rules []rule) []rule {
	var live []rule
	wild := false
	for _, r := range rules {
		if !slices.ContainsFunc(live, func(earlier rule) bool { return covers(earlier.indices, r.indices) }) {
			live = append(live, r)
			wild = wild || slices.Contains(r.indices, value.Wildcard)
		}
	}
	if wild {
		return live // rules may overlap in part, so their order matters
	}
	sortRules(live)
	var needed []rule
	for i, r := range live {
		fallback := rule{fate: Passed, channel: channel}
		if at := slices.IndexFunc(live[i+1:], func(later rule) bool { return covers(later.indices, r.indices) }); at >= 0 {
			fallback = live[i+1+at]
		}
		same := r.fate == fallback.fate && (r.fate != Passed ||
			r.channel == fallback.channel && slices.EqualFunc(r.prefix, slices.Concat(fallback.prefix, r.indices[len(fallback.indices):]), value.Equal))
		if !same {
			needed = append(needed, r)
		}
	}
	return needed
}

// sortRules puts the more specific rules first.
func sortRules(rules []rule) {
	slices.SortStableFunc(rules, func(a, b rule) int {
		return cmp.Or(len(b.indices)-len(a.indices), slices.CompareFunc(a.indices, b.indices, value.Compare))
	})
}
