package lsp

// Places in any file, as the editor can open them.

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ccscheck/internal/base/outfile"
	"ccscheck/internal/ui/editor"
	"ccscheck/models"
)

// A locator converts the locations of one analysis.
type locator struct {
	server   *server
	analysis *editor.Analysis
	known    map[string]located
}

type located struct {
	uri  uri.URI
	text *text
}

func (s *server) locator(a *editor.Analysis) locator { return locator{s, a, map[string]located{}} }

func (l locator) locate(at editor.Location) (_ protocol.Location, err error) {
	file, known := l.known[at.File]
	if !known {
		if file, err = l.find(at.File); err != nil {
			return protocol.Location{}, err
		}
		l.known[at.File] = file
	}
	return protocol.Location{URI: file.uri, Range: file.text.between(at.Start, at.End)}, nil
}

func (l locator) locateAll(places []editor.Location) (locations []protocol.Location, err error) {
	locations = make([]protocol.Location, len(places))
	for i, at := range places {
		if locations[i], err = l.locate(at); err != nil {
			return nil, err
		}
	}
	return locations, nil
}

func (l locator) find(name string) (located, error) {
	if strings.HasPrefix(name, models.Prefix) {
		copied, err := copyBuiltIn(name, l.analysis.Text(name))
		return located{uri.File(copied), newText(l.analysis.Text(name))}, err
	}
	id := identity(name)
	for _, d := range l.server.documents {
		if d.identity == id {
			return located{d.uri, d.text}, nil
		}
	}
	// The path that the user knows is better than the one without links, unless cleaning it changes the file.
	known := filepath.Clean(name)
	if identity(known) != id {
		known = id
	}
	absolute, err := filepath.Abs(known)
	return located{uri.File(absolute), newText(l.analysis.Text(name))}, err
}

// copyBuiltIn gives the path of a copy of a built-in file, since every editor can open a file, and few can open anything else.
// All the models are copied with it, for it to import.
func copyBuiltIn(name, content string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	pathOf := func(name string) string {
		name = strings.TrimPrefix(name, models.Prefix)
		extension := path.Ext(name)
		return filepath.Join(cache, "ccscheck", "built-in", strings.TrimSuffix(name, extension)+cmp.Or(extension, ".ccs"))
	}
	for _, example := range models.All() {
		if err := keepCopy(pathOf(example.Name), example.Text); err != nil {
			return "", err
		}
	}
	return pathOf(name), keepCopy(pathOf(name), content)
}

func keepCopy(name, content string) error {
	if old, err := os.ReadFile(name); err == nil && string(old) == content {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return outfile.Write(name, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}
