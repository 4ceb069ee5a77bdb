// Package checked is the integer arithmetic of every language that ccscheck reads.
// Integers have 64 bits, division rounds down, and nothing wraps around: each function
// says whether there is a result. The functions are small enough to be inlined.
package checked

import (
	"math"
	"math/bits"
)

// Add gives a + b, and whether it fits.
func Add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum < a) == (b < 0)
}

// Sub gives a - b, and whether it fits.
func Sub(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (difference > a) == (b < 0)
}

// Neg gives -a, and whether it fits.
func Neg(a int64) (int64, bool) {
	return -a, a != math.MinInt64
}

// Mul gives a * b, and whether it fits.
func Mul(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	// Read as unsigned, a negative factor is too large by 2^64, which adds the other factor to the high word.
	signedHigh := int64(high) - (a>>63)&b - (b>>63)&a
	product := int64(low)
	return product, signedHigh == product>>63
}

// Div gives a / b, rounded down. It gives false if b is 0 or the quotient does not fit.
func Div(a, b int64) (int64, bool) {
	if b == 0 || a == math.MinInt64 && b == -1 {
		return 0, false
	}
	quotient := a / b
	if a%b != 0 && (a < 0) != (b < 0) {
		quotient--
	}
	return quotient, true
}

// Mod gives what Div leaves over, which has the sign of b. It gives false if b is 0.
func Mod(a, b int64) (int64, bool) {
	if b == 0 {
		return 0, false
	}
	rest := a % b
	if rest != 0 && (rest < 0) != (b < 0) {
		rest += b
	}
	return rest, true
}
