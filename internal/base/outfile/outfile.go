// Package outfile writes a file whole or not at all.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

var errReadOnly = errors.New("the file is read-only")

// noFolder rewords the system's "no such file", which would puzzle one who means to make the file.
type noFolder struct{ cause error }

func (noFolder) Error() string   { return "its folder does not exist" }
func (n noFolder) Unwrap() error { return n.cause }

// Write gives write a draft beside path, and puts it in path's place if all went well. A link is followed,
// also to a file that does not exist yet. An earlier file must be writable, and its owner and permissions are kept.
// A device or a pipe is written directly.
func Write(path string, write func(io.Writer) error) error {
	return naming(path, replace(path, write))
}

// Create is [os.Create], for a file that is read while it grows. It refuses the files that [Write] does.
func Create(path string) (*os.File, error) {
	if _, err := earlierFile(path); err != nil {
		return nil, naming(path, err)
	}
	f, err := os.Create(path)
	return f, naming(path, err)
}

// Replaces reports whether writing to path would replace the file input, under whatever name.
func Replaces(path, input string) bool {
	written, err := os.Stat(path)
	read, inputErr := os.Stat(input)
	return err == nil && inputErr == nil && read.Mode().IsRegular() && os.SameFile(written, read)
}

// naming puts the user's name for a file in place of a draft's.
func naming(path string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		err = failure.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = noFolder{err}
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// earlierFile describes what is at path, or gives nil. A rename ignores a file's permissions, so they are tested here.
func earlierFile(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil || !info.Mode().IsRegular():
		return info, err
	case info.Mode().Perm()&0o222 == 0: // the system would let an administrator write it
		return nil, errReadOnly
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return info, f.Close()
}

func replace(path string, write func(io.Writer) error) error {
	earlier, err := earlierFile(path)
	if err != nil {
		return err
	}
	if earlier != nil && !earlier.Mode().IsRegular() {
		return fill(path, os.O_WRONLY, 0, write)
	}
	mode := fs.FileMode(0o666)
	if earlier != nil {
		mode = 0o600 // until the draft has the earlier file's group
	}
	path = linkTarget(path)
	folder, _ := filepath.Split(path)
	draft := folder + ".ccscheck-" + rand.Text()
	err = fill(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write)
	if err == nil && earlier != nil {
		err = os.Chmod(draft, inherit(draft, earlier))
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
	}
	return err
}

// linkTarget follows links to their end, where there need be no file. Stat has already refused a cycle.
// No path is cleaned, since `..` after a linked folder is not that folder's parent.
func linkTarget(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		path = target
	}
}

func fill(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	err = write(f)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}
