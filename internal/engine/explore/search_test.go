package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parallel"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// A scramble is a pseudo-random graph whose higher states have wider keys, and that may have a faulty state.
type scramble struct {
	states, degree, faulty uint64
	words                  uint64 // of the widest keys
}

func newScramble(states, degree uint64) *scramble {
	return &scramble{states: states, degree: degree, faulty: states, words: 1 + states%MaxWidth}
}

func (s *scramble) Initial() Key            { return Key{} }
func (s *scramble) Alphabet() *lts.Alphabet { return lts.NewAlphabet([]string{"tau", "a"}, nil) }
func (s *scramble) Effort() int             { return 0 }

func (s *scramble) Place(context.Context, []Key, *diag.Error) {}

func (s *scramble) key(state uint64) (key Key) {
	key[0] = state % 8
	key[state*s.words/s.states] += state &^ 7
	return key
}

func (s *scramble) successors(state uint64, add func(lts.Label, uint64)) {
	for i := range stir(state+1)>>40%(s.degree+1) + 1 - min(state, 1) {
		h := stir(state*31+i) >> 20
		// Near targets repeat within a row and within a round.
		add(lts.Label(h&1), (state+1+h>>2%[]uint64{4, s.states}[h>>1&1])%s.states)
	}
}

func (s *scramble) Expand(_ context.Context, batches []*Batch, workers int) error {
	parallel.Each(workers, len(batches), func(_, i int) {
		b := batches[i]
		for at := range b.States.Len() {
			key := b.States.At(at)
			state := key[0] + key[1] + key[2] + key[3]
			if state == s.faulty {
				b.Fault = &diag.Error{Message: "faulty"}
				break
			}
			s.successors(state, func(label lts.Label, to uint64) { b.Add(label, s.key(to)) })
			b.EndRow()
		}
		b.Seal()
	})
	return nil
}

// plainSearch is the slow twin: a sequential search with a map. It also gives each state's depth.
func plainSearch(s *scramble, most int) (rows lts.Rows, keys []uint64, depths []int) {
	keys, depths, rows.First = []uint64{0}, []int{0}, []uint32{0}
	numbers := map[uint64]lts.State{0: 0}
	for from := 0; from < len(keys); from++ {
		var row []lts.Edge
		s.successors(keys[from], func(label lts.Label, key uint64) {
			if _, ok := numbers[key]; !ok {
				numbers[key], keys, depths = lts.State(len(keys)), append(keys, key), append(depths, depths[from]+1)
			}
			if e := (lts.Edge{Label: label, To: numbers[key]}); !slices.Contains(row, e) {
				row = append(row, e)
			}
		})
		if most > 0 && len(keys) > most {
			break
		}
		rows.Edges, rows.States = append(rows.Edges, row...), len(keys)
		rows.First = append(rows.First, uint32(len(rows.Edges)))
	}
	rows.States = max(rows.States, 1)
	return rows, keys, depths
}

func TestAnyNumberOfWorkersGivesTheSequentialLTS(t *testing.T) {
	for seed := range 40 {
		r := random.New(seed)
		states, degree := random.Pick[uint64](r, 1, 50, 3000, 3003, 40_000, 40_001, 40_002), random.Pick[uint64](r, 3, 8)
		if seed%10 == 0 {
			states, degree = 400, 600
		}
		most := random.Pick(r, 0, 0, 1+r.IntN(int(states)))
		want, _, _ := plainSearch(newScramble(states, degree), most)
		for _, workers := range []int{1, 2, 7} {
			search := New(newScramble(states, degree), Options{Workers: workers, MaxStates: most, Store: true})
			err := search.Run(t.Context())
			if cut := len(want.First)-1 < want.States; errors.Is(err, lts.ErrMaxStates) != cut || err != nil && !cut {
				t.Fatalf("seed %d, %d workers: %v", seed, workers, err)
			}
			l, err := search.LTS(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if got := l.Rows(); got.States != want.States || !slices.Equal(got.First, want.First) || !slices.Equal(got.Edges, want.Edges) {
				t.Fatalf("seed %d, %d workers: got %+v, want %d states and %d transitions", seed, workers, l.Size(), want.States, len(want.Edges))
			}
			counter := New(newScramble(states, degree), Options{Workers: workers, MaxStates: most})
			if err := counter.Run(t.Context()); counter.Size() != l.Size() {
				t.Fatalf("seed %d, %d workers: counted %+v (%v), stored %+v", seed, workers, counter.Size(), err, l.Size())
			}
		}
	}
}

func TestAFaultComesWithAShortestTrace(t *testing.T) {
	_, keys, depths := plainSearch(newScramble(30_000, 6), 0)
	for _, state := range []int{0, 5, len(keys) / 2, len(keys) - 1} {
		system := newScramble(30_000, 6)
		system.faulty = keys[state]
		fault, ok := errors.AsType[*diag.Error](New(system, Options{Workers: 4}).Run(t.Context()))
		if !ok || fault.Trace == nil || len(fault.Trace) != depths[state] {
			t.Errorf("state %d: got %v, want a trace of %d steps", state, fault, depths[state])
		}
	}
}

func TestAPausedSearchLeavesEarlierSystemsIntact(t *testing.T) {
	search := New(newScramble(400_000, 6), Options{Store: true})
	if err := search.RunTo(t.Context(), 60_000); err != nil {
		t.Fatal(err)
	}
	early, err := search.LTS(t.Context())
	if err != nil || early.Complete() {
		t.Fatalf("wanted an incomplete LTS: %v", err)
	}
	if err := search.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	whole, err := search.LTS(t.Context())
	if search.Discard(); err != nil || !whole.Complete() || !slices.Equal(early.Rows().Edges, whole.Rows().Edges[:early.Transitions()]) {
		t.Errorf("the early LTS is not a prefix of the whole one (%v)", err)
	}
}

func TestBoundsStopTheSearch(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, ctx := range map[error]context.Context{context.Canceled: cancelled, lts.ErrMaxMemory: lts.WithMaxMemory(t.Context(), 1)} {
		err := New(newScramble(1<<40, 6), Options{}).Run(ctx)
		if _, ok := errors.AsType[*lts.StoppedError](err); !ok || !errors.Is(err, want) {
			t.Errorf("got %v, want a stop by %v", err, want)
		}
	}
}

// BenchmarkSearch measures the table, on a graph with no locality.
func BenchmarkSearch(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			transitions := 0
			for b.Loop() {
				search := New(newScramble(2_000_000, 16), Options{Workers: workers})
				if err := search.Run(b.Context()); err != nil {
					b.Fatal(err)
				}
				transitions += search.Size().Transitions
				search.Discard()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(transitions), "ns/transition")
		})
	}
}
