package diag

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// placeByScanning is the twin of [Pos.Place].
func placeByScanning(text string, offset int) Place {
	before := text[:min(offset, len(text))]
	start := strings.LastIndexAny(before, "\r\n") + 1
	line := text[start:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	breaks := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return Place{"f", breaks + 1, utf8.RuneCountInString(before[start:]) + 1, line}
}

func TestPlacesAreThoseOfAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", "𝒳", "\xff", "\n", "\r", "\r\n", strings.Repeat("€", landmarkEvery)}
	for range 40 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		source := &Source{Name: "f", Text: text.String()}
		for offset := range len(source.Text) + 2 {
			if got, want := (Pos{source, offset}).Place(), placeByScanning(source.Text, offset); got != want {
				t.Fatalf("offset %d of %q: got %#v, want %#v", offset, source.Text, got, want)
			}
		}
	}
}

func BenchmarkPlaceInALongLine(b *testing.B) {
	pos := Pos{&Source{Text: strings.Repeat("a.", 1<<20)}, 1<<20 + landmarkEvery/2}
	for b.Loop() {
		pos.Place()
	}
}
