package diag

import (
	"math/rand/v2"
	"testing"
)

func TestPlacesAreThoseOfEachPosition(t *testing.T) {
	pieces := []string{"a", " ", "é", "→", "\n", "\r", "\r\n"}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		source, positions := &Source{Name: "m"}, []Pos{{}}
		for range r.IntN(30) {
			source.Text += pieces[r.IntN(len(pieces))]
			positions = append(positions, Pos{source, len(source.Text)})
		}
		var translation Translation
		translation.Put(positions[r.IntN(len(positions))], "made up")
		positions = append(positions, Pos{translation.Source("t"), 3}, Pos{source, 1000})
		r.Shuffle(len(positions), func(i, j int) { positions[i], positions[j] = positions[j], positions[i] })
		for i, got := range Places(positions) {
			want := positions[i].Place()
			if want.Text = ""; got != want {
				t.Fatalf("in %q at %d: got %v, want %v", source.Text, positions[i].Offset, got, want)
			}
		}
	}
}
