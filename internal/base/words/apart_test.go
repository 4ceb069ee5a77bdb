package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestApartKeepsWhereTextsDiffer(t *testing.T) {
	long := strings.Repeat("x", 50)
	got := Apart([]string{"short", long + "1" + long, long + "2" + long, "y" + long}, 24)
	want := []string{"short", "xxxxxxx…xxx1xxx…", "xxxxxxx…xxx2xxx…", "y" + long[:22] + "…"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDifferentTextsStayDifferent(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		base, most := make([]rune, 1+r.IntN(300)), 40+r.IntN(40)
		for i := range base {
			base[i] = rune(0x4e00 + i)
		}
		var texts []string
		for range 1 + r.IntN(5) {
			text := slices.Clone(base[:len(base)-r.IntN(2)*r.IntN(len(base))])
			for range r.IntN(3) {
				text[r.IntN(len(text))] = []rune("aé丿")[r.IntN(3)]
			}
			texts = append(texts, string(text))
		}
		shown := Apart(texts, most)
		for i, text := range shown {
			if !utf8.ValidString(text) || utf8.RuneCountInString(text) > most || texts[slices.Index(shown, text)] != texts[i] {
				t.Fatalf("seed %d: within %d, %q are shown as %q", seed, most, texts, shown)
			}
		}
	}
}
