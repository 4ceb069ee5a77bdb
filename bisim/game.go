package bisim

// The simulation game is played on pairs. The attacker takes a step on the left,
// or on either side for a bisimilarity, and the defender answers with a move on the
// other side. A pair is lost when some attack has no answer that leads to pairs
// that are not lost. Each attack watches one answer, and moves on only when that
// one is lost (Liu and Smolka, "Simple linear-time algorithms for minimal fixed
// points", 1998), so only the pairs that matter are built: at worst all of them.

import (
	"cmp"
	"math"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/solve/certify"
	"ccscheck/lts"
)

type game struct {
	*system
	// A cautious game has no attack whose answers the frontier could add to.
	cautious bool

	numbers   map[pair]int32
	positions []position
	attacks   []pending
	lost      []int32             // in the order of their loss
	sieves    map[*landing]*sieve // by the identity of the answers
}

func newGame(y *system, cautious bool) *game {
	return &game{system: y, cautious: cautious, numbers: map[pair]int32{}, sieves: map[*landing]*sieve{}}
}

type position struct {
	pair
	rank     int32 // its place in lost, from 1
	attack   int32 // that made it lost
	watchers []watcher
}

// An attack is a move of one side of a pair.
type attack struct {
	move
	byRight bool
}

type pending struct {
	attack
	position int32
	answers  []landing // those that are not yet lost; it watches the first
	later    []landing // to try when those run out
}

func (a *pending) answersLeft() int32 { return int32(len(a.answers) + len(a.later)) }

func (a *pending) dropAnswer() {
	a.answers = a.answers[1:]
	if len(a.answers) == 0 {
		a.answers, a.later = a.later, nil
	}
}

// A watcher is stale once its attack has fewer answers left.
type watcher struct{ attack, answersLeft int32 }

// run reports whether the defender loses a pair.
func (g *game) run(goal pair) (bool, error) {
	root := g.number(goal)
	for expanded, propagated := 0, 0; g.positions[root].rank == 0; {
		switch {
		case propagated < len(g.lost):
			p := &g.positions[g.lost[propagated]]
			watchers := p.watchers
			p.watchers, propagated = nil, propagated+1
			for _, w := range watchers {
				if g.attacks[w.attack].answersLeft() == w.answersLeft {
					g.defend(w.attack)
				}
			}
		case expanded < len(g.positions):
			g.expand(int32(expanded))
			expanded++
		default:
			return false, nil
		}
		if len(g.attacks) > math.MaxInt32/4 {
			return false, lts.ErrCapacity
		}
		if err := cmp.Or(g.spend(1), g.makeRoom()); err != nil {
			return false, err
		}
	}
	return true, nil
}

// makeRoom grows the large arrays within the memory bound, before append would do so past it.
func (g *game) makeRoom() (err error) {
	ctx := g.poll.Context()
	if g.positions, err = limit.Extend(ctx, g.positions, len(g.positions)/16); err != nil {
		return err
	}
	g.attacks, err = limit.Extend(ctx, g.attacks, len(g.attacks)/16)
	return err
}

func (g *game) number(p pair) int32 {
	n, ok := g.numbers[p]
	if !ok {
		n = int32(len(g.positions))
		g.numbers[p], g.positions = n, append(g.positions, position{pair: p})
	}
	return n
}

func (g *game) expand(n int32) {
	p := g.positions[n].pair
	if p.left == p.right {
		return
	}
	fresh := g.attacksOn(n, p, false)
	if !g.by.IsPreorder() || g.by == ReadySimulation {
		fresh = append(fresh, g.attacksOn(n, p.flipped(), true)...)
	}
	for i := range fresh {
		if len(fresh[i].answers) == 0 {
			fresh[0], fresh[i] = fresh[i], fresh[0]
		}
	}
	if g.by == ReadySimulation && !g.cautious && g.has(p.right, unknown) {
		fresh = []pending{{attack: attack{move{label: unknown}, true}, position: n}}
	}
	if g.by.IsPreorder() && !g.cautious {
		fresh = g.sift(fresh)
	}
	for _, a := range fresh {
		g.attacks = append(g.attacks, a)
		g.defend(int32(len(g.attacks) - 1))
	}
}

// attacksOn gives the attacks that the left one of two states can make in a position.
func (g *game) attacksOn(position int32, sides pair, byRight bool) (attacks []pending) {
	for _, step := range g.steps(sides.left) {
		answers, open := g.answers(sides.right, step.label)
		// In a ready simulation the right side attacks only with an action that the left lacks.
		allowed := !byRight || g.by != ReadySimulation || len(answers) == 0
		if allowed && (!open || !g.cautious) {
			attacks = append(attacks, pending{attack: attack{step, byRight}, position: position, answers: answers})
		}
	}
	return attacks
}

// outcomes gives the pairs that an answer to an attack leads to. They may be the same.
func (a attack) outcomes(answer landing) [2]pair {
	middle, end := pair{a.middle, answer.middle}, pair{a.end, answer.end}
	if a.byRight {
		return [2]pair{middle.flipped(), end.flipped()}
	}
	return [2]pair{middle, end}
}

// defend finds an attack an answer to watch. If there is none, its position is lost.
func (g *game) defend(n int32) {
	a := &g.attacks[n]
	if g.positions[a.position].rank != 0 {
		return
	}
	for ; len(a.answers) > 0; a.dropAnswer() {
		g.work++
		next := a.outcomes(a.answers[0])
		if min(g.rank(next[0]), g.rank(next[1])) != related {
			continue
		}
		for i, p := range next {
			if i == 0 || p != next[0] {
				watched := g.number(p)
				g.positions[watched].watchers = append(g.positions[watched].watchers, watcher{n, a.answersLeft()})
			}
		}
		return
	}
	g.lost = append(g.lost, a.position)
	g.positions[a.position].rank, g.positions[a.position].attack = int32(len(g.lost)), n
}

func (g *game) rank(p pair) int {
	if n, ok := g.numbers[p]; ok && g.positions[n].rank != 0 {
		return int(g.positions[n].rank)
	}
	return related
}

func (g *game) attack(p pair, _ bool) attack {
	return g.attacks[g.positions[g.numbers[p]].attack].attack
}

// appendProof adds the pairs that were not lost.
func (g *game) appendProof(pairs []certify.Pair) []certify.Pair {
	for _, p := range g.positions {
		if p.rank == 0 {
			pairs = append(pairs, certify.Pair{uint32(p.left), uint32(p.right)})
		}
	}
	return pairs
}
