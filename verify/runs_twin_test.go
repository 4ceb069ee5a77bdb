package verify_test

// The slow twin of claims about runs, from the model's text to the evidence. It interprets small random
// models by itself, with processes that fork and end, and reads formulas along a lasso by their definitions.
// Only the search for a run is shared with the product, and that has a twin of its own.

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ccscheck/ccs"
	"ccscheck/internal/solve/ltl"
	"ccscheck/internal/testkit/random"
	"ccscheck/internal/testkit/replay"
	"ccscheck/lts"
	"ccscheck/verify"
)

// A branch is an action and then some calls in parallel, or, if there are none and more is set, a further prefix.
type branch struct {
	action string
	calls  []int
	more   *branch
}

func (b branch) String() string {
	if b.more != nil {
		return b.action + "." + b.more.String()
	}
	return b.action + "." + callsText(b.calls)
}

func callsText(calls []int) string {
	var names []string
	for _, agent := range calls {
		names = append(names, fmt.Sprint("A", agent))
	}
	return "(" + cmp.Or(strings.Join(names, " | "), "0") + ")"
}

// A network restricts p and q, hides h, and leaves the rest to be seen. Only c can both be seen and shake hands.
type network struct {
	agents [][]branch
	start  []int
}

func randomNetwork(r *rand.Rand) *network {
	n := &network{agents: make([][]branch, 2+r.IntN(3))}
	action := func() string {
		return random.Pick(r, "a", "b", "tau", "h", "'h", "c", "'c", "p", "p", "'p", "'p", "q", "'q")
	}
	for i := range n.agents {
		for range 1 + r.IntN(2) {
			b := branch{action: action()}
			for range random.Pick(r, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2) {
				b.calls = append(b.calls, r.IntN(len(n.agents)))
			}
			if r.IntN(4) == 0 {
				b = branch{action: action(), more: new(b)}
			}
			n.agents[i] = append(n.agents[i], b)
		}
	}
	for range 2 + r.IntN(2) {
		n.start = append(n.start, r.IntN(len(n.agents)))
	}
	return n
}

func (n *network) String() (text string) {
	for i, branches := range n.agents {
		text += fmt.Sprintf("A%d = %s;\n", i, strings.ReplaceAll(strings.Trim(fmt.Sprintf("%q", branches), `["]`), `" "`, " + "))
	}
	return text + "Sys = " + callsText(n.start) + ` \ {p, q} / {h};` + "\n"
}

// A thread is in the call of an agent. Rest, if not nil, is what is left of one of its branches.
type thread struct {
	owner, agent int
	rest         *branch
}

type move struct {
	label, hidden string
	names         []string
	owners        []int
	to            int
}

// A world is all the states of a network.
type world struct {
	*network
	states [][]thread
	moves  [][]move
}

func (n *network) offers(t thread) []branch {
	if t.rest != nil {
		return []branch{*t.rest}
	}
	return n.agents[t.agent]
}

func (t thread) after(b branch) (threads []thread) {
	if b.more != nil {
		return []thread{{t.owner, t.agent, b.more}}
	}
	for _, agent := range b.calls {
		threads = append(threads, thread{owner: t.owner, agent: agent})
	}
	return threads
}

// explore gives nil for a network with many states.
func (n *network) explore() *world {
	w, numbers := &world{network: n}, map[string]int{}
	number := func(state []thread) int {
		key := fmt.Sprint(state)
		if _, known := numbers[key]; !known {
			numbers[key], w.states = len(w.states), append(w.states, state)
		}
		return numbers[key]
	}
	var start []thread
	for owner, agent := range n.start {
		start = append(start, thread{owner: owner, agent: agent})
	}
	number(start)
	for len(w.moves) < len(w.states) {
		if len(w.states) > 150 {
			return nil
		}
		w.moves = append(w.moves, n.movesOf(w.states[len(w.moves)], number))
	}
	return w
}

func (n *network) movesOf(state []thread, number func([]thread) int) (moves []move) {
	for i, t := range state {
		for _, b := range n.offers(t) {
			channel := strings.TrimPrefix(b.action, "'")
			alone := move{label: b.action, names: []string{b.action}, owners: []int{t.owner}}
			if channel == "h" {
				alone.label, alone.hidden, alone.names = "tau", b.action, []string{"tau", b.action}
			}
			if channel != "p" && channel != "q" {
				alone.to = number(slices.Concat(state[:i], t.after(b), state[i+1:]))
				moves = append(moves, alone)
			}
			for j := i + 1; j < len(state); j++ {
				for _, other := range n.offers(state[j]) {
					if other.action == "'"+b.action || b.action == "'"+other.action {
						to := number(slices.Concat(state[:i], t.after(b), state[i+1:j], state[j].after(other), state[j+1:]))
						moves = append(moves, move{"tau", channel, []string{"tau", b.action, other.action}, []int{t.owner, state[j].owner}, to})
					}
				}
			}
		}
	}
	return moves
}

func (w *world) isIn(state, agent int) bool {
	return slices.ContainsFunc(w.states[state], func(t thread) bool { return t.agent == agent })
}

var stepAtoms = []string{"a", "b", "tau", "h", "'h", "c", "'c", "p", "'p", "q"}

// A group is a process, or else an action.
type group struct {
	process  int
	action   string
	fairness ltl.Fairness
}

func (g group) has(m move) bool {
	return g.action == "" && slices.Contains(m.owners, g.process) || slices.Contains(m.names, g.action)
}

func (n *network) randomAssumptions(r *rand.Rand) (groups []group, text string) {
	var texts []string
	words := map[ltl.Fairness]string{ltl.Weak: "fair ", ltl.Strong: "strongly fair "}
	if fairness := random.Pick(r, ltl.Weak, ltl.Strong); r.IntN(4) > 0 {
		for process := range n.start {
			groups = append(groups, group{process, "", fairness})
		}
		texts = append(texts, words[fairness]+"processes")
	}
	for range random.Pick(r, 0, 0, 1, 2) {
		g := group{action: random.Pick(r, stepAtoms...), fairness: random.Pick(r, ltl.Weak, ltl.Strong)}
		groups, texts = append(groups, g), append(texts, words[g.fairness]+"{"+g.action+"}")
	}
	if texts == nil {
		return nil, ""
	}
	return groups, " assuming " + strings.Join(texts, ", ")
}

func (n *network) randomFormula(r *rand.Rand, depth int) (*ltl.Formula, string) {
	if depth == 0 {
		if agent := r.IntN(len(n.agents)); r.IntN(2) == 0 {
			return &ltl.Formula{Op: ltl.State, Atom: int32(agent)}, fmt.Sprintf(random.Pick(r, "@A%d", "val(size(@A%d) > 0)"), agent)
		}
		atom := r.IntN(len(stepAtoms))
		return &ltl.Formula{Op: ltl.Step, Atom: int32(atom)}, "{" + stepAtoms[atom] + "}"
	}
	f, first := n.randomFormula(r, depth-1)
	g, second := n.randomFormula(r, r.IntN(depth))
	ops := map[string]ltl.Op{"not": ltl.Not, "next": ltl.Next, "always": ltl.Always, "eventually": ltl.Eventually, "and": ltl.And, "or": ltl.Or, "until": ltl.Until}
	switch word := random.Pick(r, "not", "next", "always", "eventually", "eventually", "and", "or", "until", "=>", "leads to", "leads to"); word {
	case "=>":
		return ltl.Apply(ltl.Or, ltl.Apply(ltl.Not, f), g), "(" + first + " => " + second + ")"
	case "leads to":
		return ltl.Apply(ltl.Always, ltl.Apply(ltl.Or, ltl.Apply(ltl.Not, f), ltl.Apply(ltl.Eventually, g))), "(" + first + " leads to " + second + ")"
	case "and", "or", "until":
		return ltl.Apply(ops[word], f, g), "(" + first + " " + word + " " + second + ")"
	default:
		return ltl.Apply(ops[word], f), word + " " + first
	}
}

func (w *world) system(groups []group) *ltl.System {
	var steps []random.Step
	meanings := map[string]ltl.Meaning{}
	for from, moves := range w.moves {
		add := func(m ltl.Meaning, to int) {
			meanings[fmt.Sprint(m)], steps = m, append(steps, random.Step{From: from, Label: fmt.Sprint(m), To: to})
		}
		for agent := range w.agents {
			if w.isIn(from, agent) {
				add(ltl.Meaning{Probe: true, Atoms: []int32{int32(agent)}}, from)
			}
		}
		for _, m := range moves {
			var meaning ltl.Meaning
			for atom, name := range stepAtoms {
				if slices.Contains(m.names, name) {
					meaning.Atoms = append(meaning.Atoms, int32(atom))
				}
			}
			for i, g := range groups {
				if g.has(m) {
					meaning.Groups = append(meaning.Groups, int32(i))
				}
			}
			add(meaning, m.to)
		}
	}
	s := &ltl.System{LTS: random.Build(steps)}
	for _, label := range s.Labels() {
		s.Meanings = append(s.Meanings, meanings[label])
	}
	for _, g := range groups {
		s.Groups = append(s.Groups, g.fairness)
	}
	return s
}

// A lasso has a move from each of its states. After the last comes the one at back.
type lasso struct {
	*world
	at    []int
	taken []move
	back  int
}

func (l lasso) holds(f *ltl.Formula, i int) bool {
	if i == len(l.at) {
		i = l.back
	}
	later := func(test func(int) bool) bool {
		for j := min(i, l.back); j < len(l.at); j++ {
			if test(j) {
				return true
			}
		}
		return false
	}
	switch f.Op {
	case ltl.State:
		return l.isIn(l.at[i], int(f.Atom))
	case ltl.Step:
		return slices.Contains(l.taken[i].names, stepAtoms[f.Atom])
	case ltl.Not:
		return !l.holds(f.Parts[0], i)
	case ltl.And:
		return l.holds(f.Parts[0], i) && l.holds(f.Parts[1], i)
	case ltl.Or:
		return l.holds(f.Parts[0], i) || l.holds(f.Parts[1], i)
	case ltl.Next:
		return l.holds(f.Parts[0], i+1)
	case ltl.Always:
		return !later(func(j int) bool { return !l.holds(f.Parts[0], j) })
	case ltl.Eventually:
		return later(func(j int) bool { return l.holds(f.Parts[0], j) })
	}
	for range l.at {
		if l.holds(f.Parts[1], i) || !l.holds(f.Parts[0], i) {
			break
		}
		if i++; i == len(l.at) {
			i = l.back
		}
	}
	return l.holds(f.Parts[1], i)
}

// rest gives whether a group takes no step in the loop, and in how many of its states it has one.
func (l lasso) rest(g group) (rests bool, enabled int) {
	for _, state := range l.at[l.back:] {
		if slices.ContainsFunc(l.moves[state], g.has) {
			enabled++
		}
	}
	return !slices.ContainsFunc(l.taken[l.back:], g.has), enabled
}

func (l lasso) isFairTo(g group) bool {
	rests, enabled := l.rest(g)
	return !rests || enabled == 0 || g.fairness == ltl.Weak && enabled < len(l.at)-l.back
}

// restsAre reports whether the evidence says the truth about each process that rests, if it speaks of any.
func (l lasso) restsAre(e *verify.Evidence) bool {
	for process := range l.start {
		at := slices.IndexFunc(e.Rests, func(r verify.Rest) bool { return r.Process == e.Run.Components[process] })
		g := group{process: process}
		rests, enabled := l.rest(g)
		if rests != (at >= 0) {
			return false
		}
		if !rests {
			continue
		}
		r := e.Rests[at]
		if (r.Enabled == "never") != (enabled == 0) || (r.Enabled == "always") != (enabled == len(l.at)-l.back) ||
			r.Enabled == "sometimes" && slices.ContainsFunc(l.moves[l.at[r.Before-1]], g.has) {
			return false
		}
	}
	return true
}

// replays reports whether some way to take the steps of a run, from a state on, passes a test.
func (l lasso) replays(run *verify.Path, state int, test func(lasso, int) bool) bool {
	if len(l.at) == len(run.Steps) {
		return test(l, state)
	}
	step := run.Steps[len(l.at)]
	for _, m := range l.moves[state] {
		fits := m.label == step.Label && m.hidden == step.Hidden
		// A component that a fork has started does not say whose it is.
		fits = fits && (step.Sender == nil || step.Sender.Lane >= len(l.start) || slices.Contains(m.owners, step.Sender.Lane))
		fits = fits && (step.Receiver == nil || step.Receiver.Lane >= len(l.start) || slices.Contains(m.owners, step.Receiver.Lane))
		if fits && (lasso{l.world, append(l.at, state), append(l.taken, m), l.back}).replays(run, m.to, test) {
			return true
		}
	}
	return false
}

// shows reports whether evidence is a fair run that breaks f. A path that needs no ending must break it on a walk at random.
func (w *world) shows(e *verify.Evidence, f *ltl.Formula, groups []group, r *rand.Rand) bool {
	return lasso{world: w, back: len(e.Run.Stem())}.replays(e.Run, 0, func(l lasso, end int) bool {
		switch {
		case e.Run.Loop > 0:
			fair := !slices.ContainsFunc(groups, func(g group) bool { return !l.isFairTo(g) })
			return w.areAlike(end, l.at[l.back]) && fair && !l.holds(f, 0) && (groups == nil || l.restsAre(e))
		case e.Run.Stays && len(w.moves[end]) > 0:
			return false
		}
		for walked := len(l.at); !slices.Contains(l.at[walked:], end); {
			m := move{to: end}
			if len(w.moves[end]) > 0 {
				m = random.Pick(r, w.moves[end]...)
			}
			l.at, l.taken, end = append(l.at, end), append(l.taken, m), m.to
			l.back = walked + slices.Index(l.at[walked:], end)
		}
		return !l.holds(f, 0)
	})
}

// areAlike reports whether each process offers the same in two states. A claim need not tell apart the calls that it does not name.
func (w *world) areAlike(a, b int) bool {
	return slices.EqualFunc(w.states[a], w.states[b], func(s, t thread) bool {
		return s.owner == t.owner && fmt.Sprint(w.offers(s)) == fmt.Sprint(w.offers(t))
	})
}

func decideText(t *testing.T, text string, opts verify.Options) (*ccs.Model, []verify.Result) {
	t.Helper()
	model, err := ccs.Parse(t.Context(), "test.ccs", text, ccs.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return model, slices.Collect(verify.Run(t.Context(), verify.Claims(model), opts))
}

// hasRowOfThree reports whether some state has three equal neighbours. A walker may then let the first two stand for the third.
func (w *world) hasRowOfThree() bool {
	for _, state := range w.states {
		for i := 2; i < len(state); i++ {
			offers := fmt.Sprint(w.offers(state[i]))
			if offers == fmt.Sprint(w.offers(state[i-1])) && offers == fmt.Sprint(w.offers(state[i-2])) {
				return true
			}
		}
	}
	return false
}

// walk follows a run on the agent itself, as sim and the workbench do.
func walk(t *testing.T, agent *ccs.Agent, run *verify.Path, sameMovers bool) error {
	story, err := replay.Story(t.Context(), agent, run)
	for i := 0; err == nil && sameMovers && i < len(story.Steps); i++ {
		got, want := story.Steps[i], run.Steps[i]
		if got.Sender != nil && got.Sender.Component != want.Sender.Lane || got.Receiver != nil && got.Receiver.Component != want.Receiver.Lane {
			return fmt.Errorf("step %d is taken by other components", i+1)
		}
	}
	return err
}

func TestRunsAgreeWithAnInterpreter(t *testing.T) {
	seen := map[string]int{}
	for seed := range 700 {
		r := random.New(seed)
		n := randomNetwork(r)
		w := n.explore()
		for i := 0; i < 4 && w != nil; i++ {
			f, written := n.randomFormula(r, 1+r.IntN(3))
			groups, assuming := n.randomAssumptions(r)
			text := n.String() + "check Sys |= ltl " + written + assuming + ";"
			want, err := ltl.Check(t.Context(), w.system(groups), f, ltl.Options{})
			model, results := decideText(t, text, verify.Options{Certify: true})
			got := results[0]
			if err != nil || got.Verdict != want.Verdict || !got.Certified {
				t.Fatalf("seed %d: got %v (%v), want %v (%v)\n%s", seed, got.Verdict, got.Fault, want.Verdict, err, text)
			}
			if got.Verdict == lts.True {
				seen["true"]++
				continue
			}
			e, shown := got.Evidence, strings.Join(got.Details(), "\n")
			if !w.shows(e, f, groups, r) {
				t.Fatalf("seed %d: the evidence is no fair run that breaks the claim\n%s\n%s", seed, text, shown)
			}
			if err := walk(t, model.Claims()[0].Left, e.Run, !w.hasRowOfThree()); err != nil {
				t.Fatalf("seed %d: %v\n%s\n%s", seed, err, text, shown)
			}
			for kind, is := range map[string]bool{
				"loop": e.Run.Loop > 0, "stays": e.Run.Stays, "rests": e.Rests != nil, "hint": e.Hint != "",
				"loop after a fork": e.Run.Loop > 0 && len(e.Run.Components) > len(n.start),
			} {
				if is {
					seen[kind]++
				}
			}
		}
	}
	for _, kind := range []string{"true", "loop", "stays", "rests", "hint", "loop after a fork"} {
		if seen[kind] < 5 {
			t.Errorf("too few cases of the kind %q: %v", kind, seen)
		}
	}
}

func TestRunsAgreeWithTheMuCalculus(t *testing.T) {
	const weaklyFair = "not (nu X . mu Y . not P and ([-]ff or <a>X or ([a]ff and <->X) or <->Y))"
	const stronglyFair = "not (mu W . not P and (<->W or (nu X . not P and [a]ff and ([-]ff or <->X)) or nu X . mu Y . not P and (<a>X or <->Y)))"
	pairs := [][2]string{
		{"always P", "Always(P)"},
		{"eventually P", "Eventually(P)"},
		{"P until Q", "Until(P, Q)"},
		{"P leads to Q", "Always(P => Eventually(Q))"},
		{"next P", "[-]P and (<->tt or P)"},
		{"{a} leads to {b}", "Always([a]Inevitably({b}))"},
		{"eventually always P", "not (nu X . mu Y . (not P and ([-]ff or <->X)) or <->Y)"},
		{"eventually P assuming fair {a}", weaklyFair},
		{"eventually P assuming strongly fair {a}", stronglyFair},
	}
	verdicts := map[string]int{}
	for seed := range 250 {
		n := randomNetwork(random.New(seed))
		if n.explore() == nil {
			continue
		}
		text := n.String() + random.Pick(random.New(seed), "prop P = @A0;", "prop P = not @A0;", "prop P = @A0 and @A1;") + "prop Q = @A1;\n"
		for _, pair := range pairs {
			text += "check Sys |= ltl " + pair[0] + ";\ncheck Sys |= " + pair[1] + ";\n"
		}
		_, results := decideText(t, text, verify.Options{Explain: verify.ExplainNone})
		for pair := range slices.Chunk(results, 2) {
			if pair[0].Verdict != pair[1].Verdict || pair[0].Verdict == lts.Undecided {
				t.Fatalf("seed %d: %s is %v, and the same in the mu-calculus %v\n%s", seed, pair[0].Title, pair[0].Verdict, pair[1].Verdict, text)
			}
			verdicts[fmt.Sprint(pair[0].Title, pair[0].Verdict)]++
		}
	}
	if len(verdicts) != 2*len(pairs) {
		t.Errorf("some formula has only one verdict: %v", verdicts)
	}
}
