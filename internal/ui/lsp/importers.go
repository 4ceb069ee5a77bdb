package lsp

// An analysis knows only a file and its imports, so its importers are looked for here. One that never spells a name
// still matters: it may join two files that share a channel, or have a use of its own for the new name.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"ccscheck/internal/ui/editor"
)

// A model is a file with its imports, in which the uses of one spelling are sought.
type model struct {
	*editor.Analysis
	// names has those of its files, by identity.
	names map[string]string
	// found has the mentions, as [use.mentions] gives them, that already belong to a use.
	found map[editor.Location]bool
}

func newModel(a *editor.Analysis) *model {
	m := &model{a, map[string]string{}, map[editor.Location]bool{}}
	for _, file := range a.Files() {
		m.names[identity(file)] = file
	}
	return m
}

// A use is a name in a model. The analysis has all the model's files, and the offset is in its own.
type use struct {
	*editor.Analysis
	offset int
	model  *model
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
	first := use{v.Analysis, offset, newModel(v.Analysis)}
	if len(first.References(offset, true)) == 0 {
		return []use{first}, nil
	}
	uses, err := s.follow(ctx, v.document, first)
	if err != nil {
		return nil, fmt.Errorf("the search of the workspace stopped: %w", err)
	}
	return uses, nil
}

// follow gives a use, and all that are linked to it by shared mentions.
func (s *server) follow(ctx context.Context, own *document, first use) ([]use, error) {
	imports := s.newImports()
	models, err := s.importers(ctx, own, imports)
	if err != nil {
		return nil, err
	}
	models = append(models, first.model)

	var uses []use
	var mentions []editor.Location
	seen := map[editor.Location]bool{}
	add := func(u use) {
		uses = append(uses, u)
		for _, at := range u.mentions() {
			u.model.found[at] = true
			if !seen[at] {
				seen[at], mentions = true, append(mentions, at)
			}
		}
	}
	add(first)
	for i := 0; i < len(mentions); i++ {
		at := mentions[i]
		for _, m := range models {
			if m.names[at.File] == "" || m.found[at] {
				continue
			}
			u, err := m.useOf(ctx, at, imports)
			if err != nil {
				return nil, err
			}
			add(u)
		}
	}
	return uses, nil
}

// useOf gives a use of what a mention in one of the model's files stands for.
func (m *model) useOf(ctx context.Context, at editor.Location, imports *imports) (use, error) {
	own, file := m.Files()[0], m.names[at.File]
	if file == own {
		return use{m.Analysis, at.Start, m}, nil
	}
	spelling, taken := m.Text(file)[at.Start:at.End], map[int]bool{}
	for _, token := range m.Tokens() {
		if taken[token.Start] || m.Text(own)[token.Start:token.End] != spelling {
			continue
		}
		for _, other := range m.References(token.Start, true) {
			if other == (editor.Location{File: file, Range: at.Range}) {
				return use{m.Analysis, token.Start, m}, nil
			}
			taken[other.Start] = taken[other.Start] || other.File == own
		}
	}
	// Imports may form a cycle. So the imported file stands for the whole model once it imports its importer.
	path := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(identity(own))
	joined := m.Text(file) + "\n;import \"" + path + "\";" // its last statement may lack a semicolon
	a, err := editor.Analyse(ctx, file, joined, editor.Options{Files: imports.files()})
	if err == nil && len(a.Files()) < len(m.Files()) && len(a.References(at.Start, true)) > 0 {
		err = fmt.Errorf("the end of %s does not parse; mend that first", file)
	}
	return use{a, at.Start, m}, err
}

// importers gives the other models of the workspace that import something.
func (s *server) importers(ctx context.Context, own *document, imports *imports) (models []*model, err error) {
	files, err := s.workspace(ctx, own)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		r := imports.get(file)
		if errors.Is(r.err, errLost) {
			return nil, fmt.Errorf("in %s: %w", file, r.err)
		}
		if !strings.Contains(r.text, "import") {
			continue
		}
		a, err := editor.Analyse(ctx, file, r.text, editor.Options{Files: imports.files()})
		if err != nil {
			return nil, err
		}
		models = append(models, newModel(a))
	}
	return models, nil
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
