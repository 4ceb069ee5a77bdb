package value

// Package program compares every operation with a slow twin, on random expressions.

import (
	"math"
	"math/rand/v2"
	"testing"

	"ccscheck/internal/testkit/random"
)

func randomValue(t *testing.T, r *rand.Rand, h *Heap, depth int) Value {
	t.Helper()
	if depth == 0 {
		return random.Pick(r, 0, Small(1), Small(2), Small(59), Small(60), Small(-1), h.Int(math.MaxInt64), True, h.String("1"), h.String(""))
	}
	start := h.Pending()
	for range r.IntN(4) {
		h.Push(randomValue(t, r, h, r.IntN(depth)))
	}
	v, err := h.Collect(random.Pick(r, KindList, KindSet, KindSet, KindBag), start)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Text is the slow twin of equality.
func TestEqualWordsAreValuesWithEqualText(t *testing.T) {
	r, h := random.New(1), NewHeap()
	other := h.Fresh()
	for range 50_000 {
		a, b := randomValue(t, r, h, r.IntN(3)), h.Import(other, randomValue(t, r, other, r.IntN(3)))
		same := h.Text(a) == h.Text(b)
		if (a == b) != same || (h.Compare(a, b) == 0) != same || h.Compare(a, b) != -h.Compare(b, a) {
			t.Fatalf("%s and %s are compared wrongly", h.Text(a), h.Text(b))
		}
	}
}

func TestAHugeRangeCanBeTestedButNotListed(t *testing.T) {
	h := NewHeap()
	huge, err := h.Range(1, 9_000_000_000_000)
	if err != nil || h.Count(huge, Small(1<<40)) != 1 || h.Count(huge, Small(0)) != 0 || h.Count(huge, True) != 0 {
		t.Errorf("membership is wrong (%v)", err)
	}
	if _, err := h.Add(huge, huge); err == nil {
		t.Error("the union was built")
	}
	if _, err := h.Range(math.MinInt64, math.MaxInt64); err == nil {
		t.Error("the size overflowed unnoticed")
	}
}

func TestReleasingKeepsOnlyTheOneLooseValue(t *testing.T) {
	h := NewHeap()
	var last Value
	for first := range int64(3) {
		for i := range int64(2 * longestSettled) {
			h.Push(Small(first + i))
		}
		last, _ = h.Collect(KindList, 0)
	}
	want := h.Text(last)
	kept := h.Release(0, last)
	if h.Loose() != 1 || h.Text(kept) != want || !h.Equal(kept, h.Settle(kept)) {
		t.Errorf("%d loose values are left, and the one to keep is %s", h.Loose(), h.Brief(kept))
	}
}
