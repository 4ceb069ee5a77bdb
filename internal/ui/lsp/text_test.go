package lsp

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

var lineBreak = regexp.MustCompile(`\r\n|\r|\n`)

// slowPosition is the position at the end of a text.
func slowPosition(before string) protocol.Position {
	lines := lineBreak.Split(before, -1)
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
}

func randomText(r *rand.Rand) string {
	pieces := []string{"a", "é", "→", "😀", "\n", "\r\n", "\r", strings.Repeat("x😀", 40)}
	text := []string{"", byteOrderMark}[r.IntN(2)]
	for range r.IntN(12) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text
}

// boundaries lists the offsets that are not inside a character or a line break.
func boundaries(text string) (offsets []int) {
	for offset := range text + " " {
		if offset == 0 || !strings.HasPrefix(text[offset-1:], "\r\n") {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

func TestPositionsAgreeWithCounting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		shown := randomText(r)
		text := newText(shown)
		mark := len(shown) - len(text.content)
		for _, offset := range boundaries(text.content) {
			want := slowPosition(shown[:mark+offset])
			if got, back := text.position(offset), text.offset(want); got != want || back != offset {
				t.Fatalf("in %q, %d is at %v, and %v is at %d", shown, offset, got, want, back)
			}
		}
	}
}

func TestEditsAgreeWithSlicing(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		shown, with := randomText(r), randomText(r)
		offsets := boundaries(shown)
		a, b := offsets[r.IntN(len(offsets))], offsets[r.IntN(len(offsets))]
		a, b = min(a, b), max(a, b)
		got := newText(shown).replace(protocol.Range{Start: slowPosition(shown[:a]), End: slowPosition(shown[:b])}, with)
		if want := newText(shown[:a] + with + shown[b:]); got.content != want.content || got.marked != want.marked {
			t.Fatalf("replacing %d to %d of %q by %q gives %q", a, b, shown, with, got.content)
		}
	}
}

func TestPositionsOutOfRange(t *testing.T) {
	text := newText("ab\r\n😀c")
	for at, want := range map[protocol.Position]int{{Character: 99}: 2, {Line: 1, Character: 1}: 4, {Line: 1, Character: 99}: 9, {Line: 99}: 9} {
		if got := text.offset(at); got != want {
			t.Errorf("%v is at %d, want %d", at, got, want)
		}
	}
}
