package program

import (
	"context"

	"ccscheck/internal/lang/syntax"
)

// Parsing gives the options under which [Load] would parse a file. It passes over an import that cannot be opened.
func Parsing(ctx context.Context, main File, open func(from File, name string) (File, error)) (syntax.Options, error) {
	l := newLoader(ctx, Options{Import: open}, nil)
	err := l.skimAll(main)
	return l.parsing(), err
}
