package spec

// CNT(p) counts the earlier requests that p matches, with p's expressions as they are now. So a tally
// counts the requests that fit p's constant fields, apart for each combination of values in the other fields.

import (
	"encoding/binary"
	"fmt"

	"ccscheck/linda"
	"ccscheck/linda/internal/syntax"
)

// keyOverhead is about what a map spends on an entry, in bytes.
const keyOverhead = 56

// A counter has the counts of one view for one instance.
type counter struct {
	counted  []*pattern
	tallies  []tally
	requests int64
	size     int    // of the tallies' maps, in bytes
	keys     []byte // a stack of those being made, since CNTs nest
}

type tally struct {
	count int64
	byKey map[string]*int64 // in its place, for a pattern that has expressions

	// Of the request that has not yet been completed.
	fits bool
	key  []byte
}

// addTallies gives each CNT a tally. Those that differ only in their expressions and nots share one.
func (c *compiler) addTallies(counted []*syntax.Primitive) {
	known := map[string]int{}
	for _, source := range counted {
		p := c.pattern(source, false)
		key := fmt.Appendf(nil, "%d", p.op)
		for _, f := range p.fields {
			key = fmt.Appendf(key, " %t %t %s %q", f.open, f.expr != nil, f.value, f.value.Str())
		}
		if _, ok := known[string(key)]; !ok {
			known[string(key)], c.tallies = len(c.tallies), append(c.tallies, p)
		}
		p.tally, c.counted = known[string(key)], append(c.counted, p)
	}
}

func appendKey(key []byte, f linda.Field) []byte {
	if f.IsStr() {
		return append(binary.AppendUvarint(key, uint64(len(f.Str()))), f.Str()...)
	}
	return binary.AppendVarint(key, f.Int64())
}

// note gets ready to count a request, which may still be withdrawn.
func (c *counter) note(patterns []*pattern, op linda.Kind, tuple linda.Tuple) {
	for i, p := range patterns {
		t := &c.tallies[i]
		if t.fits, t.key = p.fits(op, tuple), t.key[:0]; !t.fits || !p.computed {
			continue
		}
		for j, f := range p.fields {
			if f.expr != nil {
				t.key = appendKey(t.key, tuple[j])
			}
		}
	}
}

// commit counts the request that was noted last.
func (c *counter) commit() {
	c.requests++
	for i := range c.tallies {
		switch t := &c.tallies[i]; {
		case !t.fits:
		case len(t.key) == 0:
			t.count++
		case t.byKey[string(t.key)] != nil:
			*t.byKey[string(t.key)]++
		default:
			if t.byKey == nil {
				t.byKey = map[string]*int64{}
			}
			t.byKey[string(t.key)] = new(int64(1))
			c.size += len(t.key) + keyOverhead
		}
	}
}

func (s *scope) count(p *pattern) int64 {
	t := &s.tallies[p.tally]
	n := t.count
	if p.computed {
		start := len(s.keys)
		for _, f := range p.fields {
			if f.expr != nil {
				value := s.value(f.expr)
				s.keys = appendKey(s.keys, value)
			}
		}
		if count := t.byKey[string(s.keys[start:])]; count != nil {
			n = *count
		}
		s.keys = s.keys[:start]
	}
	if p.inverted {
		return s.requests - n
	}
	return n
}
