package lsp

// Definitions, references and renaming. An analysis knows only a file and its imports, so its importers are looked for here.

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ccscheck/internal/ui/editor"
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
	for i, u := range uses {
		edits, err := u.Rename(ctx, u.offset, p.NewName)
		if err != nil && i > 0 {
			return nil, fmt.Errorf("in %s: %w", u.Files()[0], err)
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

// A use is a name in a model's own file.
type use struct {
	*editor.Analysis
	offset int
}

// mentions gives the places where the model names the same thing, under the identities of their files.
func (u use) mentions() []editor.Location {
	identities := map[string]string{}
	for _, file := range u.Files() {
		identities[file] = identity(file)
	}
	mentions := slices.Clone(u.References(u.offset, true))
	for i, at := range mentions {
		mentions[i].File = identities[at.File]
	}
	return mentions
}

// uses gives the name at a position, and then one in each other model that names the same thing.
// Two models do so if they share a mention of it.
func (s *server) uses(ctx context.Context, p protocol.TextDocumentPositionParams) ([]use, error) {
	v, offset, err := s.viewAt(ctx, p)
	if err != nil {
		return nil, err
	}
	uses := []use{{v.Analysis, offset}}
	references := v.References(offset, true)
	if len(references) == 0 {
		return uses, nil
	}
	at := references[0]
	others, err := s.namesakes(ctx, v.document, v.Text(at.File)[at.Start:at.End])
	if err != nil {
		return nil, fmt.Errorf("the search of the workspace stopped: %w", err)
	}
	sharing := map[editor.Location][]use{}
	for _, other := range others {
		for _, at := range other.mentions() {
			sharing[at] = append(sharing[at], other)
		}
	}
	for i := 0; i < len(uses); i++ {
		for _, at := range uses[i].mentions() {
			for _, other := range sharing[at] {
				if !slices.Contains(uses, other) {
					uses = append(uses, other)
				}
			}
		}
	}
	return uses, nil
}

// namesakes gives a use of each thing with some name, in each model but the given one.
func (s *server) namesakes(ctx context.Context, own *document, name string) (uses []use, err error) {
	files, err := s.workspace(ctx, own)
	if err != nil {
		return nil, err
	}
	imports := s.newImports()
	for _, file := range files {
		content := imports.get(file).text
		if !strings.Contains(content, name) {
			continue
		}
		a, err := editor.Analyse(ctx, file, content, editor.Options{Files: imports.files()})
		if err != nil {
			return nil, err
		}
		taken := map[int]bool{}
		for _, token := range a.Tokens() {
			if taken[token.Start] || content[token.Start:token.End] != name {
				continue
			}
			uses = append(uses, use{a, token.Start})
			for _, at := range a.References(token.Start, true) {
				taken[at.Start] = taken[at.Start] || at.File == file
			}
		}
	}
	return uses, nil
}

// workspace lists the other models that are open, beside a document, or under the editor's folders.
// It passes over hidden folders, and those that cannot be read.
func (s *server) workspace(ctx context.Context, own *document) ([]string, error) {
	files := map[string]string{} // by identity
	for _, root := range append([]string{filepath.Dir(own.name)}, s.client.folders...) {
		deep := slices.Contains(s.client.folders, root)
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			switch extension := filepath.Ext(name); {
			case err != nil || name == ".":
			case entry.IsDir() && (!deep || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
				return fs.SkipDir
			case extension == ".ccs" || extension == ".svl":
				name = filepath.Join(root, name)
				files[identity(name)] = name
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	for _, d := range s.documents {
		files[d.identity] = d.name
	}
	delete(files, own.identity)
	return slices.Sorted(maps.Values(files)), nil
}
