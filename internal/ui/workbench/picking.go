package workbench

// Files that the user picks in the browser.

import (
	"context"
	"maps"
	"path"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/source"
	"ccscheck/internal/front/files"
)

// editable gives the name and the text under which a file is edited. Those of a project of CAAL are not its own,
// unless it cannot be read. Its outline then says why.
func (s *Server) editable(ctx context.Context, file document) (document, error) {
	d := document{Name: file.Name, Text: file.Text}
	project := &diag.Source{Name: d.Name, Text: d.Text}
	if !files.IsProject(project) {
		return d, nil
	}
	switch converted, err := files.ProjectText(ctx, s.files(file), project); {
	case limit.Reached(err):
		return d, err
	case err == nil:
		d.Name = files.TextName(d.Name)
		d.Text, err = source.Plain([]byte(converted))
		return d, err
	}
	return d, nil
}

type pickRequest struct {
	// Files holds bytes by path.
	Files map[string][]byte `json:"files"`
}

type picked struct {
	Files pickedFiles `json:"files"`
	// Mains lists the models that no other imports.
	Mains []string `json:"mains"`
}

func (s *Server) pick(ctx context.Context, r pickRequest) (p picked, err error) {
	p.Files = pickedFiles{}
	for name, content := range r.Files {
		if p.Files[name], err = source.Plain(content); err != nil {
			return p, err
		}
	}
	names, all, imported := slices.Sorted(maps.Keys(p.Files)), newSnapshot(p.Files.read).files(), map[string]bool{}
	for _, name := range names {
		if imported[name] {
			continue
		}
		imports, err := files.Imports(ctx, all, name)
		if err != nil {
			return p, err
		}
		for _, other := range imports {
			if other = path.Clean(other); other != name {
				imported[other] = true
			}
		}
	}
	p.Mains = slices.DeleteFunc(names, func(name string) bool { return imported[name] })
	return p, nil
}
