package workbench

// The files that a text may import: those of the served folder, or those that were picked with it, and never both.

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"
	"testing/fstest"

	"ccscheck/internal/base/source"
)

// A liveFolder is the folder that has a path at the moment of each use. A link cannot lead out of it.
type liveFolder string

func (f liveFolder) Open(name string) (fs.File, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.Unwrap(err)}
	}
	defer func() { _ = root.Close() }() // it was only read
	// Opening a pipe could block for ever.
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a plain file", name)
	}
	return root.Open(name)
}

// read gives a file, or enough of it to know that it is too large for a model, in any encoding.
func (f liveFolder) read(name string) ([]byte, error) {
	file, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	content, err := io.ReadAll(io.LimitReader(file, maxUpload))
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		failure.Path = name
	}
	return content, err
}

// A notPicked is the name of a file that a picked model lacks.
type notPicked string

func (n notPicked) Error() string { return string(n) + " was not opened with this model" }

// pickedFiles holds texts by their paths, which may start with "..".
type pickedFiles map[string]string

func (p pickedFiles) read(name string) ([]byte, error) {
	text, picked := p[name]
	if !picked {
		return nil, notPicked(name)
	}
	return []byte(text), nil
}

// A snapshot reads each file once, so that all that is said in one answer is about the same texts.
type snapshot struct {
	read  func(name string) ([]byte, error)
	mu    sync.Mutex
	asked map[string]fileContent
}

type fileContent struct {
	bytes []byte
	err   error
}

func newSnapshot(read func(name string) ([]byte, error)) *snapshot {
	return &snapshot{read: read, asked: map[string]fileContent{}}
}

func (s *Server) snapshot(d document) *snapshot {
	if d.Files == nil && s.served.path != "" && !s.served.history {
		return newSnapshot(s.served.folder.read)
	}
	return newSnapshot(d.Files.read)
}

// files gives those that a document may import.
func (s *Server) files(d document) fs.FS { return s.snapshot(d).files() }

func (s *snapshot) content(name string) fileContent {
	s.mu.Lock()
	defer s.mu.Unlock()
	content, known := s.asked[name]
	if !known {
		content.bytes, content.err = s.read(name)
		s.asked[name] = content
	}
	return content
}

func (s *snapshot) files() fs.FS {
	return source.Loose(func(name string) (fs.File, error) {
		content := s.content(name)
		if content.err != nil {
			return nil, content.err
		}
		return fstest.MapFS{"file": {Data: content.bytes}}.Open("file")
	})
}

// versions gives, for each name that was asked for, a short text that changes whenever the file does, or the reason for its absence.
func (s *snapshot) versions() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	versions := map[string]string{}
	for name, content := range s.asked {
		versions[name] = fmt.Sprintf("%x", sha256.Sum256(content.bytes))
		if content.err != nil {
			versions[name] = source.Reword(content.err).Error()
		}
	}
	return versions
}

// missing gives the names that were asked for in vain, and that the user could pick.
func (s *snapshot) missing() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	names := []string{}
	for _, name := range slices.Sorted(maps.Keys(s.asked)) {
		if _, lacking := errors.AsType[notPicked](s.asked[name].err); lacking && path.Base(name) != "." && path.Base(name) != ".." {
			names = append(names, name)
		}
	}
	return names
}

type versionsRequest struct {
	Names []string `json:"names"`
}

// versions tells the page which imports of the served file have changed.
func (s *Server) versions(ctx context.Context, r versionsRequest) (map[string]string, error) {
	now := s.snapshot(document{})
	for _, name := range r.Names {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		now.content(name)
	}
	return now.versions(), nil
}
