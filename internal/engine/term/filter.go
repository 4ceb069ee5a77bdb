package term

// Restriction, hiding and relabelling are all functions on names, and so is any
// stack of them. A filter holds such a function as rules, of which the first
// that matches applies; a name that none matches passes unchanged. Filters are
// composed and simplified, so stacks that act alike have one canonical filter.

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"ccscheck/internal/base/intern"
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
	number    uint32
	canonical *Filter
	rules     ruleTable
	// indexed has the channels with more than a few rules.
	indexed map[value.Value]ruleIndex
	spelling
}

// A filter was written as text, or as one filter inside another.
type spelling struct {
	text         string
	inner, outer *Filter
}

// A ruleTable has the rules for each channel.
type ruleTable map[value.Value][]rule

// A rule matches the names whose indices start with its own.
type rule struct {
	indices []value.Value // may hold wildcards, unless the fate is Passed
	fate    Fate
	// If it passes, the matched part of a name becomes this:
	channel value.Value
	prefix  []value.Value
	// If it hides a name that was relabelled first, a store with owners keeps how, since a claim about runs asks what was hidden.
	before renaming
}

// A renaming replaces a name's channel and its first few indices. The zero one changes nothing.
type renaming struct {
	isSet    bool
	replaced int
	channel  value.Value
	prefix   []value.Value
}

// after gives the renaming that applies a rule that passes, and then n.
func (n renaming) after(r rule) renaming {
	if !n.isSet {
		return renaming{true, len(r.indices), r.channel, r.prefix}
	}
	shared := min(n.replaced, len(r.prefix))
	return renaming{true, len(r.indices) + n.replaced - shared, n.channel, slices.Concat(n.prefix, r.prefix[shared:])}
}

func (n renaming) equal(other renaming) bool {
	return n.isSet == other.isSet && n.replaced == other.replaced && n.channel == other.channel && slices.Equal(n.prefix, other.prefix)
}

// filters holds all those of a store.
type filters struct {
	list      []*Filter
	canonical map[string]*Filter
	spelt     map[speltFilter]*Filter
	composed  map[[2]*Filter]*Filter
}

type speltFilter struct {
	canonical *Filter
	spelling
}

func (s *Store) filterNumbered(number uint32) *Filter {
	if int(number) >= len(s.knownFilters) {
		s.mutex.Lock()
		s.knownFilters = s.filters.list
		s.mutex.Unlock()
	}
	return s.knownFilters[number]
}

// covers reports whether indices start with something that pattern matches.
func covers(pattern, indices []value.Value) bool {
	return len(pattern) <= len(indices) && slices.EqualFunc(pattern, indices[:len(pattern)], func(p, v value.Value) bool {
		return p == value.Wildcard || p == v
	})
}

// A store remembers some applications of a filter to a name.
const appliedEntries = 256

type application struct {
	filter   uint32 // one more than its number
	fate     Fate
	from, to Name
}

// Apply gives the fate of a name, and its new name if it passes. In a store with owners, it also gives the name under which one is hidden.
func (s *Store) Apply(f *Filter, name Name) (Fate, Name) {
	if f == nil {
		return Passed, name
	}
	if s.applied == nil {
		s.applied = new([appliedEntries]application)
	}
	a := &s.applied[intern.Mix(0, uint64(name), uint64(f.number))%appliedEntries]
	if a.filter != f.number+1 || a.from != name {
		fate, to := s.apply(f, name)
		*a = application{f.number + 1, fate, name, to}
	}
	return a.fate, a.to
}

func (s *Store) apply(f *Filter, name Name) (Fate, Name) {
	channel, indices := splitName(s.heap, name)
	rules := f.rulesOf(channel)
	place := rules.first(0, indices)
	if place < 0 {
		return Passed, name
	}
	r := &rules.rules[place]
	switch {
	case r.fate == Passed:
		return Passed, s.name(r.channel, slices.Concat(r.prefix, indices[len(r.indices):]))
	case r.before.isSet:
		return r.fate, s.name(r.before.channel, slices.Concat(r.before.prefix, indices[r.before.replaced:]))
	}
	return r.fate, name
}

func (f *Filter) rulesOf(channel value.Value) ruleIndex {
	if x, ok := f.indexed[channel]; ok {
		return x
	}
	return ruleIndex{rules: f.rules[channel]}
}

// compose gives the filter that applies inner and then outer. It may have a rule for each pair of theirs, and tells work of each few.
func (s *Store) compose(inner, outer *Filter, work func(units int)) *Filter {
	if inner == nil || outer == nil {
		return cmp.Or(inner, outer)
	}
	s.mutex.Lock()
	f, known := s.filters.composed[[2]*Filter{inner, outer}]
	s.mutex.Unlock()
	if known {
		return f
	}
	rules := composeRules(inner, outer, s.HasOwners(), work)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	f = s.filters.add(s.heap, rules, spelling{inner: inner, outer: outer})
	// Recursion through a filter must not make its text ever longer.
	for _, part := range []*Filter{inner, outer} {
		if f != nil && f.canonical == part.canonical {
			f = part
		}
	}
	s.filters.composed[[2]*Filter{inner, outer}] = f
	return f
}

func composeRules(inner, outer *Filter, namesHidden bool, work func(units int)) ruleTable {
	rules := ruleTable{}
	for channel, list := range inner.rules {
		for _, r := range list {
			if r.fate == Passed {
				cases := r.followedBy(outer.rulesOf(r.channel), namesHidden)
				rules[channel] = append(rules[channel], cases...)
				work(len(cases))
			}
			rules[channel] = append(rules[channel], r)
		}
	}
	for channel, list := range outer.rules {
		rules[channel] = append(rules[channel], list...)
	}
	return rules
}

// followedBy gives the cases of a renaming rule that meet the outer rules.
func (r rule) followedBy(outer ruleIndex, namesHidden bool) []rule {
	var cases []rule
	for _, o := range outer.meeting(r.prefix) {
		shared := min(len(o.indices), len(r.prefix))
		both := rule{indices: slices.Concat(r.indices, o.indices[shared:]), fate: o.fate, channel: o.channel, prefix: slices.Concat(o.prefix, r.prefix[shared:])}
		if namesHidden && o.fate == Hidden {
			both.before = o.before.after(r)
		}
		cases = append(cases, both)
	}
	return cases
}

// filter gives the filter with these rules and this text.
func (s *Store) filter(rules ruleTable, text string) *Filter {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.filters.add(s.heap, rules, spelling{text: text})
}

// add simplifies some rules, and gives their filter with this spelling.
func (all *filters) add(h *value.Heap, rules ruleTable, written spelling) *Filter {
	var key []byte
	for _, channel := range slices.Sorted(maps.Keys(rules)) {
		rules[channel] = simplify(h, channel, rules[channel])
		for _, r := range rules[channel] {
			head := []value.Value{channel, value.Value(r.fate)}
			if r.before.isSet {
				head = append(append(head, value.Value(r.before.replaced), r.before.channel), r.before.prefix...)
			}
			key = appendWords(appendWords(key, head), r.indices)
			if r.fate == Passed {
				key = appendWords(appendWords(key, []value.Value{r.channel}), r.prefix)
			}
		}
	}
	if len(key) == 0 {
		return nil
	}
	if all.list == nil {
		all.canonical, all.spelt, all.composed = map[string]*Filter{}, map[speltFilter]*Filter{}, map[[2]*Filter]*Filter{}
	}
	canonical := all.canonical[string(key)]
	if f := all.spelt[speltFilter{canonical, written}]; f != nil {
		return f
	}
	f := &Filter{uint32(len(all.list)), canonical, rules, map[value.Value]ruleIndex{}, written}
	for channel, list := range rules {
		if len(list) > fewRules {
			f.indexed[channel] = indexRules(list)
		}
	}
	if canonical == nil {
		f.canonical = f
		all.canonical[string(key)] = f
	}
	all.spelt[speltFilter{f.canonical, written}] = f
	all.list = append(all.list, f)
	return f
}

func appendWords(key []byte, words []value.Value) []byte {
	key = binary.AppendUvarint(key, uint64(len(words)))
	for _, word := range words {
		key = binary.AppendUvarint(key, uint64(word))
	}
	return key
}

// simplify drops the rules that never match or change nothing, and orders the rest.
func simplify(h *value.Heap, channel value.Value, rules []rule) []rule {
	var live []rule
	wild, index := false, indexRules(rules)
	for i, r := range rules {
		if index.first(0, r.indices) == i {
			live = append(live, r)
			wild = wild || slices.Contains(r.indices, value.Wildcard)
		}
	}
	if wild {
		return live // rules may overlap in part, so their order matters
	}
	sortRules(h, live)
	index = indexRules(live)
	var needed []rule
	for i, r := range live {
		fallback := rule{fate: Passed, channel: channel}
		if at := index.first(i+1, r.indices); at >= 0 {
			fallback = live[at]
		}
		if !r.agreesWith(fallback) {
			needed = append(needed, r)
		}
	}
	return needed
}

// agreesWith reports whether a wider rule does the same to the names that r matches.
func (r rule) agreesWith(wider rule) bool {
	if r.fate != Passed || wider.fate != Passed {
		return r.fate == wider.fate && r.before.equal(wider.before)
	}
	return r.channel == wider.channel && slices.Equal(r.prefix, slices.Concat(wider.prefix, r.indices[len(wider.indices):]))
}

// sortRules puts the more specific rules first.
func sortRules(h *value.Heap, rules []rule) {
	slices.SortStableFunc(rules, func(a, b rule) int {
		return cmp.Or(len(b.indices)-len(a.indices), slices.CompareFunc(a.indices, b.indices, h.Compare))
	})
}
