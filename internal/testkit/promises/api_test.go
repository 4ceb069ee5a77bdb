package promises

// The record of the release is Go declarations: what each public package exports,
// and the internal types that a user can reach through it. apidiff compares each of these
// packages with today's. An internal package is known by its name, so it may move.

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/exp/apidiff"
)

const recordFile = "testdata/api.txt"

var renew = flag.String("renew", "", "write the record of the API from the checkout in this `folder`")

// A build is the compiled packages of a checkout.
type build struct {
	types.Importer
	paths []string // of the module's packages, other than commands
}

func compile(t *testing.T, dir string) *build {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-json=ImportPath,Name,Export", "./...")
	list.Dir, list.Stderr = dir, os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	b, exports := &build{}, map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed struct{ ImportPath, Name, Export string }
		if err := decoder.Decode(&listed); err != nil {
			t.Fatal(err)
		}
		exports[listed.ImportPath] = listed.Export
		if strings.HasPrefix(listed.ImportPath, module) && listed.Name != "main" && listed.Export != "" {
			b.paths = append(b.paths, listed.ImportPath)
		}
	}
	b.Importer = importer.ForCompiler(token.NewFileSet(), "gc", func(pkg string) (io.ReadCloser, error) { return os.Open(exports[pkg]) })
	return b
}

func isInternal(pkg string) bool { return strings.Contains(pkg, "/internal/") }

// moved gives the path that a recorded package has in b.
func (b *build) moved(pkg string) string {
	if !isInternal(pkg) || slices.Contains(b.paths, pkg) {
		return pkg
	}
	for _, other := range b.paths {
		if isInternal(other) && path.Base(other) == path.Base(pkg) {
			return other
		}
	}
	return pkg
}

// A release gives the packages of a record, under the paths that they have today.
type release struct {
	today   *build
	sources map[string][]byte
	checked map[string]*types.Package
}

func (r *release) Import(pkg string) (*types.Package, error) {
	if r.sources[pkg] == nil {
		return r.today.Import(pkg)
	}
	if known := r.checked[pkg]; known != nil {
		return known, nil
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, pkg, r.sources[pkg], 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: r, IgnoreFuncBodies: true}
	r.checked[pkg], err = config.Check(r.today.moved(pkg), files, []*ast.File{file}, nil)
	return r.checked[pkg], err
}

// breaks lists what a program that was written against a record can no longer do.
func breaks(t *testing.T, record []byte, today *build) (found []string) {
	t.Helper()
	recorded := txtar.Parse(record).Files
	r := &release{today, map[string][]byte{}, map[string]*types.Package{}}
	for _, file := range recorded {
		r.sources[file.Name] = file.Data
	}
	for _, file := range recorded {
		before, err := r.Import(file.Name)
		if err != nil {
			t.Fatal(err)
		}
		after, err := today.Import(before.Path())
		if err != nil {
			found = append(found, file.Name+": removed")
			continue
		}
		for _, change := range apidiff.Changes(before, after).Changes {
			if !change.Compatible {
				found = append(found, file.Name+": "+change.Message)
			}
		}
	}
	return found
}

func TestAPIOfTheReleaseIsKept(t *testing.T) {
	if *renew != "" {
		if err := os.WriteFile(recordFile, record(t, compile(t, *renew)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	eachImport(t, func(string, string) {}) // so that the test's cached result depends on the sources
	text, err := os.ReadFile(recordFile)
	if err != nil {
		t.Fatal(err)
	}
	today := compile(t, root)
	for _, found := range breaks(t, text, today) {
		t.Error(found)
	}

	// Had the release had these, today's packages would break it.
	for _, extra := range []struct{ after, add, want string }{
		{"\ntype Error struct {\n", "\tGone int\n", "Error.Gone: removed"},
		{"\ntype LTS struct {\n", "\tGone int\n", "LTS.Gone: removed"},
		{"\nfunc Compare(", "extra int, ", "Compare: changed"},
	} {
		changed := strings.Replace(string(text), extra.after, extra.after+extra.add, 1)
		if found := strings.Join(breaks(t, []byte(changed), today), "\n"); !strings.Contains(found, extra.want) {
			t.Errorf("%q was not reported, only %q", extra.want, found)
		}
	}
}
