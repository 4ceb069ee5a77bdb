package lts

// The silent labels of an .aut file: those that its reader names, or else i.

import (
	"context"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"ccscheck/internal/base/limit"
)

// SplitLabels cuts a list such as `a, b(1, 2), "c, d"` at the commas outside brackets and quotes.
// An entry may be in double quotes, inside which two stand for one. Empty entries are dropped.
func SplitLabels(list string) (entries []string) {
	for _, entry := range splitOutside(list, ',') {
		if len(entry) > 1 && isQuoted(entry) && strings.HasSuffix(entry, `"`) {
			entry = strings.ReplaceAll(entry[1:len(entry)-1], `""`, `"`)
		}
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// A hider takes the entries of [AutOptions.Silent] out of labels.
type hider struct {
	// These hold the entries by their keys as quoted labels, and as unquoted ones.
	quoted, unquoted map[string][]string
	matched          func(entry string)
}

func newHider(opts AutOptions) hider {
	h := hider{map[string][]string{}, map[string][]string{}, opts.Matched}
	for _, entry := range opts.Silent {
		key, bareKey := LabelKey(entry), LabelKey(withoutBlanks(entry))
		h.quoted[key], h.unquoted[bareKey] = append(h.quoted[key], entry), append(h.unquoted[bareKey], entry)
	}
	return h
}

// hide gives what is left of a label.
func (h hider) hide(text string, quoted bool) string {
	if len(h.quoted) == 0 && !strings.Contains(text, "|") {
		return text
	}
	entries := h.unquoted
	if quoted {
		entries = h.quoted
	}
	parts := MultiAction(text)
	count := len(parts)
	parts = slices.DeleteFunc(parts, func(part string) bool {
		key := LabelKey(part)
		indexed, _, _ := strings.Cut(key, "(")
		name, _, _ := strings.Cut(indexed, "[")
		return h.hasAny(entries, key, indexed, name) || part == "tau"
	})
	switch {
	case h.hasAny(entries, LabelKey(text)) || len(parts) == 0:
		return "tau"
	case len(parts) == count:
		return text
	}
	return strings.Join(parts, "|")
}

// hasAny reports whether some entry has one of the keys, and tells of all that do.
func (h hider) hasAny(entries map[string][]string, keys ...string) (found bool) {
	for _, key := range keys {
		for _, entry := range entries[key] {
			found = true
			if h.matched != nil {
				h.matched(entry)
			}
		}
	}
	return found
}

// stepsOfI marks the silent transitions that their file has as i, and those of them that it has as tau too.
type stepsOfI struct{ all, alsoTau *bitset.BitSet }

// silenceI turns the last label, i, into tau, in place.
func (r *Rows) silenceI() *stepsOfI {
	i := Label(len(r.Labels) - 1)
	was := &stepsOfI{bitset.New(uint(len(r.Edges))), bitset.New(0)}
	var end uint32
	for s := range State(r.States) {
		row := r.Out(s)
		twice := targetsOfBoth(row, i)
		r.First[s] = end
		for _, e := range row {
			if e.Label == Tau && twice[e.To] {
				continue
			}
			if e.Label == i {
				e.Label = Tau
				was.all.Set(uint(end))
				if twice[e.To] {
					was.alsoTau.Set(uint(end))
				}
			}
			r.Edges[end] = e
			end++
		}
	}
	r.First[r.States] = end
	r.Labels, r.Edges = r.Labels[:i:i], r.Edges[:end]
	return was
}

// targetsOfBoth says where a row leads both by tau and by another label.
func targetsOfBoth(row []Edge, label Label) map[State]bool {
	var both map[State]bool
	for _, e := range row {
		if e.Label == Tau {
			if both == nil {
				both = map[State]bool{}
			}
			both[e.To] = false
		}
	}
	if both == nil {
		return nil
	}
	for _, e := range row {
		if _, silent := both[e.To]; silent && e.Label == label {
			both[e.To] = true
		}
	}
	return both
}

// HasSilentI reports whether l is from an .aut file with steps i, which were taken as silent only by default.
func (l *LTS) HasSilentI() bool { return l.wasI != nil && l.wasI.all.Any() }

// WithVisibleI gives l with such steps as i again. Package verify uses that for a formula that names i.
func (l *LTS) WithVisibleI(ctx context.Context) (*LTS, error) {
	if !l.HasSilentI() {
		return l, nil
	}
	i := Label(len(l.Labels()))
	rows := Rows{Labels: slices.Concat(l.Labels(), []string{"i"}), Initial: l.Initial(), States: l.States()}
	arena := limit.NewArena(ctx)
	rows.First = limit.Array[uint32](arena, l.States()+1)
	rows.Edges = limit.Array[Edge](arena, l.Transitions()+int(l.wasI.alsoTau.Count()))[:0]
	if arena.Err() != nil {
		return nil, arena.Err()
	}
	for s := range l.States() {
		for at := uint(l.rows.First[s]); at < uint(l.rows.First[s+1]); at++ {
			e := l.rows.Edges[at]
			if l.wasI.alsoTau.Test(at) {
				rows.Edges = append(rows.Edges, e)
			}
			if l.wasI.all.Test(at) {
				e.Label = i
			}
			rows.Edges = append(rows.Edges, e)
		}
		rows.First[s+1] = uint32(len(rows.Edges))
	}
	return FromRows(rows)
}
