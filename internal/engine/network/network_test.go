package network

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/explore"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func compile(t testing.TB, text string, budgets Budgets) *Network {
	t.Helper()
	return compileWith(t, text, budgets, func(*term.Store, *program.Program) {})
}

func compileWith(t testing.TB, text string, budgets Budgets, prepare func(*term.Store, *program.Program)) *Network {
	t.Helper()
	p, err := program.Load(t.Context(), program.File{Source: &diag.Source{Text: text}}, program.Options{})
	if err != nil {
		t.Fatal(err)
	}
	body, err := p.Process(t.Context(), &diag.Source{Text: "Main"})
	if err != nil {
		t.Fatal(err)
	}
	store := term.NewStore(t.Context(), p)
	prepare(store, p)
	start, err := store.Unfold(body)
	if err != nil {
		t.Fatal(err)
	}
	return New(store, start, budgets)
}

type termStep struct {
	label  string
	detail term.Detail
	target term.Term
}

// byTerms is the slow twin: the transitions of a whole term, by the rules of package term.
func byTerms(t *testing.T, store *term.Store, state term.Term) map[termStep]bool {
	t.Helper()
	takings, err := store.Takings(state)
	if err != nil {
		t.Fatal(err)
	}
	steps := map[termStep]bool{}
	for _, taking := range takings {
		target, err := store.Target(taking.Move, taking.Message)
		if err != nil {
			t.Fatal(err)
		}
		step := termStep{label: store.Label(taking.Action()), target: store.Canonical(target)}
		if store.HasOwners() {
			step.detail = store.DetailOf(taking.Move, taking.Message)
		}
		steps[step] = true
	}
	return steps
}

// checkAgainstTerms requires one key for each term, and the same transitions for both.
func checkAgainstTerms(t *testing.T, text string, budgets Budgets, most int) {
	t.Helper()
	checkNetwork(t, compile(t, text, budgets), text, most)
}

func checkNetwork(t *testing.T, n *Network, text string, most int) {
	t.Helper()
	budgets := n.budgets
	search := explore.New(n, explore.Options{Store: true, MaxStates: most, Workers: 3})
	if err := search.Run(t.Context()); err != nil && !errors.Is(err, lts.ErrMaxStates) {
		t.Fatal(err)
	}
	l, err := search.LTS(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	terms, seen := make([]term.Term, l.States()), map[term.Term]bool{}
	for s := range terms {
		key := search.Key(lts.State(s))
		if terms[s] = n.Term(key); seen[terms[s]] || n.Key(terms[s]) != key {
			t.Fatalf("%+v: state %d has two keys\n%s", budgets, s, text)
		}
		seen[terms[s]] = true
	}
	for s := range lts.State(l.Explored()) {
		got := map[termStep]bool{}
		for _, e := range l.Out(s) {
			step := termStep{label: l.Labels()[e.Label], target: terms[e.To]}
			if n.store.HasOwners() {
				step.detail, _ = n.Detail(e.Label)
			}
			got[step] = true
		}
		if want := byTerms(t, n.store, terms[s]); !maps.Equal(got, want) || len(got) != len(l.Out(s)) {
			t.Fatalf("%+v: state %d has the wrong transitions\n%s", budgets, s, text)
		}
	}
}

func TestEveryBudgetGivesTheTransitionsOfTheTerms(t *testing.T) {
	for seed := range 600 {
		r := random.New(seed)
		text := random.NewModel(r, seed%2 == 0).String()
		budgets := DefaultBudgets()
		if seed%3 > 0 {
			budgets = Budgets{
				Slots: random.Pick(r, 0, 10, 1000, 1000), PlanSlots: random.Pick(r, 0, 20, 1000),
				CacheBytes: random.Pick(r, 0, 2000, 1<<20), WordBits: random.Pick(r, 2, 3, 7, 14, 64),
			}
		}
		checkAgainstTerms(t, text, budgets, 300)
		checkNetwork(t, compileWith(t, text, budgets, func(store *term.Store, p *program.Program) {
			store.Observe(someSights(r, p), seed%4 < 3)
		}), text, 100)
	}
}

func someSights(r *rand.Rand, p *program.Program) (sights []program.Sight) {
	for _, point := range p.Points() {
		if point.Agent != nil && r.IntN(3) > 0 {
			sights = append(sights, program.Sight{Agent: point.Agent, Reads: slices.Repeat([]bool{r.IntN(3) > 0}, point.Agent.Params)})
		}
	}
	return sights
}

func eagerMemo() Budgets {
	budgets := DefaultBudgets()
	budgets.MemoAfter = 0
	return budgets
}

func TestLargeAndWideNetworks(t *testing.T) {
	for _, text := range []string{
		// A ring of many words.
		`W(i) = go[i].R(i); R(i) = 'go[(i + 1) % 150].W(i); Main = (R(0) | R(75) | par i in 1..149 . W(i)) \ {go}`,
		// Fields that outgrow the first word.
		`C(i, n) = if n < 9 then 'up[i](n).C(i, n + 1); D(i, n) = sum k in 0..40 . if n == 0 then up[i](x).'up[i + 1](k).D(i, k);
		 Main = (C(0, 0) | par i in 0..19 . D(i, 0)) \ {up}`,
		// Many frames, and rounds large enough for several workers.
		`J(i) = (a[i].'m.0 | m.b[i].0) \ {m}; Main = par i in 1..7 . J(i)`,
		// More listeners than a sign has bits, and one that comes late.
		`L(i) = c[i](x).L(i); T(n) = sum i in 1..70 . 'c[i](n).T((n + i) % 90) + 'late.T(n); W(n) = if n < 40 then tick.W(n + 1) else late.W(0);
		 Main = (T(0) | W(0) | par i in 1..70 . L(i)) \ {c, late}`,
		fmt.Sprintf(soup, 9),
	} {
		checkAgainstTerms(t, text, DefaultBudgets(), 6000)
		checkAgainstTerms(t, text, eagerMemo(), 3000)
	}
	for _, endless := range []string{`Main = spawn.(Main | job.0)`, `Main = split.(Main | Main)`} {
		checkAgainstTerms(t, endless, DefaultBudgets(), 150)
	}
}

// The models with data, in which most rounds learn on all workers.
const (
	soup = `Net(ms) = send(m).Net(ms + {[m]}) + sum m in ms . 'recv(m).Net(ms);
		Node(i) = 'send(i).0; Main = (Net({}) | par i in 1..%d . Node(i)) \ {send}`
	ledger = `fun post(book, i) = update(book, i, book[i] + 1);
		Ledger(book, seen) = sum i in 0..%d . if book[i] < 2 then ('post[i](book).Ledger(post(book, i), seen + {i}) + tau.Ledger(post(book, i), {}));
		Main = Ledger([0 for i in 0..20], {})`
)

func TestNoResultDependsOnTheWorkersOrTheCache(t *testing.T) {
	const cells = `C(i) = c[i](x).'c[i + 1](x).C(i); S = 'c[0](0).S + 'c[0](1).S; Main = (S | par i in 0..8 . C(i)) \ {c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8]}`
	for _, text := range []string{fmt.Sprintf(soup, 11), fmt.Sprintf(ledger, 5), cells} {
		var first lts.Rows
		for _, workers := range []int{1, 2, 5} {
			budgets := eagerMemo()
			if workers == 1 {
				budgets = DefaultBudgets()
			}
			budgets.CacheBytes = 1 << (5 * workers)
			search := explore.New(compile(t, text, budgets), explore.Options{Store: true, Workers: workers})
			if err := search.Run(t.Context()); err != nil {
				t.Fatal(err)
			}
			l, err := search.LTS(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if workers == 1 {
				first = l.Rows()
			} else if !reflect.DeepEqual(l.Rows(), first) {
				t.Errorf("%d workers changed the system of %s", workers, text)
			}
		}
	}
}

func TestChangingAVectorEqualsCompressingItAgain(t *testing.T) {
	var v vectors
	var o opened
	r := random.New(1)
	for range 5000 {
		words := make([]uint64, 2+r.IntN(9))
		for i := range words {
			words[i] = r.Uint64N(30)
		}
		if v.open(v.pair(words), &o); !slices.Equal(o.words, words) {
			t.Fatalf("%v came back as %v", words, o.words)
		}
		a, b := change{r.Uint32N(uint32(len(words))), r.Uint64N(4)}, change{r.Uint32N(uint32(len(words))), r.Uint64N(4) << 2}
		words[a.word] ^= a.delta
		words[b.word] ^= b.delta
		if v.changed(&o, a, b) != v.pair(words) {
			t.Fatalf("%v changed by %v and %v has the wrong key", o.words, a, b)
		}
	}
}

// BenchmarkExpand measures the hot loop alone, on one word and on two.
func BenchmarkExpand(b *testing.B) {
	for _, cyclers := range []int{16, 24} {
		b.Run(fmt.Sprint(cyclers), func(b *testing.B) {
			n := compile(b, fmt.Sprintf(`const N = %d; W(i) = go[i].R(i);
				R(i) = start[i].('go[i %% N + 1].finish[i].W(i) + finish[i].'go[i %% N + 1].W(i));
				Main = (R(1) | par i in 2..N . W(i)) \ {go}`, cyclers), DefaultBudgets())
			search := explore.New(n, explore.Options{})
			if err := search.RunTo(b.Context(), 100_000); err != nil {
				b.Fatal(err)
			}
			var keys explore.Keys
			for s := range lts.State(search.Explored()) {
				keys.Append(search.Key(s))
			}
			batches := []*explore.Batch{{}}
			for b.Loop() {
				for first := 0; first < keys.Len(); first += 256 {
					batches[0].Reset(keys.Slice(first, min(first+256, keys.Len())))
					if err := n.Expand(b.Context(), batches, 1); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*search.Size().Transitions), "ns/transition")
		})
	}
}

// BenchmarkLearn measures whole searches in which nearly every state has a new local state.
func BenchmarkLearn(b *testing.B) {
	for _, model := range []struct{ name, text string }{
		{"network", fmt.Sprintf(soup, 15)},
		{"whole", fmt.Sprintf(ledger, 7)},
		{"counter", `C(n) = if n < 200000 then tick.C(n + 1); Main = C(0)`},
	} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprint(model.name, "/", workers), func(b *testing.B) {
				b.ReportAllocs()
				transitions := 0
				for b.Loop() {
					search := explore.New(compile(b, model.text, DefaultBudgets()), explore.Options{Workers: workers})
					if err := search.Run(b.Context()); err != nil {
						b.Fatal(err)
					}
					transitions += search.Size().Transitions
				}
				b.ReportMetric(float64(b.Elapsed())/float64(transitions), "ns/transition")
			})
		}
	}
}
