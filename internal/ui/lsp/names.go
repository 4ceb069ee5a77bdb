package lsp

// Definitions, references and renaming.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func (s *server) definition(ctx context.Context, p *protocol.DefinitionParams) ([]protocol.Location, error) {
	v, offset, err := s.viewAt(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	return s.locator(v.Analysis).locateAll(v.Definition(offset))
}

func (s *server) references(ctx context.Context, p *protocol.ReferenceParams) ([]protocol.Location, error) {
	uses, err := s.uses(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	found := map[protocol.Location]bool{}
	for _, u := range uses {
		locations, err := s.locator(u.Analysis).locateAll(u.References(u.offset, p.Context.IncludeDeclaration))
		if err != nil {
			return nil, err
		}
		for _, at := range locations {
			found[at] = true
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b protocol.Location) int {
		from, to := a.Range.Start, b.Range.Start
		return cmp.Or(cmp.Compare(a.URI, b.URI), cmp.Compare(from.Line, to.Line), cmp.Compare(from.Character, to.Character))
	}), nil
}

func (s *server) prepareRename(ctx context.Context, p *protocol.PrepareRenameParams) (protocol.Range, error) {
	v, offset, err := s.viewAt(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return protocol.Range{}, err
	}
	name, err := v.Renamable(offset)
	return v.rangeOf(name), err
}

func (s *server) rename(ctx context.Context, p *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	uses, err := s.uses(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	changes, changed := map[uri.URI][]protocol.TextEdit{}, map[protocol.Location]bool{}
	for _, u := range uses {
		edits, err := u.Rename(ctx, u.offset, p.NewName)
		if err != nil && u.model != uses[0].model {
			return nil, fmt.Errorf("in %s: %w", u.model.Files()[0], err)
		} else if err != nil {
			return nil, err
		}
		locator := s.locator(u.Analysis)
		for _, edit := range edits {
			at, err := locator.locate(edit.Location)
			if err != nil {
				return nil, err
			}
			if !changed[at] {
				changed[at] = true
				changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: edit.Text})
			}
		}
	}
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}
