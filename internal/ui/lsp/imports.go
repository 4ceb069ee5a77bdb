package lsp

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"

	"ccscheck/internal/base/source"
)

// An imports gives the files as they were at one time, with the editor's texts in the place of the saved ones.
// It keeps what it has read. So a claim is decided on the texts that were analysed, and a change to any can be found.
type imports struct {
	unsaved map[string]reading // by identity

	mutex sync.Mutex
	read  map[string]reading
}

type reading struct {
	text string
	err  error
}

func (s *server) newImports() *imports {
	m := &imports{unsaved: map[string]reading{}, read: map[string]reading{}}
	for _, d := range s.documents {
		m.unsaved[d.identity] = reading{text: d.text.content}
		if d.lost {
			m.unsaved[d.identity] = reading{err: errLost}
		}
	}
	return m
}

func (m *imports) get(name string) reading {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	r, known := m.read[name]
	if known {
		return r
	}
	if r, known = m.unsaved[identity(name)]; !known {
		r.text, r.err = readSaved(name)
	}
	m.read[name] = r
	return r
}

func readSaved(name string) (string, error) {
	// A pipe cannot be read twice, and /dev/stdin holds the editor's messages.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return "", fmt.Errorf("%s is not a plain file", name)
	}
	saved, err := source.Read(context.Background(), nil, name)
	if err != nil {
		return "", err
	}
	return saved.Text, nil
}

// differ reports whether any file that m has read, or failed to, is otherwise in a later one.
func (m *imports) differ(later *imports) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for name, was := range m.read {
		if is := later.get(name); is.text != was.text || (is.err == nil) != (was.err == nil) {
			return true
		}
	}
	return false
}

func (m *imports) files() fs.FS {
	return source.Overlay(func(name string) (fs.File, error) {
		r := m.get(name)
		if r.err != nil {
			return nil, r.err
		}
		return textFile{io.NopCloser(strings.NewReader(r.text))}, nil
	})
}

type textFile struct{ io.ReadCloser }

func (textFile) Stat() (fs.FileInfo, error) { return nil, fs.ErrInvalid }
