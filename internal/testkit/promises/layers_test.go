// Package promises holds the tests of what the project keeps from change to change:
// the order of its layers, and the public API of the release.
package promises

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"
)

const (
	module = "ccscheck/"
	root   = "../../.."
)

// layers lists folders from the bottom up. A package belongs to the listed folder that it is in.
// It may import from that folder, and from the lines above its own.
var layers = [][]string{
	{"models/"}, // only texts, which base/source finds by name
	{"internal/base/"},
	{"lts/"},
	{"internal/draw/", "internal/solve/"},
	{"mucalc/"},
	{"bisim/"},
	{"internal/lang/"},
	{"internal/engine/"},
	{"internal/front/"},
	{"ccs/"},
	{"internal/evidence/", "linda/"},
	{"internal/analysis/"},
	{"verify/", "conform/"},
	{"internal/ui/"},
	{"cmd/", "benchmarks/", "internal/testkit/", "examples/"},
}

// models is at the bottom for its texts, but suggests spellings as everything else does.
func isException(from, to string) bool { return from == "models" && to == "internal/base/diag" }

func layerOf(dir string) (folder string, height int) {
	for height, folders := range layers {
		for _, folder := range folders {
			if strings.HasPrefix(dir+"/", folder) {
				return folder, height
			}
		}
	}
	return "", -1
}

// eachImport visits the imports of the module's Go files, other than tests.
func eachImport(t *testing.T, visit func(file, imported string)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == "node_modules" || entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join(root, file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			visit(file, imported)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	checked := 0
	eachImport(t, func(file, imported string) {
		if strings.Contains(imported, "participle") {
			t.Errorf("%s imports %s; parsers are built on internal/base/parsing", file, imported)
		}
		to, ours := strings.CutPrefix(imported, module)
		if !ours || isException(path.Dir(file), to) {
			return
		}
		checked++
		fromFolder, fromHeight := layerOf(path.Dir(file))
		toFolder, toHeight := layerOf(to)
		switch {
		case fromHeight < 0 || toHeight < 0:
			t.Errorf("%s imports %s, and one of them is in no layer", file, to)
		case fromFolder != toFolder && toHeight >= fromHeight:
			t.Errorf("%s imports %s, but %s is not below %s", file, to, toFolder, fromFolder)
		}
	})
	if checked == 0 {
		t.Error("no import was found")
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	const most = 10
	entries, err := os.ReadDir(path.Join(root, "internal"))
	if err != nil {
		t.Fatal(err)
	}
	if len(entries) > most {
		t.Errorf("internal has %d entries, and may have %d: %v", len(entries), most, entries)
	}
}
