package lts

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"sort"
	"strconv"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parallel"
)

// WriteAut writes l in the Aldebaran format, with quoted labels and "tau".
// The format cannot mark a frontier, so l must be complete.
func (l *LTS) WriteAut(ctx context.Context, w io.Writer) error {
	if !l.Complete() {
		return errors.New("lts: an incomplete LTS cannot be written as .aut")
	}
	middles, longest := make([][]byte, len(l.Labels())), 0
	for i, text := range l.Labels() {
		text = "," + quoteAut(text) + ","
		middles[i], longest = append(make([]byte, 0, max(len(text), shortMiddle)), text...), max(longest, len(text))
	}
	if _, err := fmt.Fprintf(w, "des (%d,%d,%d)\n", l.Initial(), l.Transitions(), l.States()); err != nil {
		return err
	}
	const pieceBytes = 1 << 20
	room := len("(4294967295") + longest + len("4294967295)\n")
	next := 0
	return parallel.Pipeline(ctx, func(p *autPiece) bool {
		p.lo, p.hi = next, min(next+max(1, pieceBytes/room), l.Transitions())
		next = p.hi
		return p.lo < p.hi
	}, func(p *autPiece) {
		p.text = slices.Grow(p.text[:0], (p.hi-p.lo)*room+shortMiddle)
		p.format(&l.rows, middles)
	}, func(p *autPiece) error {
		_, err := w.Write(p.text)
		return err
	})
}

// An autPiece is the lines of the edges from lo up to hi.
type autPiece struct {
	lo, hi int
	text   []byte
}

// shortMiddle is how many bytes of a label are copied whatever its length, which spares a call.
const shortMiddle = 16

// format writes whole words and lets later ones cover the excess, so the text needs spare capacity.
func (p *autPiece) format(rows *Rows, middles [][]byte) {
	text, at := p.text[:cap(p.text)], 0
	s := sort.Search(rows.States, func(s int) bool { return int(rows.First[s+1]) > p.lo })
	for lo := p.lo; lo < p.hi; s++ {
		hi := min(int(rows.First[s+1]), p.hi)
		source := [16]byte{'('}
		length := putState(source[:], 1, State(s))
		for _, e := range rows.Edges[lo:hi] {
			*(*[16]byte)(text[at:]) = source
			at += length
			middle := middles[e.Label]
			*(*[shortMiddle]byte)(text[at:]) = [shortMiddle]byte(middle[:shortMiddle])
			if len(middle) > shortMiddle {
				copy(text[at:], middle)
			}
			at = putState(text, at+len(middle), e.To)
			text[at], text[at+1] = ')', '\n'
			at += 2
		}
		lo = hi
	}
	p.text = text[:at]
}

// putState writes a number, and gives where it ends. It writes at least eight bytes.
func putState(text []byte, at int, s State) int {
	if s >= 1e8 {
		return len(appendState(text[:at], s))
	}
	// Divide all parts of the word at once: into fours of digits, then twos, then ones.
	word := uint64(s/1e4) | uint64(s%1e4)<<32
	high := word * 10486 >> 20 & 0x0000007f0000007f
	word = high | (word-100*high)<<16
	high = word * 103 >> 10 & 0x000f000f000f000f
	word = high | (word-10*high)<<8
	leading := bits.TrailingZeros64(word|1<<56) / 8
	binary.LittleEndian.PutUint64(text[at:], (word|zeros)>>(8*leading&63))
	return at + 8 - leading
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
