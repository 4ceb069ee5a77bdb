package diag

import (
	"cmp"
	"slices"
	"unicode/utf8"
)

// Places is [Pos.Place] for many positions, and scans each source once. The places have no Text.
func Places(positions []Pos) []Place {
	originals, bySource := make([]Pos, len(positions)), map[*Source][]int{}
	for i, p := range positions {
		originals[i] = p.original()
		if source := originals[i].Source; source != nil {
			bySource[source] = append(bySource[source], i)
		}
	}
	places := make([]Place, len(positions))
	for source, indices := range bySource {
		slices.SortFunc(indices, func(i, j int) int { return cmp.Compare(originals[i].Offset, originals[j].Offset) })
		place, at := Place{File: source.Name, Line: 1, Column: 1}, 0
		for _, i := range indices {
			for at < min(originals[i].Offset, len(source.Text)) {
				r, size := utf8.DecodeRuneInString(source.Text[at:])
				switch {
				case r == '\n' && at > 0 && source.Text[at-1] == '\r':
				case r == '\n' || r == '\r':
					place.Line, place.Column = place.Line+1, 1
				default:
					place.Column++
				}
				at += size
			}
			places[i] = place
		}
	}
	return places
}
