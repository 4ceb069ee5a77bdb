package workbench

// Where a history and its specifications come from: the command line, the sample, or the user's pick.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

const specSuffix = ".spec"

//go:embed sample
var sample embed.FS

// servedHistory takes the folder of a history's specifications, or "" for the history's own.
func servedHistory(file, specs string) (*servedFile, error) {
	history, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	if specs, err = filepath.Abs(cmp.Or(specs, filepath.Dir(file))); err != nil {
		return nil, err
	}
	f := &servedFile{path: history, folder: liveFolder(specs), history: true}
	_, err = f.statHistory()
	return f, cmp.Or(err, f.checkSpecsFolder())
}

func (f *servedFile) statHistory() (fs.FileInfo, error) {
	info, err := os.Stat(f.path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a plain file", f.path)
	}
	return info, err
}

func (f *servedFile) checkSpecsFolder() error {
	if info, err := os.Stat(string(f.folder)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no such folder as %s", f.folder)
	}
	return nil
}

// servedSpecs gives the specifications as they are on disk, and a version that changes when they or the history do.
func (f *servedFile) servedSpecs() (specs fstest.MapFS, version string, err error) {
	info, err := f.statHistory()
	if err := cmp.Or(err, f.checkSpecsFolder()); err != nil {
		return nil, "", err
	}
	if specs, err = readSpecs(os.DirFS(string(f.folder))); err != nil {
		return nil, "", err
	}
	facts := fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		facts = fmt.Appendf(facts, " %q %x", name, sha256.Sum256(specs[name].Data))
	}
	return specs, fmt.Sprintf("%x", sha256.Sum256(facts)), nil
}

// historyVersion tells the page when the served history, or a specification, has changed.
func (s *Server) historyVersion(context.Context, struct{}) (string, error) {
	if !s.served.history {
		return "", errors.New("no history is served")
	}
	_, version, err := s.served.servedSpecs()
	if err != nil {
		version = "unreadable"
	}
	return version, nil
}

// readSpecs reads the files that `linda check` does, and like it follows links.
func readSpecs(folder fs.FS) (fstest.MapFS, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	specs := fstest.MapFS{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") || !strings.HasSuffix(name, specSuffix) {
			continue
		}
		switch info, err := fs.Stat(folder, name); {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular(): // opening a pipe could block for ever
			return nil, fmt.Errorf("%s is not a plain file", name)
		case info.Size() > maxUpload:
			return nil, fmt.Errorf("%s is too large: %w", name, errTooLarge)
		}
		content, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		specs[name] = &fstest.MapFile{Data: content}
	}
	return specs, nil
}

// A historySource is a history that is open for reading, with its specifications.
type historySource struct {
	name, version string
	history       io.ReadCloser
	specs         fstest.MapFS
}

func (s *Server) historyFiles(r historyRequest) (files historySource, err error) {
	picked, others := fstest.MapFS{}, []string{}
	for name, content := range r.Files {
		if strings.HasSuffix(name, specSuffix) {
			picked[path.Base(name)] = &fstest.MapFile{Data: content}
		} else {
			others = append(others, name)
		}
	}
	switch {
	case r.Source == "served" && s.served.history:
		files, err = s.served.openHistory()
	case r.Source == "sample":
		files, err = sampleHistory()
	case len(others) == 1:
		files = historySource{name: others[0], history: io.NopCloser(bytes.NewReader(r.Files[others[0]])), specs: fstest.MapFS{}}
	default:
		err = errors.New("pick one history, alone or with the .spec files of its processes")
	}
	if err == nil {
		maps.Copy(files.specs, picked)
	}
	return files, err
}

func (f *servedFile) openHistory() (files historySource, err error) {
	files.name = filepath.Base(f.path)
	if files.specs, files.version, err = f.servedSpecs(); err == nil {
		files.history, err = os.Open(f.path)
	}
	return files, err
}

func sampleHistory() (files historySource, err error) {
	folder, err := fs.Sub(sample, "sample")
	if err != nil {
		return files, err
	}
	files.name = "squares.jsonl"
	if files.specs, err = readSpecs(folder); err == nil {
		files.history, err = folder.Open(files.name)
	}
	return files, err
}
