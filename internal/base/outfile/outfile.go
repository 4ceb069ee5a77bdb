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

// Write gives write a new file beside path, and puts it in path's place if all
// went well. A link is followed, and an earlier file's permissions are kept.
// A device or a pipe is written directly.
func Write(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // without the name of the new file
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	earlier, err := os.Stat(path)
	exists := err == nil
	if exists && !earlier.Mode().IsRegular() {
		return fill(path, os.O_WRONLY, write)
	}
	if exists {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft := filepath.Join(filepath.Dir(path), ".ccscheck-"+rand.Text())
	err = fill(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, write)
	if err == nil && exists {
		err = os.Chmod(draft, earlier.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
	}
	return err
}

func fill(path string, flags int, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return err
	}
	err = write(f)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}
