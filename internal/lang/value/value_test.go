package value

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"ccscheck/internal/testkit/random"
)

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -3037000500, -7, -2, -1, 0, 1, 2, 7, 3037000500, math.MaxInt64 - 1, math.MaxInt64}
	floor := func(a, b *big.Int) *big.Int { // Div is Euclidean, which rounds down for a positive divisor
		sign := big.NewInt(int64(b.Sign()))
		return new(big.Int).Div(new(big.Int).Mul(a, sign), new(big.Int).Mul(b, sign))
	}
	for _, x := range edges {
		for _, y := range edges {
			a, b := big.NewInt(x), big.NewInt(y)
			exact := map[string]*big.Int{"+": new(big.Int).Add(a, b), "-": new(big.Int).Sub(a, b), "*": new(big.Int).Mul(a, b), "/": nil, "%": nil}
			if y != 0 {
				exact["/"], exact["%"] = floor(a, b), new(big.Int).Sub(a, new(big.Int).Mul(b, floor(a, b)))
			}
			for op, want := range exact {
				got, err := Operators[op](Int(x), Int(y))
				if fits := want != nil && want.IsInt64(); fits != (err == nil) || fits && got.n != want.Int64() {
					t.Errorf("%d %s %d: got %v (%v), want %v", x, op, y, got, err, want)
				}
			}
		}
	}
}

func randomValue(t *testing.T, r *rand.Rand, depth int) Value {
	t.Helper()
	if depth == 0 {
		return random.Pick(r, Int(0), Int(1), Int(2), Int(3), Bool(true), String("1"), Symbol("red", 1))
	}
	items := make([]Value, r.IntN(4))
	for i := range items {
		items[i] = randomValue(t, r, r.IntN(depth))
	}
	v, err := Collect(random.Pick(r, KindList, KindSet, KindSet, KindBag), items)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Text is the slow twin of equality, of hashing and of codes.
func TestEqualValuesAreThoseWithEqualText(t *testing.T) {
	r := random.New(1)
	var table Table
	for range 50_000 {
		a, b := randomValue(t, r, r.IntN(3)), randomValue(t, r, r.IntN(3))
		same, sameCode := a.String() == b.String(), string(table.Append(nil, []Value{a})) == string(table.Append(nil, []Value{b}))
		if Equal(a, b) != same || (Compare(a, b) == 0) != same || sameCode != same || Compare(a, b) != -Compare(b, a) {
			t.Fatalf("%v and %v are compared wrongly", a, b)
		}
	}
}

func TestAHugeRangeCanBeTestedButNotListed(t *testing.T) {
	huge, err := Range(1, 9_000_000_000_000)
	if err != nil || huge.Count(Int(1<<40)) != 1 || huge.Count(Int(0)) != 0 || huge.Count(Bool(true)) != 0 {
		t.Errorf("membership is wrong (%v)", err)
	}
	if _, err := Operators["+"](huge, huge); err == nil {
		t.Error("the union was built")
	}
	if _, err := Range(math.MinInt64, math.MaxInt64); err == nil {
		t.Error("the size overflowed unnoticed")
	}
}
