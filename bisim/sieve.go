package bisim

// When both states of a pair have wide fans, trying the answers to each attack in turn would
// build all pairs of their ends. But an answer is of use only if it has every trace of the
// attack's end. So the answers are sorted by their short traces into a trie, and each attack
// walks down it along a trace of its own to the few that it should try first. This only changes
// the order of the search: an attack still fails only when all of its answers are lost.

import (
	"cmp"
	"slices"

	"ccscheck/lts"
)

const (
	// fewAnswers is how many are simply tried in turn.
	fewAnswers = 8
	// sieveDepth bounds the traces, and sieveGrowth the size of a trie for each answer in it.
	sieveDepth, sieveGrowth = 8, 32
)

// A sieve is a node of the trie: the answers that have one trace.
type sieve struct {
	answers []landing
	paths   []path
	next    map[lts.Label]*sieve // nil until it is needed
	room    *int                 // the paths that the whole trie may still add
}

// A path is an answer, and a state that it reaches by the trace.
type path struct {
	answer landing
	state  lts.State
}

// sift puts first, in each attack of a position, the answers that may do. If one attack has none,
// it wins, and the others are dropped.
func (g *game) sift(attacks []pending) []pending {
	for i := range attacks {
		a := &attacks[i]
		if len(a.answers) == 0 {
			return attacks[i : i+1]
		}
		if len(a.answers) <= fewAnswers {
			continue
		}
		likely := g.likelyAnswers(a.end, a.answers)
		if len(likely) == 0 {
			return attacks[i : i+1]
		}
		if len(likely) < len(a.answers) {
			a.answers, a.later = likely, a.answers
		}
	}
	return attacks
}

// likelyAnswers takes answers that are sorted by their ends. It gives none only if none can simulate the state.
func (g *game) likelyAnswers(state lts.State, answers []landing) []landing {
	at, same := slices.BinarySearchFunc(answers, state, func(a landing, s lts.State) int { return cmp.Compare(a.end, s) })
	if same {
		return answers[at : at+1]
	}
	node := g.sieveOf(answers)
	for range sieveDepth {
		if len(node.answers) <= fewAnswers || len(g.Out(state)) > sieveGrowth || !g.branch(node) {
			break
		}
		var best *sieve
		for _, step := range g.steps(state) {
			next := node.next[step.label]
			if next == nil {
				return nil
			}
			if best == nil || len(next.answers) < len(best.answers) {
				best, state = next, step.end
			}
		}
		if best == nil {
			break
		}
		node = best
	}
	return node.answers
}

func (g *game) sieveOf(answers []landing) *sieve {
	root := g.sieves[&answers[0]]
	if root == nil {
		root = &sieve{answers: answers, room: new(sieveGrowth * len(answers))}
		for _, answer := range answers {
			root.paths = append(root.paths, path{answer, answer.end})
		}
		g.sieves[&answers[0]] = root
	}
	return root
}

// branch makes the children of a node, and reports whether there was room for them.
func (g *game) branch(node *sieve) bool {
	if node.next != nil {
		return true
	}
	children := map[lts.Label]*sieve{}
	for _, p := range node.paths {
		if *node.room < 0 {
			return false
		}
		for _, o := range g.moves(p.state).options {
			if children[o.label] == nil {
				children[o.label] = &sieve{room: node.room}
			}
			children[o.label].add(p.answer, o.landings)
			*node.room -= len(o.landings)
			g.work += len(o.landings)
		}
	}
	node.next, node.paths = children, nil
	return true
}

// add takes the paths of one answer before those of the next.
func (node *sieve) add(answer landing, landings []landing) {
	if len(node.answers) == 0 || node.answers[len(node.answers)-1] != answer {
		node.answers = append(node.answers, answer)
	}
	for _, l := range landings {
		node.paths = append(node.paths, path{answer, l.end})
	}
}
