package simplex

import (
	"cmp"
	"math"
	"math/big"
)

// A Rational is an exact number. It is two small integers for as long as it can be. The zero Rational is 0.
type Rational struct {
	// In lowest terms, each within 31 bits, so that a sum of two products fits. The denominator is below + 1.
	above, below int32
	large        *big.Rat
}

// Int gives an integer as a Rational.
func Int(n int64) Rational { return fraction(n, 1) }

// fraction needs a positive denominator.
func fraction(above, below int64) Rational {
	if below > 1 {
		a, b := max(above, -above), below
		for b != 0 {
			a, b = b, a%b
		}
		above, below = above/a, below/a
	}
	if above < -math.MaxInt32 || above > math.MaxInt32 || below > math.MaxInt32 {
		return Rational{large: big.NewRat(above, below)}
	}
	return Rational{above: int32(above), below: int32(below - 1)}
}

func shrunk(r *big.Rat) Rational {
	if r.Num().BitLen() < 32 && r.Denom().BitLen() < 32 {
		return Rational{above: int32(r.Num().Int64()), below: int32(r.Denom().Int64() - 1)}
	}
	return Rational{large: r}
}

func (r Rational) parts() (above, below int64) { return int64(r.above), int64(r.below) + 1 }

func (r Rational) big() *big.Rat {
	if r.large != nil {
		return r.large
	}
	if r.below == 0 {
		return new(big.Rat).SetInt64(int64(r.above)) // which spares a reduction
	}
	return big.NewRat(r.parts())
}

// Add gives r + s.
func (r Rational) Add(s Rational) Rational {
	switch {
	case r == Rational{}:
		return s
	case s == Rational{}:
		return r
	case r.large != nil || s.large != nil:
		return shrunk(new(big.Rat).Add(r.big(), s.big()))
	}
	a, b := r.parts()
	c, d := s.parts()
	return fraction(a*d+c*b, b*d)
}

func (r Rational) mul(s Rational) Rational {
	if r.large == nil && s.large != nil {
		r, s = s, r
	}
	switch {
	case s == Rational{above: 1}:
		return r
	case s == Rational{above: -1}:
		return r.negated()
	case r.large != nil:
		return shrunk(new(big.Rat).Mul(r.large, s.big()))
	}
	a, b := r.parts()
	c, d := s.parts()
	return fraction(a*c, b*d)
}

func (r Rational) negated() Rational {
	if r.large != nil {
		return Rational{large: new(big.Rat).Neg(r.large)}
	}
	return Rational{above: -r.above, below: r.below}
}

func (r Rational) sub(s Rational) Rational { return r.Add(s.negated()) }

func (r Rational) inverse() Rational {
	if r.large != nil {
		return shrunk(new(big.Rat).Inv(r.large))
	}
	a, b := r.parts()
	return fraction(b*int64(r.Sign()), max(a, -a))
}

// Sign gives -1, 0 or 1.
func (r Rational) Sign() int {
	if r.large != nil {
		return r.large.Sign()
	}
	return int(max(-1, min(r.above, 1)))
}

// Compare gives the sign of r - s.
func (r Rational) Compare(s Rational) int {
	if r.large != nil || s.large != nil {
		return r.big().Cmp(s.big())
	}
	a, b := r.parts()
	c, d := s.parts()
	return cmp.Compare(a*d, c*b)
}

// IsInt reports whether r is an integer.
func (r Rational) IsInt() bool {
	return r.large == nil && r.below == 0 || r.large != nil && r.large.IsInt()
}

// Floor gives the greatest integer that is not above r, if that is within 62 bits.
func (r Rational) Floor() (n int64, fits bool) {
	whole := new(big.Int).Div(r.big().Num(), r.big().Denom())
	return whole.Int64(), whole.BitLen() < 62
}

func (r Rational) String() string { return r.big().RatString() }
