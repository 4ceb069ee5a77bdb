package translate_test

import (
	"regexp"
	"testing"

	"ccscheck/ccs"
)

// Moves are counted in place of time: the memory must not offer one for each element.
func TestAnArrayUnderAtomicAddsNoMoves(t *testing.T) {
	offers := func(size string) int {
		const text = "const N = 1; var a[1..N]: bool dirty, b[1..N]: bool; thread P atomic a[N] := b[1]"
		model, err := ccs.Parse(t.Context(), "m.svl", text, ccs.Options{Constants: map[string]string{"N": size}})
		if err != nil {
			t.Fatal(err)
		}
		memory := regexp.MustCompile(`Memory\("Main".*`).FindString(model.Translation())
		agent, err := model.Agent(t.Context(), "("+memory+") \\ {write!, begin!, post!}")
		if err != nil {
			t.Fatal(err)
		}
		walker, err := agent.Walker(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		moves, err := walker.Moves(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		return len(moves)
	}
	if few, many := offers("2"), offers("200"); few != many {
		t.Errorf("the memory has %d moves for 2 elements, and %d for 200", few, many)
	}
}
