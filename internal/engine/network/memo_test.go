package network

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"ccscheck/internal/engine/explore"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// A watched network keeps its expanders, whose memos may be set to rest for ever.
type watched struct {
	*Network
	resting   int
	crowded   bool
	expanders chan *expander
}

func (w watched) NewExpander() explore.Expander {
	x := &expander{Network: w.Network, memo: memo{resting: w.resting}}
	if w.expanders <- x; w.crowded {
		return crowded{x}
	}
	return x
}

// A crowded expander never rests, and looks for every outcome of a group in one
// place. So only their masks can tell the outcomes apart.
type crowded struct{ *expander }

func (c crowded) Expand(ctx context.Context, states []explore.Key, out *explore.Batch, learn bool) error {
	for i := range states {
		rows := len(out.Ends)
		c.memo.states = 0
		for _, reads := range c.memo.reads {
			clear(reads)
		}
		if err := c.expander.Expand(ctx, states[i:i+1], out, learn); err != nil || len(out.Ends) == rows {
			return err
		}
	}
	return nil
}

// checkMemo compares a search with its twin without the memo, number for number.
// It gives how many look-ups succeeded lately, by the words of the vectors.
func checkMemo(t *testing.T, text string, budgets Budgets, most int) (hits [2]int) {
	t.Helper()
	var systems [3]*lts.LTS
	expanders := make(chan *expander, 3)
	for i, resting := range []int{0, 0, math.MaxInt} {
		search := explore.New(watched{compile(t, text, budgets), resting, i == 1, expanders}, explore.Options{Store: true, MaxStates: most, Workers: 1})
		err := search.Run(t.Context())
		if err == nil || errors.Is(err, lts.ErrMaxStates) {
			systems[i], err = search.LTS(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(systems[0].Rows(), systems[2].Rows()) || !reflect.DeepEqual(systems[1].Rows(), systems[2].Rows()) {
		t.Fatalf("%+v: the memo changed the system of\n%s", budgets, text)
	}
	if m := (<-expanders).memo; m.wide == nil {
		hits[0] = max(0, m.lookUps-m.misses)
	} else if m.narrow == nil {
		hits[1] = max(0, m.lookUps-m.misses)
	}
	return hits
}

func TestTheMemoChangesNothing(t *testing.T) {
	for seed := range 400 {
		r, budgets := random.New(seed), DefaultBudgets()
		budgets.WordBits, budgets.LinkEntries = random.Pick(r, 9, 12, 15, 63), random.Pick(r, 20, 1<<20, 1<<20)
		checkMemo(t, random.NewModel(r, seed%2 == 0).String(), budgets, 500)
	}
}

func TestTheMemoIsUsedOnOneWordAndOnTwo(t *testing.T) {
	var hits [2]int
	for _, text := range []string{
		`W(i) = go[i].R(i); R(i) = start[i].('go[i % 9 + 1].finish[i].W(i) + finish[i].'go[i % 9 + 1].W(i));
		 Main = (R(1) | par i in 2..9 . W(i)) \ {go}`,
		// Fields that grow, and a partner that starts to listen long after the offer was first made.
		`T(i) = a[i].b[i].T(i) + 'late.T(i); C(n) = if n < 70 then tick.C(n + 1) else late.C(0);
		 Main = ((par i in 1..7 . T(i)) | C(0)) \ {late}`,
		// A field that is much wider than its guess.
		`T(i) = a[i].'up.T(i); C(n) = up.'put((n + 1) % 50).C((n + 1) % 50); K(x) = put(y).K(y) + 'show(x).K(x);
		 Main = (K(0) | (par i in 1..7 . T(i)) | C(0)) \ {up, put}`,
	} {
		for _, wordBits := range []int{14, 18, 22, 28, 63} {
			budgets := DefaultBudgets()
			budgets.WordBits = wordBits
			found := checkMemo(t, text, budgets, 20_000)
			hits[0], hits[1] = hits[0]+found[0], hits[1]+found[1]
		}
	}
	if min(hits[0], hits[1]) < 1000 {
		t.Errorf("only %v look-ups succeeded", hits)
	}
}

func TestAnOutcomeDoesNotHoldForABitThatAFieldGainsLater(t *testing.T) {
	n := compile(t, `A = a.A; B = b.B; Main = A | B`, DefaultBudgets())
	x := &expander{Network: n}
	var out explore.Batch
	// The state is compiled, then shows which bits matter, and then gets its lasting place.
	if err := x.Expand(t.Context(), []explore.Key{n.initial, n.initial, n.initial}, &out, true); err != nil {
		t.Fatal(err)
	}
	f := x.frame
	local := uint32(1) << f.fields[0].width()
	f.widen(0, local)
	for len(f.rules[0]) <= int(local) {
		f.rules[0] = append(f.rules[0], unlearned)
	}
	if x.expandByGroups(f.pack(nil, []uint32{local, 0})[0], &out) {
		t.Error("a new local state got the transitions of an old one")
	}
}
