package game

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

func parse(t *testing.T, text string) *ccs.Model {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return model
}

// begin gives the game of a claim, after the context of New has ended.
func begin(t *testing.T, claim ccs.Claim, opts ccs.ExploreOptions) (*play, error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	g, err := New(ctx, claim, opts)
	if err != nil {
		return nil, err
	}
	t.Cleanup(g.Close)
	return g.(*play), nil
}

func gameOf(t *testing.T, text string) *play {
	t.Helper()
	p, err := begin(t, parse(t, text).Claims()[0], ccs.ExploreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func turnAfter(t *testing.T, g Game, choices ...int) Turn {
	t.Helper()
	turn, err := g.Play(t.Context(), choices)
	if err != nil {
		t.Fatalf("after %v: %v", choices, err)
	}
	if turn.Sides == nil || turn.Log == nil || turn.Choices == nil || turn.Legend == nil ||
		turn.Over != (len(turn.Choices) == 0) || turn.Over != strings.HasPrefix(turn.Prompt, "You lose.") {
		t.Fatalf("after %v: %+v", choices, turn)
	}
	var readings []string
	for _, c := range turn.Choices {
		readings = append(readings, fmt.Sprint(c.Side, c.reading()))
	}
	if !allDiffer(readings) {
		t.Fatalf("after %v, some choices read alike: %s", choices, readings)
	}
	return turn
}

// agents writes a system as the agents name0, name1 and so on.
func agents(name string, l *lts.LTS) string {
	var text strings.Builder
	for s := range lts.State(l.States()) {
		fmt.Fprintf(&text, "%s%d = 0", name, s)
		for _, e := range l.Out(s) {
			fmt.Fprintf(&text, " + %s.%s%d", l.Labels()[e.Label], name, e.To)
		}
		text.WriteString(";\n")
	}
	return text.String()
}

// A subject is the first claim of a model, with its verdict and its whole state spaces.
type subject struct {
	claim  ccs.Claim
	holds  bool
	whole  []*lts.LTS
	spaces []*ccs.Space
}

// newSubject gives nil for a model with too many states for the slow twins.
func newSubject(t *testing.T, text string) *subject {
	model := parse(t, text)
	s := &subject{claim: model.Claims()[0]}
	for _, side := range open(s.claim, ccs.ExploreOptions{MaxStates: 60}) {
		t.Cleanup(side.space.Close)
		l, err := side.space.Explore(t.Context(), math.MaxInt)
		if errors.Is(err, lts.ErrMaxStates) {
			return nil
		} else if err != nil {
			t.Fatal(err)
		}
		s.whole, s.spaces = append(s.whole, l), append(s.spaces, side.space)
	}
	for _, o := range verify.Run(t.Context(), verify.Claims(model), verify.Options{}) {
		s.holds = o.Verdict == lts.True
	}
	return s
}

// begin gives the game on all states or, if cut, on some. It is nil if those are too few.
func (s *subject) begin(t *testing.T, r *rand.Rand, cut bool) *play {
	var opts ccs.ExploreOptions
	if cut {
		opts.MaxStates = max(1, max(s.whole[0].States(), s.whole[len(s.whole)-1].States())-1-r.IntN(2))
	}
	p, err := begin(t, s.claim, opts)
	if err != nil && (!cut || !errors.Is(err, lts.ErrMaxStates)) {
		t.Fatal(err)
	}
	return p
}

// choice is how a step must be shown.
func (s *subject) choice(side int, label string, to lts.State) Choice {
	return Choice{Side: side, Label: label, State: s.spaces[side].Text(to)}
}

// judged gives the latest turn of a play as the judges read it, with one text for each state. First it checks
// that each state is shown as a walk along the play's own steps reaches it.
func (s *subject) judged(t *testing.T, p *play, turn Turn) Turn {
	rename := func(side int, path []lts.Edge, shown *string) {
		at := s.whole[side].Initial()
		for _, e := range path {
			if !slices.Contains(s.whole[side].Out(at), e) {
				t.Fatalf("state %d has no step %v", at, e)
			}
			at = e.To
		}
		_, err := s.spaces[side].Tell(t.Context(), nil) // so that nothing is kept of the last path
		story, err2 := s.spaces[side].Tell(t.Context(), path)
		if err != nil || err2 != nil || len(story.End) <= maxText && *shown != story.End {
			t.Fatalf("the state after %v is shown as %s, and is %+v: %v, %v", path, *shown, story, err, err2)
		}
		*shown = s.spaces[side].Text(at)
	}
	strip := func(c *Choice, m move, taken int) {
		c.Text, c.View, c.Source, c.Detail = "", nil, "", ""
		if m.isStep {
			rename(m.side, slices.Concat(p.processes[m.side].path[:taken], m.steps()), &c.State)
		}
	}
	for side := range turn.Sides {
		rename(side, p.processes[side].path, &turn.Sides[side].State)
	}
	for i, m := range p.log[turn.Earlier:] {
		strip(&turn.Log[i].Choice, m.move, m.taken)
	}
	for i, m := range p.turns[len(p.turns)-1].choices {
		strip(&turn.Choices[i], m, len(p.processes[m.side].path))
	}
	return turn
}

// eachPlay calls check at every turn of all plays, until there have been too many, and then of random ones.
func eachPlay(t *testing.T, r *rand.Rand, p *play, check func(choices []int, turn Turn)) {
	left := 100
	var walk func(choices []int)
	walk = func(choices []int) {
		turn := turnAfter(t, p, choices...)
		check(choices, turn)
		left--
		for n, i := range r.Perm(len(turn.Choices)) {
			if n == 0 || left > 0 {
				walk(append(slices.Clip(choices), i))
			}
		}
	}
	walk(nil)
	for i := 0; i < 3 && left <= 0; i++ {
		walk(nil)
	}
}

func TestATurnDependsOnlyOnItsChoices(t *testing.T) {
	for seed := range 60 {
		r := random.New(seed)
		l := random.LTS(r, 6)
		text := agents("P", l) + agents("Q", random.Variant(r, l)) +
			"check P0 " + random.Pick(r, "~~ Q0", "~ Q0", "|= "+random.Alternating(r, 2).String()) + ";"
		eachPlay(t, r, gameOf(t, text), func(choices []int, got Turn) {
			if r.IntN(8) > 0 {
				return
			}
			if diff := cmp.Diff(turnAfter(t, gameOf(t, text), choices...), got); diff != "" {
				t.Fatalf("%s\nafter %v: %s", text, choices, diff)
			}
		})
	}
}

func TestPlayable(t *testing.T) {
	for claim, want := range map[string]bool{"|= tt": true, "~ 0": true, "~~ 0": true, "~ 0 by branching": false, "<= 0 by trace": false} {
		c := parse(t, "check 0 "+claim+";").Claims()[0]
		if _, err := begin(t, c, ccs.ExploreOptions{}); Playable(c) != want || (err == nil) != want {
			t.Errorf("%s: playable is %t, and New gives %v", claim, Playable(c), err)
		}
	}
}

func TestBadChoicesAreRefused(t *testing.T) {
	g := gameOf(t, "check a.0 ~ a.0;")
	want := turnAfter(t, g, 1)
	for message, choices := range map[string][]int{
		"is 2, but must be from 0 to 1": {2}, "is -1": {-1}, "over after 1 choice": {0, 0}, "at most 10,000": make([]int, maxChoices+1),
	} {
		if _, err := g.Play(t.Context(), choices); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	turnAfter(t, g)
	if _, err := g.Play(ctx, []int{1}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled play gives %v", err)
	}
	if diff := cmp.Diff(want, turnAfter(t, g, 1)); diff != "" {
		t.Error(diff)
	}
	g.Close()
	if _, err := g.Play(t.Context(), nil); err == nil {
		t.Error("a closed game was played")
	}
}

const counter = "Up(n) = a.Up(n + 1) + (if n == 3000 then b.0); Ever = a.Ever;\n"

func TestInfiniteModels(t *testing.T) {
	turn := turnAfter(t, gameOf(t, counter+"check Up(0) |= [-*.b]ff;"))
	if last := turn.Log[maxLog-1]; !turn.Over || turn.Earlier+maxLog != 2*3001 || last.Label != "b" {
		t.Errorf("%d earlier moves, then %v and %q", turn.Earlier, last, turn.Prompt)
	}
	for _, relation := range []string{"~", "~~"} {
		g := gameOf(t, counter+"check Up(0) "+relation+" Ever;")
		g.referee.(*bisimGame).effort = 100
		if turn := turnAfter(t, g, make([]int, 3000)...); !strings.Contains(turn.Prompt, "the right side cannot do b") {
			t.Errorf("%s: %s", relation, turn.Prompt)
		}
	}
	for _, claim := range []string{"|= [a*]<a>tt", "~ Up(0)"} {
		_, err := begin(t, parse(t, counter+"check Up(0) "+claim+";").Claims()[0], ccs.ExploreOptions{MaxStates: 5000})
		if !errors.Is(err, lts.ErrMaxStates) {
			t.Errorf("%s: %v", claim, err)
		}
	}
}

func TestAFaultInTheModelIsReturned(t *testing.T) {
	_, err := begin(t, parse(t, "P(n) = 'a(1 % n).P(n - 1); check P(2) |= DeadlockFree;").Claims()[0], ccs.ExploreOptions{})
	if _, ok := errors.AsType[*ccs.Error](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestLongListsAndTextsAreCut(t *testing.T) {
	turn := turnAfter(t, gameOf(t, "P(i) = a.0; check par i in 1..250 . b[i].P(i) |= [b]<a>tt;"))
	targets := map[string]bool{}
	for _, c := range turn.Choices {
		if targets[c.State] = true; utf8.RuneCountInString(c.State) > maxText {
			t.Errorf("a long target: %s", c.State)
		}
	}
	if len(targets) != maxListed || turn.More != 50 || utf8.RuneCountInString(turn.Sides[0].State) > maxState {
		t.Errorf("%d different targets, %d more, at %s", len(targets), turn.More, turn.Sides[0].State)
	}
	turn = turnAfter(t, gameOf(t, "check 0 |= forall i in 1..1000 . Never({a[i]});"))
	if len(turn.Legend) != maxLegend+1 || turn.More != 800 || utf8.RuneCountInString(turn.Formula) > maxText {
		t.Errorf("%d more choices in %s, with %q", turn.More, turn.Formula, turn.Legend)
	}
}

func TestChoicesPastThoseListedCanBeTaken(t *testing.T) {
	g := gameOf(t, "P(i) = 'b(i).0; check sum i in 1..450 . a[i].P(i) |= <a><c>tt;")
	turn, err := g.PlayFrom(t.Context(), nil, turnAfter(t, g).Next)
	if err != nil || turn.First != 200 || turn.Next != 400 || turn.More != 50 || turn.Choices[0].Label != "a[201]" {
		t.Fatalf("choices from %d, with %d more from %d: %v", turn.First, turn.More, turn.Next, err)
	}
	if got := turnAfter(t, g, 449).Log[0].Label; got != "a[450]" {
		t.Errorf("the last choice takes %s", got)
	}
	if _, err := g.PlayFrom(t.Context(), nil, 450); err == nil {
		t.Error("choices were listed from past the last")
	}
}

func TestAStateIsShownAsThePlayReachedIt(t *testing.T) {
	const model = "A(n) = a.0; Main = x.A(1) + y.A(2);"
	g := gameOf(t, model+"check Main |= [-]<a>tt;")
	for choice, want := range []string{"«A»(n = «1»)", "«A»(n = «2»)"} {
		offered, turn := turnAfter(t, g).Choices[choice], turnAfter(t, g, choice)
		if got := offered.View.Rows[0].String(); got != want || turn.Log[0].View.Rows[0].String() != got {
			t.Errorf("choice %d is offered as %s, and logged as %s", choice, got, turn.Log[0].View.Rows[0])
		}
	}
	// A weak answer takes several steps.
	turn := turnAfter(t, gameOf(t, "A(n) = a.0; B(n) = a.0; check x.A(1) + y.A(2) ~~ tau.(x.tau.B(3) + y.tau.B(4));"), 1, 0)
	if got := []string{turn.Log[0].State, turn.Log[1].State}; !slices.Equal(got, []string{"A(2)", "tau.B(4)"}) {
		t.Errorf("got %q", got)
	}
}

func TestAChoiceInALargeStateShowsWhatItChanges(t *testing.T) {
	turn := turnAfter(t, gameOf(t, `P(i, s) = a.P(i, s + {"x | y"}); check par i in 1..30 . P(i, {}) |= [a]<a>tt;`))
	view := turn.Choices[29].View
	if len(view.Rows) != 1 || view.Rows[0].String() != "P(i = 30, s = {«'x | y'»})" || view.More != 29 {
		t.Errorf("got %+v", view)
	}
}

func TestThreadsArePlayedInTheirOwnTerms(t *testing.T) {
	model, err := ccs.Load(t.Context(), "example:threads/hyman.svl", ccs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, claim := range model.Claims() {
		if isFair := strings.Contains(claim.Title, "fair"); Playable(claim) == isFair {
			t.Fatalf("%s: only claims that assume no fairness have a game", claim.Title)
		} else if isFair {
			continue
		}
		g, err := begin(t, claim, ccs.ExploreOptions{})
		if err != nil {
			t.Fatal(err)
		}
		turn := turnAfter(t, g)
		legend := strings.Join(turn.Legend, "\n")
		if strings.Contains(legend, "!") {
			t.Errorf("the formula is shown as %s", legend)
		}
		for _, entry := range turn.Log {
			if entry.Label != "" && (!strings.HasPrefix(entry.Text, "P(") || strings.Contains(entry.Text, "!")) {
				t.Errorf("%s is shown as %q", entry.Label, entry.Text)
			}
		}
	}
}

func TestProgressAddsUpBothSides(t *testing.T) {
	var last lts.Size
	claim := parse(t, "P(n) = a.P((n + 1) % 30000); check P(0) ~ P(1);").Claims()[0]
	if _, err := begin(t, claim, ccs.ExploreOptions{Progress: func(size lts.Size) { last = size }}); err != nil {
		t.Fatal(err)
	}
	if last.States <= 30000 || last.States > 60000 {
		t.Errorf("the last report was %+v", last)
	}
}
