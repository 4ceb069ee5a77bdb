package mucalc

// Matching patterns with labels is a join, done by hashing. A pattern's shape says
// how many indices and values it has, and which parts of them are free of _. Patterns of one
// channel and shape share a table, keyed by a hash of the values in those places, and
// each label of the channel is looked up once in each such table. So 10,000 patterns
// a(1), a(2) and so on meet 10,000 labels in linear time. Both may be added at any time.

import (
	"hash/maphash"
	"slices"
	"strings"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A matcher calls found for each pair of a pattern and a label that match, with the pattern's set.
type matcher struct {
	found    func(set int32, label lts.Label)
	alphabet *lts.Alphabet
	known    int // labels
	seed     maphash.Seed
	// Patterns with _ may each match most labels. Poll, unless nil, bounds that work. After err, some pairs have not been found.
	poll *limit.Poller
	err  error
	// once says that a pattern is dropped at the first label that matches it.
	once bool

	// These two are by [lts.LabelKey]. The second has the first keyed labels, and is made when a literal comes.
	literals map[string][]int32
	byKey    map[string][]lts.Label
	keyed    int
	ports    map[port]*portTables
}

type port struct {
	direction lts.Direction
	channel   string
}

type portTables struct {
	labels []lts.Label
	tables map[shape]*shapeTable
}

type shape struct {
	indices, values int // no values is anyValues
	exact           bool
	// mask has a mark for each index and then each value.
	mask string
}

// The marks of a mask. A value is free of _, or is skipped, or has a mark for each of its items between two brackets.
const whole, skipped, opening, closing = '=', '_', '(', ')'

const anyValues = -1

type shapeTable struct {
	patterns map[uint64][]member
	// labels holds those among the port's first indexed that fit the shape.
	labels  map[uint64][]lts.Label
	indexed int
}

// A member is a pattern of a set.
type member struct {
	set    int32
	action *lts.Action
}

func newMatcher(found func(set int32, label lts.Label)) *matcher {
	return &matcher{found: found, seed: maphash.MakeSeed(), literals: map[string][]int32{}, ports: map[port]*portTables{}}
}

// spend records work, and reports whether it may go on.
func (m *matcher) spend(work int) bool {
	if m.poll != nil && m.err == nil {
		m.err = m.poll.Spend(work)
	}
	return m.err == nil
}

func (m *matcher) port(action *lts.Action) *portTables {
	key := port{action.Direction, action.Channel}
	if m.ports[key] == nil {
		m.ports[key] = &portTables{}
	}
	return m.ports[key]
}

// addLabels takes the labels that are new in an alphabet, which must extend the one before.
func (m *matcher) addLabels(alphabet *lts.Alphabet) {
	m.alphabet = alphabet
	for texts := alphabet.Texts(); m.known < len(texts) && m.spend(1); m.known++ {
		label := lts.Label(m.known)
		var action lts.Action
		if len(m.ports) > 0 {
			action = m.place(label)
		}
		m.match(label, texts[label], &action)
	}
}

// place files a label under its port. That waits until some pattern has a port, so literals alone need no actions.
func (m *matcher) place(label lts.Label) lts.Action {
	action := m.alphabet.Action(label)
	if action.Channel != "" {
		p := m.port(&action)
		p.labels = append(p.labels, label)
	}
	return action
}

// match finds the patterns of one label.
func (m *matcher) match(label lts.Label, text string, action *lts.Action) {
	if len(m.literals) > 0 {
		for _, set := range m.literals[lts.LabelKey(text)] {
			m.found(set, label)
		}
	}
	p := m.ports[port{action.Direction, action.Channel}]
	if p == nil {
		return
	}
	for s, table := range p.tables {
		if !m.spend(1) || !s.fits(action) {
			continue
		}
		key := m.hash(s, action)
		patterns := table.patterns[key]
		kept := patterns[:0]
		for _, pattern := range patterns {
			matches := m.spend(1) && pattern.matches(action)
			if matches {
				m.found(pattern.set, label)
			}
			if !matches || !m.once {
				kept = append(kept, pattern)
			}
		}
		if len(kept) < len(patterns) {
			table.patterns[key] = kept
		}
	}
}

func (m *matcher) addPatterns(set int32, patterns []Pattern) {
	for i := range patterns {
		if p := &patterns[i]; p.Literal {
			m.addLiteral(set, p.Text)
		} else {
			m.addMember(member{set, p.structure()}, p.Exact)
		}
	}
}

func (m *matcher) addLiteral(set int32, text string) {
	key := lts.LabelKey(text)
	m.literals[key] = append(m.literals[key], set)
	if m.byKey == nil {
		m.byKey = map[string][]lts.Label{}
	}
	for ; m.keyed < m.known; m.keyed++ {
		other := lts.LabelKey(m.alphabet.Texts()[m.keyed])
		m.byKey[other] = append(m.byKey[other], lts.Label(m.keyed))
	}
	for _, label := range m.byKey[key] {
		m.found(set, label)
	}
}

func (m *matcher) addMember(pattern member, exact bool) {
	if len(m.ports) == 0 {
		for label := range m.known {
			m.place(lts.Label(label))
		}
	}
	p, s := m.port(pattern.action), shapeOf(pattern.action, exact)
	if p.tables == nil {
		p.tables = map[shape]*shapeTable{}
	}
	table := p.tables[s]
	if table == nil {
		table = &shapeTable{patterns: map[uint64][]member{}, labels: map[uint64][]lts.Label{}}
		p.tables[s] = table
	}
	for _, label := range p.labels[table.indexed:] {
		if action := m.alphabet.Action(label); s.fits(&action) {
			key := m.hash(s, &action)
			table.labels[key] = append(table.labels[key], label)
		}
	}
	table.indexed = len(p.labels)
	key := m.hash(s, pattern.action)
	table.patterns[key] = append(table.patterns[key], pattern)
	if !m.spend(len(table.labels[key])) {
		return
	}
	for _, label := range table.labels[key] {
		if action := m.alphabet.Action(label); pattern.matches(&action) {
			m.found(pattern.set, label)
		}
	}
}

func shapeOf(pattern *lts.Action, exact bool) shape {
	s := shape{indices: len(pattern.Indices), values: len(pattern.Values), exact: exact}
	if pattern.Values == nil {
		s.values = anyValues
	}
	s.mask = string(appendMask(appendMask(nil, pattern.Indices), pattern.Values))
	return s
}

func appendMask(mask []byte, values []lts.Value) []byte {
	for _, v := range values {
		switch {
		case !hasAny(v):
			mask = append(mask, whole)
		case v.Kind == lts.KindAny || v.Kind == lts.KindSet || v.Kind == lts.KindBag || v.Kind == lts.KindMap: // their items have no places
			mask = append(mask, skipped)
		default:
			mask = append(appendMask(append(mask, opening), v.Items), closing)
		}
	}
	return mask
}

func hasAny(v lts.Value) bool { return v.Kind == lts.KindAny || slices.ContainsFunc(v.Items, hasAny) }

func (s shape) fits(action *lts.Action) bool {
	indicesFit := s.indices == len(action.Indices) || s.indices < len(action.Indices) && !s.exact
	return indicesFit && (s.values == anyValues || s.values == len(action.Values))
}

// matches takes an action that fits the pattern's shape.
func (p member) matches(action *lts.Action) bool {
	indices, values := p.action.Indices, p.action.Values
	return slices.EqualFunc(indices, action.Indices[:len(indices)], lts.Value.Matches) &&
		slices.EqualFunc(values, action.Values[:len(values)], lts.Value.Matches)
}

// hash takes an action that fits the shape.
func (m *matcher) hash(s shape, action *lts.Action) uint64 {
	h, rest := m.mixMasked(0, s.mask, action.Indices[:s.indices])
	h, _ = m.mixMasked(h, rest, action.Values)
	return h
}

// mixMasked mixes in what a mask marks as whole, until the values or their marks end. It gives the rest of the mask.
// Values with other numbers of items than the mask has match no pattern, so any hash will do for them.
func (m *matcher) mixMasked(h uint64, mask string, values []lts.Value) (uint64, string) {
	for i := 0; i < len(values) && mask != "" && mask[0] != closing; i++ {
		mark := mask[0]
		mask = mask[1:]
		switch mark {
		case whole:
			h = m.mix(h, values[i])
		case opening:
			h, mask = m.mixMasked(h, mask, values[i].Items)
			mask = strings.TrimPrefix(mask, string(closing))
		}
	}
	return h, mask
}

func (m *matcher) mix(h uint64, v lts.Value) uint64 {
	h = maphash.Comparable(m.seed, [2]uint64{h + uint64(len(v.Items)), uint64(v.Int)})
	if v.Text != "" {
		h ^= maphash.String(m.seed, v.Text)
	}
	// A sum does not depend on the order, as the match of a set, a bag or a map does not.
	sum, width := h, len(v.Items)
	switch v.Kind {
	case lts.KindSet, lts.KindBag:
		width = 1
	case lts.KindMap:
		width = 2
	}
	for entry := range slices.Chunk(v.Items, max(width, 1)) {
		part := h
		for _, item := range entry {
			part = m.mix(part, item)
		}
		sum += part
	}
	return sum
}
