package mucalc

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// setOf takes an action in which the symbol any stands for _.
func setOf(text string) Actions {
	action := lts.ParseAction(text)
	var open func(values []lts.Value)
	open = func(values []lts.Value) {
		for i := range values {
			if values[i].Text == "any" {
				values[i] = lts.Value{Kind: lts.KindAny}
			}
			open(values[i].Items)
		}
	}
	open(action.Indices)
	open(action.Values)
	return Actions{Patterns: []Pattern{{Action: &action}}}
}

func crowd(n int, label, pattern func(i int) string) (sets []Actions, alphabet *lts.Alphabet) {
	texts := []string{"tau"}
	for i := range n {
		sets, texts = append(sets, setOf(pattern(i))), append(texts, label(i))
	}
	return sets, lts.NewAlphabet(texts, nil)
}

func TestMatchingIsLinearOrHeedsBounds(t *testing.T) {
	const n = 500
	label := func(i int) string { return fmt.Sprintf("'a([%d, 0])", i) }
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	poll := limit.NewPoller(ctx)
	sets, alphabet := crowd(n, label, func(i int) string { return fmt.Sprintf("'a([%d, any])", i) })
	if m, err := membershipIn(poll, sets, alphabet); err != nil || poll.Spent() > 10*n || !m.has(n-1, n) {
		t.Errorf("got %v after %d units of work", err, poll.Spent())
	}
	cancel()
	poll = limit.NewPoller(ctx)
	sets, alphabet = crowd(n, label, func(int) string { return "'a(any)" })
	if _, err := membershipIn(poll, sets, alphabet); !errors.Is(err, context.Canceled) || poll.Spent() > n*n/10 {
		t.Errorf("got %v after %d units of work", err, poll.Spent())
	}
}

func TestNestedPatternsMatchAsTheyDoAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var value func(depth int, leaves []string) string
	value = func(depth int, leaves []string) string {
		switch choice := random.IntN(4); {
		case depth == 0 || choice < 2:
			return leaves[random.IntN(len(leaves))]
		case choice == 2:
			return "[" + value(depth-1, leaves) + "]"
		}
		return "[" + value(depth-1, leaves) + ", " + value(depth-1, leaves) + "]"
	}
	action := func(leaves ...string) func(int) string {
		return func(int) string {
			return fmt.Sprintf("'a[%s](%s, %s)", value(1, leaves), value(2, leaves), value(1, leaves))
		}
	}
	sets, alphabet := crowd(300, action("0", "1"), action("0", "1", "any", "any"))
	m, _ := membershipIn(nil, sets, alphabet)
	matches := 0
	for set := range sets {
		for label := lts.Label(1); int(label) < len(alphabet.Texts()); label++ {
			p, a := sets[set].Patterns[0].structure(), alphabet.Action(label)
			want := slices.EqualFunc(slices.Concat(p.Indices, p.Values), slices.Concat(a.Indices, a.Values), lts.Value.Matches)
			if m.has(int32(set), label) != want {
				t.Fatalf("%v and %v: want %v", p, a, want)
			}
			if want {
				matches++
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d pairs match", matches)
	}
}
