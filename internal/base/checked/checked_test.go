package checked

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// operands gives the numbers around the edges, and random ones of every length.
func operands() []int64 {
	var all []int64
	for _, edge := range []int64{0, 3, 1 << 31, 1 << 32, 3037000500, 1 << 62, math.MaxInt64} {
		all = append(all, edge-1, edge, edge+1, -edge-1, -edge, -edge+1)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for shift := range 64 {
		all = append(all, random.Int64()>>shift, -random.Int64()>>shift)
	}
	return all
}

func floor(a, b *big.Int) *big.Int {
	if b.Sign() == 0 {
		return nil
	}
	ratio := new(big.Rat).SetFrac(a, b)
	return new(big.Int).Div(ratio.Num(), ratio.Denom())
}

func remainder(a, b *big.Int) *big.Int {
	quotient := floor(a, b)
	if quotient == nil {
		return nil
	}
	return quotient.Sub(a, quotient.Mul(quotient, b))
}

func TestAgreesWithUnboundedIntegers(t *testing.T) {
	operations := []struct {
		name  string
		fast  func(a, b int64) (int64, bool)
		exact func(a, b *big.Int) *big.Int
	}{
		{"Add", Add, func(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }},
		{"Sub", Sub, func(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }},
		{"Mul", Mul, func(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }},
		{"Neg", func(a, _ int64) (int64, bool) { return Neg(a) }, func(a, _ *big.Int) *big.Int { return new(big.Int).Neg(a) }},
		{"Div", Div, floor},
		{"Mod", Mod, remainder},
	}
	all := operands()
	for _, op := range operations {
		for _, a := range all {
			for _, b := range all {
				got, ok := op.fast(a, b)
				want := op.exact(big.NewInt(a), big.NewInt(b))
				fits := want != nil && want.IsInt64()
				if ok != fits || ok && got != want.Int64() {
					t.Fatalf("%s(%d, %d) = %d, %t; want %v", op.name, a, b, got, ok, want)
				}
			}
		}
	}
}
