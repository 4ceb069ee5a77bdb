package simplex

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"ccscheck/internal/testkit/random"
)

func TestRationalsAgreeWithBigOnes(t *testing.T) {
	r := random.New(1)
	pool := []Rational{{}, Int(1), Int(-1), Int(1<<31 - 1), Int(-1 << 31), fraction(1, 1<<31-1), fraction(-2, 3)}
	for range 20_000 {
		a, b := pool[r.IntN(len(pool))], pool[r.IntN(len(pool))]
		got, want := a.Add(b), new(big.Rat).Add(a.big(), b.big())
		switch r.IntN(4) {
		case 0:
			got, want = a.mul(b), want.Mul(a.big(), b.big())
		case 1:
			got, want = a.sub(b), want.Sub(a.big(), b.big())
		case 2:
			if b.Sign() != 0 {
				got, want = b.inverse(), want.Inv(b.big())
			}
		}
		if got.big().Cmp(want) != 0 || got.Sign() != want.Sign() || got.IsInt() != want.IsInt() || got.Compare(a) != want.Cmp(a.big()) {
			t.Fatalf("from %v and %v: got %v, want %v", a, b, got, want)
		}
		if want.Num().BitLen()+want.Denom().BitLen() < 100 {
			pool = append(pool, got)
		}
	}
}

// An inequality says that a sum of multiples, plus the last entry, is at least 0.
type inequality []*big.Rat

// project eliminates the first variables, after Fourier and Motzkin.
func project(system []inequality, variables int) []inequality {
	for v := range variables {
		var next []inequality
		for _, a := range system {
			for _, b := range system {
				if a[v].Sign() > 0 && b[v].Sign() < 0 {
					sum := make(inequality, len(a))
					for i := range sum {
						sum[i] = new(big.Rat).Sub(new(big.Rat).Quo(a[i], a[v]), new(big.Rat).Quo(b[i], b[v]))
					}
					next = append(next, sum)
				}
			}
			if a[v].Sign() == 0 {
				next = append(next, a)
			}
		}
		system = next
	}
	return system
}

const testVariables = 3

type constraint struct {
	factors [testVariables]int64
	Bounds
	v Var
}

// least gives the least sum of the variables, or nil if there is no solution.
func least(constraints []constraint) *big.Rat {
	// One more variable is at least the sum.
	system := []inequality{{big.NewRat(-1, 1), big.NewRat(-1, 1), big.NewRat(-1, 1), big.NewRat(1, 1), new(big.Rat)}}
	for _, c := range constraints {
		for sign, bound := range map[int64]int64{1: c.Low, -1: c.High} {
			if bound != NoLow && bound != NoHigh {
				var row inequality
				for _, factor := range append(c.factors[:], 0, -bound) {
					row = append(row, big.NewRat(sign*factor, 1))
				}
				system = append(system, row)
			}
		}
	}
	best := new(big.Rat)
	for _, row := range project(system, testVariables) {
		if sum, rest := row[testVariables], row[testVariables+1]; sum.Sign() == 0 && rest.Sign() < 0 {
			return nil
		} else if sum.Sign() > 0 {
			best = slices.MaxFunc([]*big.Rat{best, new(big.Rat).Neg(new(big.Rat).Quo(rest, sum))}, (*big.Rat).Cmp)
		}
	}
	return best
}

func randomBounds(r *rand.Rand) Bounds {
	low := r.Int64N(9) - 3
	return []Bounds{{low, NoHigh}, {NoLow, low + 4}, {low, low + r.Int64N(4)}}[r.IntN(3)]
}

func TestSolvingAgreesWithElimination(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range 400 {
		r := random.New(seed)
		var s System
		var constraints []constraint
		var all []Term
		for i := range testVariables {
			c := constraint{Bounds: Bounds{0, NoHigh}}
			c.factors[i], c.v = 1, s.New(c.Bounds)
			constraints, all = append(constraints, c), append(all, Term{c.v, 1})
		}
		total := s.Sum(all, Bounds{NoLow, NoHigh})
		for range 6 {
			c, terms := constraint{Bounds: randomBounds(r), v: -1}, slices.Clone(all)
			for i := range terms {
				terms[i].Factor = r.Int64N(7) - 3
				c.factors[i] = terms[i].Factor
			}
			if old := &constraints[r.IntN(len(constraints))]; old.v >= testVariables && r.IntN(2) == 0 || len(constraints) == 6 {
				if old.v >= testVariables {
					old.Bounds = c.Bounds
					s.Bound(old.v, old.Bounds)
				}
			} else if c.Low == c.High {
				s.Equate(terms, c.Low)
				constraints = append(constraints, c)
			} else {
				c.v = s.Sum(terms, c.Bounds)
				constraints = append(constraints, c)
			}
			want := least(constraints)
			feasible, err := s.Solve(t.Context())
			if outcomes[feasible]++; err != nil || feasible != (want != nil) {
				t.Fatalf("seed %d: feasible is %v (%v), but the least sum is %v", seed, feasible, err, want)
			}
			if feasible && (s.Minimise(t.Context(), total) != nil || s.Value(total).big().Cmp(want) != 0) {
				t.Fatalf("seed %d: the least sum is %v, want %v", seed, s.Value(total), want)
			}
			for _, c := range constraints {
				x := variable{Bounds: c.Bounds}
				for v, factor := range c.factors {
					x.value = x.value.Add(s.Value(Var(v)).mul(Int(factor)))
				}
				if _, outside := x.broken(); outside && feasible {
					t.Fatalf("seed %d: the solution breaks %v", seed, c)
				}
			}
		}
	}
	if outcomes[true] < 200 || outcomes[false] < 200 {
		t.Errorf("the outcomes are %v", outcomes)
	}
}
