package ccs

import (
	"context"

	"ccscheck/internal/front/files"
)

// Format lays out the text of a model in the style that docs/fmt.md describes. The result has the same
// tokens and comments, and the text's own encoding, byte-order mark and line ends.
//
// The name is as for [Parse], and of the options only Files matters. The text must parse and its imports must be
// readable, but its names need not be defined. A file of another tool, or a program of threads, is refused.
func Format(ctx context.Context, name, text string, opts Options) (string, error) {
	return files.Format(ctx, opts.Files, name, text)
}
