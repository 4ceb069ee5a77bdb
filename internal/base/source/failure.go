package source

// The system's errors about files, in users' words.

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

type reworded struct {
	text  string
	cause error
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.cause }

// Reword takes the name of a system call, as in "openat lib.ccs: …", out of an error. [errors.Is] still finds its cause.
func Reword(err error) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	if !ok {
		return err
	}
	return reworded{strings.Replace(err.Error(), failure.Error(), explain(failure), 1), err}
}

func explain(failure *fs.PathError) string {
	switch {
	case errors.Is(failure, fs.ErrNotExist):
		return "there is no such file as " + failure.Path
	case errors.Is(failure, syscall.ENOTDIR):
		return failure.Path + " cannot be used: there is a file where a folder should be"
	case errors.Is(failure, fs.ErrPermission):
		return "you have no permission to open " + failure.Path
	case errors.Is(failure, syscall.EISDIR):
		return failure.Path + " is a folder; name a file in it"
	case errors.Is(failure, syscall.ELOOP):
		return failure.Path + " is a link that leads round in a circle"
	case errors.Is(failure, fs.ErrInvalid), errors.Is(failure, syscall.EINVAL):
		return fmt.Sprintf("%q cannot be the name of a file", failure.Path)
	case failure.Err.Error() == "path escapes from parent": // package os does not export it
		return Outside(failure.Path).Error()
	}
	return fmt.Sprintf("%s cannot be used: %v", failure.Path, failure.Err)
}

// Outside is the refusal of a name that leads out of some files.
func Outside(name string) error {
	return fmt.Errorf("%s is outside the folder that may be read", name)
}
