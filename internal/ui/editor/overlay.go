package editor

import (
	"io/fs"
	"path"
	"path/filepath"
	"testing/fstest"

	"ccscheck/internal/base/source"
)

// overlay gives some files, which may be nil, with other texts in the place of some.
func overlay(files fs.FS, texts map[string]string) fs.FS {
	o := overlaid{files, map[string]string{}}
	for name, text := range texts {
		o.texts[clean(name)] = text
	}
	if files != nil && source.OnDisk(files) {
		return source.Overlay(o.Open)
	}
	if _, loose := files.(source.Loose); loose {
		return source.Loose(o.Open)
	}
	return o
}

func clean(name string) string { return path.Clean(filepath.ToSlash(name)) }

type overlaid struct {
	under fs.FS
	texts map[string]string
}

func (o overlaid) Open(name string) (fs.File, error) {
	if text, replaced := o.texts[clean(name)]; replaced {
		return fstest.MapFS{"text": {Data: []byte(text)}}.Open("text")
	}
	if o.under == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return o.under.Open(name)
}
