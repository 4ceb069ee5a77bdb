package program_test

import (
	"errors"
	"io/fs"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/testkit/chunked"
)

func TestErrors(t *testing.T) {
	opts := program.Options{
		Import:   func(program.File, string) (program.File, error) { return program.File{}, fs.ErrNotExist },
		Relation: func(name string, _ bool) error { return errors.New("unknown relation " + name) },
	}
	chunked.Run(t, "testdata/errors.txt", func(text string) error {
		_, err := program.Load(t.Context(), program.File{Source: &diag.Source{Name: "m.ccs", Text: text}}, opts)
		return err
	})
}
