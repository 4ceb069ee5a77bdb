package lts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"ccscheck/internal/diag"
)

// The .aut format has no escapes, and mCRL2 ends a label at its first double
// quote. So a quote or a line break is written as \x22, \x0a or \x0d, and a
// backslash that could be taken for one of these as \x5c.
var (
	escapeAut   = strings.NewReplacer(`"`, `\x22`, "\n", `\x0a`, "\r", `\x0d`, `\x`, `\x5cx`)
	unescapeAut = strings.NewReplacer(`\x22`, `"`, `\x0a`, "\n", `\x0d`, "\r", `\x5c`, `\`)
)

// WriteAut writes l in the Aldebaran format, with quoted labels and "tau".
// The format cannot mark a frontier, so l must be complete.
func (l *LTS) WriteAut(ctx context.Context, w io.Writer) error {
	if !l.Complete() {
		return errors.New("lts: an incomplete LTS cannot be written as .aut")
	}
	middle := make([]string, len(l.Labels()))
	for i, text := range l.Labels() {
		middle[i] = `,"` + escapeAut.Replace(text) + `",`
	}
	header := fmt.Sprintf("des (%d,%d,%d)\n", l.Initial(), l.Transitions(), l.States())
	var source []byte
	return l.writeRows(ctx, w, header, "", func(out []byte, s State) []byte {
		source = appendState(append(source[:0], '('), s)
		for _, e := range l.Out(s) {
			out = append(append(out, source...), middle[e.Label]...)
			out = append(appendState(out, e.To), ')', '\n')
		}
		return out
	})
}

// WriteDot writes l as a Graphviz digraph. The initial state is a double
// circle, frontier states are dashed, and silent steps are grey.
func (l *LTS) WriteDot(ctx context.Context, w io.Writer) error {
	attributes := make([]string, len(l.Labels()))
	for i, text := range l.Labels() {
		attributes[i] = " [label=" + diag.DotString(text) + "];\n"
	}
	attributes[Tau] = ` [label="tau", color=gray50, fontcolor=gray50];` + "\n"
	header := fmt.Sprintf("digraph lts {\n  node [shape=circle];\n  %d [shape=doublecircle];\n", l.Initial())
	return l.writeRows(ctx, w, header, "}\n", func(out []byte, s State) []byte {
		if int(s) >= l.Explored() {
			return fmt.Appendf(out, "  %d [style=dashed];\n", s)
		}
		for _, e := range l.Out(s) {
			out = append(appendState(append(out, "  "...), s), " -> "...)
			out = append(appendState(out, e.To), attributes[e.Label]...)
		}
		return out
	})
}

func appendState(out []byte, s State) []byte {
	return strconv.AppendUint(out, uint64(s), 10)
}

// writeRows writes the text that row appends for each state, in large pieces.
func (l *LTS) writeRows(ctx context.Context, w io.Writer, header, footer string, row func([]byte, State) []byte) error {
	const piece = 1 << 18
	out := []byte(header)
	for s := range State(l.States()) {
		if out = row(out, s); len(out) < piece {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
		out = out[:0]
	}
	_, err := w.Write(append(out, footer...))
	return err
}
