package linda

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomTuple draws from few values, so that templates often match. Each field is formal with the given chance.
func randomTuple(r *rand.Rand, length int, formal float64) Tuple {
	t := make(Tuple, length)
	for i := range t {
		isStr := i == 0 && r.IntN(2) == 0
		switch {
		case r.Float64() < formal:
			t[i] = Field{formal: true, isStr: isStr}
		case isStr:
			t[i] = Str([]string{"", "a"}[r.IntN(2)])
		default:
			t[i] = Int(r.IntN(2))
		}
	}
	return t
}

func TestBagAgreesWithASlice(t *testing.T) {
	owner := &instance{}
	// Seven fields have more masks than a table indexes, and 70 more fields than a mask has bits.
	for seed, lengths := range [][]int{{0, 1, 2}, {3}, {7}, {70}} {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		var fast bag
		var slow []Tuple
		matched := 0
		for range 20_000 {
			length := lengths[r.IntN(len(lengths))]
			if r.IntN(3) == 0 && len(slow) < 60 {
				u := randomTuple(r, length, 0)
				fast.add(u, owner)
				slow = append(slow, u)
				continue
			}
			u, take := randomTuple(r, length, 1-2/float64(length+3)), r.IntN(2) == 0
			got, by := fast.match(u, take)
			if want := slices.ContainsFunc(slow, u.Matches); want != (by != nil) {
				t.Fatalf("%v in %v: found %v, want %v", u, slow, by != nil, want)
			} else if !want {
				continue
			}
			matched++
			at := slices.IndexFunc(slow, func(held Tuple) bool { return slices.Equal(held, got) })
			if at < 0 || !u.Matches(got) {
				t.Fatalf("%v in %v gives %v", u, slow, got)
			}
			if take {
				slow = slices.Delete(slow, at, at+1)
			}
			if fast.size != len(slow) {
				t.Fatalf("the bag holds %d tuples, want %d", fast.size, len(slow))
			}
		}
		if matched < 1000 {
			t.Errorf("lengths %v: only %d templates matched", lengths, matched)
		}
		for _, tb := range fast.tables {
			if len(tb.indexes) > maxIndexes+1 {
				t.Errorf("a table has %d indexes", len(tb.indexes))
			}
		}
	}
}

func TestKeysDoNotShareRings(t *testing.T) {
	var b bag
	const side = 100
	for i := range side * side {
		b.add(Tuple{Str("cell"), Int(i / side), Int(i % side), Int(i)}, &instance{})
	}
	u := Tuple{Str("cell"), Int(7), Int(9), AnyInt}
	if got, _ := b.match(u, false); got[3] != Int(709) {
		t.Fatalf("got %v", got)
	}
	s, m := u.pattern()
	if rings := len(b.tables[s].indexFor(m).first); rings != side*side {
		t.Errorf("%d keys are in %d rings", side*side, rings)
	}
}

func TestAnEmptiedBagLetsGo(t *testing.T) {
	var b bag
	for i := range 2 * keptEmpty {
		b.add(Tuple{Int(i)}, &instance{})
	}
	for range 2 * keptEmpty {
		b.match(Tuple{AnyInt}, true)
	}
	if len(b.tables) != 0 {
		t.Errorf("%d tables are left", len(b.tables))
	}
}

func TestWaitersAgreeWithASlice(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 3))
	var fast waiters
	var slow []*instance
	for line := range 20_000 {
		switch choice := r.IntN(3); {
		case choice == 0 && len(slow) < 30:
			i := &instance{waitsOn: Event{Line: line, Kind: []Kind{In, Read}[r.IntN(2)], Tuple: randomTuple(r, 1+r.IntN(2), 0.5)}}
			fast.add(i)
			slow = append(slow, i)
		case choice == 1 && len(slow) > 0:
			at := r.IntN(len(slow))
			fast.remove(slow[at])
			slow = slices.Delete(slow, at, at+1)
		default:
			u := randomTuple(r, 1+r.IntN(2), 0)
			var wantReaders []*instance
			var wantTaker *instance
			for _, i := range slow {
				if matches := i.waitsOn.Tuple.Matches(u); matches && i.waitsOn.Kind == Read {
					wantReaders = append(wantReaders, i)
				} else if matches && wantTaker == nil {
					wantTaker = i
				}
			}
			readers, taker := fast.answeredBy(u)
			slices.SortFunc(readers, func(a, b *instance) int { return a.waitsOn.Line - b.waitsOn.Line })
			if taker != wantTaker || !slices.Equal(readers, wantReaders) {
				t.Fatalf("line %d: %v answers the wrong requests", line, u)
			}
		}
	}
	for _, i := range slow {
		fast.remove(i)
	}
	if len(fast.masks)+len(fast.queues) != 0 {
		t.Errorf("with no waiters, %v and %v are left", fast.masks, fast.queues)
	}
}
