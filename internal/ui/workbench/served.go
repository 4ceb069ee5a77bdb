package workbench

// The served file: reading it, and writing it if it has not changed meanwhile.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/outfile"
	"ccscheck/internal/base/source"
	"ccscheck/internal/front/files"
	"ccscheck/models"
)

func (s *Server) fileRoutes() routes {
	return routes{
		"start": quick(s, s.start), "open": quick(s, s.open), "save": quick(s, s.save),
		"outline": quick(s, s.outline), "versions": quick(s, s.versions), "pick": quick(s, s.pick), "editable": quick(s, s.editable),
	}
}

// A servedFile is what the command line names.
type servedFile struct {
	// name is the model's name on the page, and "" if there is none.
	name string
	// path is absolute. It and folder are "" unless the file is on disk. A history's folder is that of its specifications.
	path    string
	folder  liveFolder
	history bool
	// identity is the path without links.
	identity string
}

// refuseAutomata gives an error for the files of diagnose, which the page cannot show.
func refuseAutomata(name string) error {
	if files.Extension(name) == ".ioa" {
		return files.RefuseNonModel(name)
	}
	return nil
}

func openServed(file, specs string) (*servedFile, error) {
	if specs != "" || files.Extension(file) == ".jsonl" {
		return servedHistory(file, specs)
	}
	if file == "" {
		return &servedFile{}, nil
	}
	if strings.HasPrefix(file, models.Prefix) {
		example, err := models.Find(file)
		return &servedFile{name: example.Name}, cmp.Or(err, refuseAutomata(example.Name))
	} else if err := refuseAutomata(file); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	f := &servedFile{name: filepath.Base(path), path: path, folder: liveFolder(filepath.Dir(path))}
	switch files.Extension(file) {
	case ".aut", ".mcf":
		return nil, fmt.Errorf("%s is not a model; the workbench opens models and Linda histories", file)
	}
	if _, err := f.read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("there is no such folder as %s", filepath.Dir(file))
	}
	if f.identity, err = filepath.EvalSymlinks(path); err != nil {
		f.identity = filepath.Join(resolved, filepath.Base(path))
	}
	return f, nil
}

func (f *servedFile) read() ([]byte, error) {
	switch info, err := os.Stat(f.path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", f.path)
	case info.Size() > maxUpload:
		return nil, fmt.Errorf("%s is too large: %w", f.path, errTooLarge)
	}
	return os.ReadFile(f.path)
}

// A revision is a text, with a version that changes whenever the file's bytes do. A missing file has none.
type revision struct {
	Text    string `json:"text"`
	Version string `json:"version"`
}

func revisionOf(content []byte) (revision, error) {
	text, err := source.Plain(content)
	return revision{text, fmt.Sprintf("%x", sha256.Sum256(content))}, err
}

func (f *servedFile) current() (content []byte, r revision, err error) {
	if content, err = f.read(); errors.Is(err, fs.ErrNotExist) {
		return nil, r, nil
	} else if err == nil {
		r, err = revisionOf(content)
	}
	return content, r, err
}

type setting struct {
	// Serving comes back in the header of that name, so that a page is not answered about another file or other constants.
	Serving string `json:"serving"`
	// Served names the model of the command line. Path is that file's, unless it is built in.
	Served    string            `json:"served"`
	Path      string            `json:"path"`
	History   bool              `json:"history"`
	Constants map[string]string `json:"constants"`
	Examples  []example         `json:"examples"`
}

type example struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

func (s *Server) serving() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", s.served.name, s.served.path, s.served.folder, s.opts.Constants)))
}

func (s *Server) start(context.Context, struct{}) (setting, error) {
	result := setting{Serving: s.serving(), Served: s.served.name, Path: s.served.path, History: s.served.history, Constants: s.opts.Constants}
	for _, e := range models.All() {
		if refuseAutomata(e.Name) == nil {
			result.Examples = append(result.Examples, example{e.Name, e.Summary()})
		}
	}
	return result, nil
}

type openRequest struct {
	// Name is that of the served model or of an example. Without one, Content is a file that the user picked.
	Name    string `json:"name"`
	Content []byte `json:"content"`
	// Known is a version of the served file whose text need not be sent.
	Known string `json:"known"`
}

func (s *Server) open(_ context.Context, r openRequest) (revision, error) {
	switch {
	case r.Name == "":
		return revisionOf(r.Content)
	case r.Name == s.served.name && s.served.path != "":
		_, current, err := s.served.current()
		if current.Version == r.Known {
			current.Text = ""
		}
		return current, err
	}
	example, err := models.Find(r.Name)
	return revision{Text: example.Text}, err
}

func (f *servedFile) isProject(text string) bool {
	return files.IsProject(&diag.Source{Name: f.name, Text: text})
}

type saved struct {
	revision
	// Conflict says that nothing was written, since the file has changed. The revision is then the one on disk.
	Conflict bool `json:"conflict"`
}

// save writes a text, if the file still has the version that the text was edited from.
func (s *Server) save(_ context.Context, edited revision) (saved, error) {
	if s.served.path == "" || s.served.history {
		return saved{}, errors.New("no model file is served, so none can be written")
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	content, current, err := s.served.current()
	if err != nil || current.Version != edited.Version {
		return saved{current, true}, err
	}
	if s.served.isProject(current.Text) && !strings.HasPrefix(strings.TrimSpace(edited.Text), "{") {
		return saved{}, fmt.Errorf("%s is a project of CAAL, and this text is not; download it instead", s.served.name)
	}
	spelled, whole := source.SpelledAs(content, edited.Text)
	if !whole || !utf8.Valid(content) {
		return saved{}, fmt.Errorf("%s is not UTF-8, and saving could lose some of its characters; download a copy instead", s.served.name)
	}
	written, decodeErr := revisionOf(spelled)
	err = outfile.Write(s.served.path, func(w io.Writer) error {
		_, err := w.Write(spelled)
		return err
	})
	return saved{revision: written}, cmp.Or(err, decodeErr)
}
