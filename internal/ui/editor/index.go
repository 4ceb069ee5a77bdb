package editor

// The names of a model by position, and by what they stand for.

import (
	"cmp"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
)

// A thing is some symbols that must keep one name. Most are a single symbol.
type thing struct {
	// mentions has each position once, by file and then by offset.
	mentions []survey.Mention
}

// A name is one position, with its thing.
type name struct {
	survey.Mention
	*thing
}

type index struct {
	// all is by file and then by offset.
	all    []name
	order  map[*diag.Source]int
	things map[survey.Symbol]*thing
}

func newIndex(model *survey.Model) *index {
	x := &index{order: map[*diag.Source]int{}, things: map[survey.Symbol]*thing{}}
	for i, f := range model.Files {
		x.order[f.Source] = i
	}
	mentions := slices.Clone(model.Mentions)
	slices.SortStableFunc(mentions, func(a, b survey.Mention) int { return x.compare(a.Pos, b.Pos) })

	tied := ties{}
	for i := 1; i < len(mentions); i++ {
		if mentions[i-1].Pos == mentions[i].Pos {
			tied.join(mentions[i-1].Symbol, mentions[i].Symbol)
		}
	}
	for i, m := range mentions {
		leader := tied.leader(m.Symbol)
		t := x.things[leader]
		if t == nil {
			t = &thing{}
			x.things[leader] = t
		}
		x.things[m.Symbol] = t
		if i == 0 || mentions[i-1].Pos != m.Pos {
			t.mentions, x.all = append(t.mentions, m), append(x.all, name{m, t})
		}
	}
	return x
}

// ties is a forest of disjoint sets: it has the parent of each symbol that leads no set.
type ties map[survey.Symbol]survey.Symbol

func (t ties) leader(s survey.Symbol) survey.Symbol {
	parent, follows := t[s]
	if !follows {
		return s
	}
	t[s] = t.leader(parent)
	return t[s]
}

func (t ties) join(a, b survey.Symbol) {
	if a, b = t.leader(a), t.leader(b); a != b {
		t[b] = a
	}
}

func (x *index) compare(a, b diag.Pos) int {
	if a.Source == b.Source {
		return cmp.Compare(a.Offset, b.Offset)
	}
	return cmp.Compare(x.order[a.Source], x.order[b.Source])
}

// from gives the names that start at or after a position.
func (x *index) from(pos diag.Pos) []name {
	i, _ := slices.BinarySearchFunc(x.all, pos, func(n name, pos diag.Pos) int { return x.compare(n.Pos, pos) })
	return x.all[i:]
}

// at gives the name that starts at a position.
func (x *index) at(pos diag.Pos) (name, bool) {
	if rest := x.from(pos); len(rest) > 0 && rest[0].Pos == pos {
		return rest[0], true
	}
	return name{}, false
}

// within gives the names of a source that start in a range.
func (x *index) within(source *diag.Source, r Range) []name {
	rest := x.from(diag.Pos{Source: source, Offset: r.Start})
	return rest[:len(rest)-len(x.from(diag.Pos{Source: source, Offset: r.End}))]
}

// definitions gives those of t. A channel need not be declared, and then its first mention serves.
func (t *thing) definitions() (found []survey.Mention) {
	for _, m := range t.mentions {
		if m.Defines {
			found = append(found, m)
		}
	}
	if found == nil && t.mentions[0].Kind == survey.Channel {
		return t.mentions[:1]
	}
	return found
}

func (n name) extent() Range { return Range{n.Pos.Offset, n.Pos.Offset + len(n.Name)} }

// nameAt gives the name in the analysed file that an offset is in or touches.
func (a *Analysis) nameAt(offset int) (name, bool) {
	for i := a.own.TokenFrom(offset - 1); i < len(a.own.Tokens) && a.own.Tokens[i].Start <= offset; i++ {
		if n, found := a.names().at(diag.Pos{Source: a.own.Source, Offset: a.own.Tokens[i].Start}); found {
			return n, true
		}
	}
	return name{}, false
}

// locate gives where mentions stand. Another tool's file may spell a name otherwise, and then the range is empty.
func (a *Analysis) locate(mentions []survey.Mention) (locations []Location) {
	for _, m := range mentions {
		pos := m.Pos.Original()
		if pos.Source == nil || pos.Offset > len(a.texts[pos.Source.Name]) {
			continue
		}
		l := Location{pos.Source.Name, Range{pos.Offset, pos.Offset}}
		if strings.HasPrefix(a.texts[l.File][l.Start:], m.Name) {
			l.End += len(m.Name)
		}
		locations = append(locations, l)
	}
	return locations
}

// Definition gives where the name at an offset is defined, or the start of the file that an import there names.
// A field may be defined in several constructors, and a signal is defined wherever it is given.
func (a *Analysis) Definition(offset int) []Location {
	if n, found := a.nameAt(offset); found {
		return a.locate(n.definitions())
	}
	if s := a.own.StatementAt(offset); s != nil && s.Imported != nil && offset <= s.End {
		return []Location{{File: s.Imported.Source.Name}}
	}
	return nil
}

// References gives the mentions of the name at an offset, in all of [Analysis.Files].
func (a *Analysis) References(offset int, withDefinitions bool) []Location {
	n, found := a.nameAt(offset)
	if !found {
		return nil
	}
	return a.locate(slices.DeleteFunc(slices.Clone(n.mentions), func(m survey.Mention) bool { return m.Defines && !withDefinitions }))
}
