package game

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// slowAnswers gives the states that a side reaches by an action, by the definition.
func slowAnswers(l *lts.LTS, from lts.State, label string, weak bool) map[lts.State]bool {
	after := func(states map[lts.State]bool, label string) map[lts.State]bool {
		next := map[lts.State]bool{}
		for s := range states {
			for _, e := range l.Out(s) {
				if l.Labels()[e.Label] == label {
					next[e.To] = true
				}
			}
		}
		return next
	}
	silently := func(states map[lts.State]bool) map[lts.State]bool {
		for size := 0; weak && size < len(states); {
			size = len(states)
			maps.Copy(states, after(states, "tau"))
		}
		return states
	}
	states := silently(map[lts.State]bool{from: true})
	if weak && label == "tau" {
		return states
	}
	return silently(after(states, label))
}

// slowRounds gives the rounds in which the attacker can win from the start.
func slowRounds(sides []*lts.LTS, weak bool) int {
	won := map[[2]lts.State]bool{}
	wins := func(pair [2]lts.State) bool {
		for side, l := range sides {
			for _, e := range l.Out(pair[side]) {
				all, next := true, pair
				next[side] = e.To
				for next[1-side] = range slowAnswers(sides[1-side], pair[1-side], l.Labels()[e.Label], weak) {
					all = all && won[next]
				}
				if all {
					return true
				}
			}
		}
		return false
	}
	rounds := 0
	for ; !won[[2]lts.State{}]; rounds++ {
		next := map[[2]lts.State]bool{}
		for left := range lts.State(sides[0].States()) {
			for right := range lts.State(sides[1].States()) {
				next[[2]lts.State{left, right}] = wins([2]lts.State{left, right})
			}
		}
		won = next
	}
	return rounds
}

// legalMoves gives each legal move, as it is shown, with the pair that it leads to. Attack is nil at the start of a round.
func (s *subject) legalMoves(pair [2]lts.State, attack *Choice, weak bool) map[Choice][2]lts.State {
	moves := map[Choice][2]lts.State{}
	add := func(side int, label string, to lts.State) {
		c, next := s.choice(side, label, to), pair
		if next[side] = to; attack != nil && weak && label == "tau" && next == pair {
			c = Choice{Side: side}
		}
		moves[c] = next
	}
	for side, l := range s.whole {
		if attack == nil {
			for _, e := range l.Out(pair[side]) {
				add(side, l.Labels()[e.Label], e.To)
			}
		} else if side != attack.Side {
			for to := range slowAnswers(l, pair[side], attack.Label, weak) {
				add(side, attack.Label, to)
			}
		}
	}
	return moves
}

// judgeBisim replays the log of a turn by the rules.
func (s *subject) judgeBisim(turn Turn, weak bool) error {
	var pair [2]lts.State
	var attack *Choice
	var earlier [][2]lts.State
	for i, entry := range turn.Log {
		if attack == nil {
			earlier = append(earlier, pair)
		}
		next, ok := s.legalMoves(pair, attack, weak)[entry.Choice]
		if !ok || entry.ByUser != (s.holds == (attack == nil)) {
			return fmt.Errorf("move %d is illegal", i)
		}
		if pair, attack = next, nil; i%2 == 0 {
			attack = &entry.Choice
		}
	}
	legal := s.legalMoves(pair, attack, weak)
	if s.holds && slices.Contains(earlier, pair) {
		legal = nil
	}
	offered := map[Choice][2]lts.State{}
	for _, c := range turn.Choices {
		offered[c] = legal[c]
	}
	switch {
	case s.holds != (attack == nil) || s.holds != strings.Contains(turn.Rules, "you attack"):
		return fmt.Errorf("the user has the wrong part when the verdict is %t", s.holds)
	case !maps.Equal(offered, legal) || len(turn.Choices) != len(legal):
		return fmt.Errorf("the legal moves are %v", legal)
	case turn.Sides[0].State != s.spaces[0].Text(pair[0]) || turn.Sides[1].State != s.spaces[1].Text(pair[1]):
		return fmt.Errorf("the states are %v", pair)
	}
	return nil
}

func TestBisimulationGamesFollowTheRules(t *testing.T) {
	kinds := map[string]int{}
	for seed := range 500 {
		r := random.New(seed)
		weak, l := seed%3 > 0, random.LTS(r, 8)
		relation := map[bool]string{false: "~", true: "~~"}[weak]
		text := agents("P", l) + agents("Q", random.Variant(r, random.Variant(r, l))) + "check P0 " + relation + " Q0;"
		if seed%10 == 0 {
			text = random.NewModel(r, false).String() + "\ncheck Main " + relation + random.Pick(r, " Main / {a};", " tau.Main;", " Main \\ {c};")
		}
		s := newSubject(t, text)
		if s == nil {
			continue
		}
		fewest := 0
		if !s.holds {
			fewest = slowRounds(s.whole, weak)
		}
		for variant := range 4 {
			cut, blind := variant&1 != 0, variant&2 != 0
			if s.holds && variant > 0 {
				break
			}
			p := s.begin(t, r, cut)
			if p == nil {
				continue
			} else if blind {
				p.referee.(*bisimGame).effort = 0
			}
			kinds[fmt.Sprint(weak, s.holds, variant)]++
			eachPlay(t, r, p, func(choices []int, turn Turn) {
				err := s.judgeBisim(s.judged(t, p, turn), weak)
				if fastest := !s.holds && !cut && (!blind || !weak); fastest && len(choices) >= fewest || len(choices) > 200 {
					err = fmt.Errorf("the checker is slow, and could win in %d rounds", fewest)
				}
				if err != nil {
					t.Fatalf("seed %d, variant %d, after %v: %v\n%s\n%+v", seed, variant, choices, err, text, turn)
				}
			})
		}
	}
	if len(kinds) != 10 || slices.Min(slices.Collect(maps.Values(kinds))) < 10 {
		t.Errorf("too few games of some kind: %v", kinds)
	}
}

func TestBisimulationPrompts(t *testing.T) {
	for _, c := range []struct {
		model   string
		choices []int
		want    string
	}{
		{"check a.b.0 + a.c.0 ~ a.(b.0 + c.0);", nil, "The checker took a on the left. Answer on the right with a."},
		{"check a.0 ~~ tau.0;", nil, "You lose. The checker took a on the left, and the right side cannot do a, even after taus."},
		{"check a.0 ~~ tau.0 + a.0;", nil, "The checker took tau on the right. Answer on the left with any number of taus, or stay put."},
		{"check a.0 ~~ tau.a.0;", []int{0}, "You lose. Neither side has a step to attack with."},
		{"P = a.P; check b.P ~ b.P;", []int{0, 1}, "You lose. Both sides are as they were after round 1, so the checker can answer like this for ever."},
	} {
		if got := turnAfter(t, gameOf(t, c.model), c.choices...).Prompt; got != c.want {
			t.Errorf("%s: %s", c.model, got)
		}
	}
}
