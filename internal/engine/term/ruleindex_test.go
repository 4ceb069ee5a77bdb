package term

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ccscheck/internal/lang/value"
)

func TestIndexedRulesAreThoseOfAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someIndices := func() (indices []value.Value) {
		for range random.IntN(4) {
			indices = append(indices, []value.Value{value.Wildcard, 8, 16, 24}[random.IntN(4)])
		}
		return indices
	}
	for range 300 {
		var repeating, distinct []rule
		for i := range 40 {
			r := rule{indices: someIndices(), channel: value.Value(i)}
			repeating = append(repeating, r)
			if !slices.ContainsFunc(distinct, func(other rule) bool { return slices.Equal(other.indices, r.indices) }) {
				distinct = append(distinct, r)
			}
		}
		indices, from := someIndices(), random.IntN(len(distinct))
		if got, want := indexRules(repeating).first(0, indices), (ruleIndex{rules: repeating}).first(0, indices); got != want {
			t.Fatalf("the first of %v for %v: got %d, want %d", repeating, indices, got, want)
		}
		trie, scan := indexRules(distinct), ruleIndex{rules: distinct}
		if got, want := trie.first(from, indices), scan.first(from, indices); got != want {
			t.Fatalf("the first of %v from %d for %v: got %d, want %d", distinct, from, indices, got, want)
		}
		if got, want := trie.meeting(indices), scan.meeting(indices); !reflect.DeepEqual(got, want) {
			t.Fatalf("those of %v that meet %v: got %v, want %v", distinct, indices, got, want)
		}
	}
}

func BenchmarkSimplifyManyRules(b *testing.B) {
	rules := make([]rule, 80_000)
	for i := range rules {
		rules[i] = rule{indices: []value.Value{value.Value(8 * i), value.Wildcard}, fate: Blocked}
	}
	for b.Loop() {
		simplify(nil, 0, rules)
	}
}
