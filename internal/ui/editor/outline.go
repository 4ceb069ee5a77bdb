package editor

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
)

// Outline gives the definitions and the claims, in order. An enum holds its symbols and constructors, and those their fields.
func (a *Analysis) Outline() (items []Item) {
	for _, s := range a.own.Statements {
		if s.Kind == survey.Claim {
			items = append(items, a.claimItem(s))
		} else {
			items = append(items, a.definitionItems(s)...)
		}
	}
	return items
}

func (a *Analysis) claimItem(s survey.Statement) Item {
	f := a.own
	first, end := statementOf(f, f.TokenFrom(s.Start))
	item := Item{Range: Range{s.Start, s.End}, Selection: Range{s.Start, f.Tokens[first].End}, Name: s.Title, Kind: survey.Claim}
	if strings.TrimSpace(item.Name) == "" {
		item.Name = strings.TrimSuffix(joined(f, first, end), ";")
	}
	item.Claims = slices.Clone(a.claims[diag.Pos{Source: f.Source, Offset: s.Start}.Place().String()])
	return item
}

func (a *Analysis) definitionItems(s survey.Statement) (items []Item) {
	f := a.own
	for _, n := range a.names().within(f.Source, Range{s.Start, s.End}) {
		if !n.Defines || n.Binder.Source != nil || n.Kind == survey.Signal || n.Kind == survey.Label {
			continue
		}
		item, at := Item{Range: n.extent(), Selection: n.extent(), Name: n.Name, Kind: n.Kind}, f.TokenFrom(n.Pos.Offset)
		item.End = f.Tokens[until(f, at, f.TokenFrom(s.End), ", ;")-1].End
		siblings := &items
		if len(items) > 0 && items[0].Kind == survey.Enum {
			siblings = &items[0].Children
		}
		if n.Kind == survey.Field {
			siblings = &(*siblings)[len(*siblings)-1].Children
		}
		*siblings = append(*siblings, item)
	}
	if len(items) == 1 {
		items[0].Range = Range{s.Start, s.End}
	}
	return items
}
