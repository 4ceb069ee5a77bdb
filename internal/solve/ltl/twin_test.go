package ltl

// The slow twin guesses the truth of every subformula at every moment, as Lichtenstein and Pnueli do.
// It meets fairness by trying each set of strong groups as the ones that are never enabled again.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

// A guess is a state, the index of the step that is taken there, and which temporal parts have what they need of the next moment.
type guess struct {
	state lts.State
	step  int
	later uint
}

type slowChecker struct {
	*System
	temporal []*Formula
	guesses  []guess
}

func (c *slowChecker) collect(f *Formula) {
	if f.Op >= Next {
		c.temporal = append(c.temporal, f)
	}
	for _, part := range f.Parts {
		c.collect(part)
	}
}

func (c *slowChecker) steps(s lts.State) []lts.Edge {
	steps := slices.DeleteFunc(slices.Clone(c.Out(s)), func(e lts.Edge) bool { return c.Meanings[e.Label].Probe })
	if len(steps) == 0 {
		return []lts.Edge{{Label: noLabel, To: s}}
	}
	return steps
}

func (c *slowChecker) holds(f *Formula, g guess) bool {
	part := func(p *Formula) bool { return c.holds(p, g) }
	later := f.Op >= Next && g.later>>slices.Index(c.temporal, f)&1 == 1
	switch f.Op {
	case And:
		return !slices.ContainsFunc(f.Parts, func(p *Formula) bool { return !part(p) })
	case Or:
		return slices.ContainsFunc(f.Parts, part)
	case Not:
		return !part(f.Parts[0])
	case Step:
		label := c.steps(g.state)[g.step].Label
		return label != noLabel && slices.Contains(c.Meanings[label].Atoms, f.Atom)
	case State:
		return slices.ContainsFunc(c.Out(g.state), func(e lts.Edge) bool {
			return c.Meanings[e.Label].Probe && slices.Contains(c.Meanings[e.Label].Atoms, f.Atom)
		})
	case Next:
		return later
	case Always:
		return part(f.Parts[0]) && later
	case Eventually:
		return part(f.Parts[0]) || later
	}
	return part(f.Parts[1]) || part(f.Parts[0]) && later
}

// needed gives the field later of each guess that may come before g.
func (c *slowChecker) needed(g guess) (later uint) {
	for i, f := range c.temporal {
		if f.Op == Next {
			f = f.Parts[0]
		}
		if c.holds(f, g) {
			later |= 1 << i
		}
	}
	return later
}

// reachable gives what follows some guesses in one step or more, through those that are allowed.
func reachable(next [][]int, from []int, allowed func(int) bool) []bool {
	seen := make([]bool, len(next))
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for _, to := range next[queue[0]] {
			if !seen[to] && allowed(to) {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return seen
}

func slowCheck(s *System, f *Formula) lts.Verdict {
	c := slowChecker{System: s}
	c.collect(f)
	for state := range lts.State(s.States()) {
		for step := range c.steps(state) {
			for later := range uint(1) << len(c.temporal) {
				c.guesses = append(c.guesses, guess{state, step, later})
			}
		}
	}
	next, previous := make([][]int, len(c.guesses)), make([][]int, len(c.guesses))
	var starts []int
	after := map[guess][]int{}
	for j, g := range c.guesses {
		key := guess{state: g.state, later: c.needed(g)}
		after[key] = append(after[key], j)
		if g.state == s.Initial() && !c.holds(f, g) {
			starts = append(starts, j)
		}
	}
	for i, g := range c.guesses {
		next[i] = after[guess{state: c.steps(g.state)[g.step].To, later: g.later}]
		for _, j := range next[i] {
			previous[j] = append(previous[j], i)
		}
	}
	reached := reachable(next, starts, func(int) bool { return true })
	for quiet := range 1 << len(s.Groups) {
		allowed := func(i int) bool {
			return reached[i] && !slices.ContainsFunc(s.enabled(c.guesses[i].state), func(g int32) bool { return quiet>>g&1 == 1 })
		}
		for i := range c.guesses {
			if !allowed(i) {
				continue
			}
			forwards, backwards := reachable(next, []int{i}, allowed), reachable(previous, []int{i}, allowed)
			var loop []guess
			for j, g := range c.guesses {
				if forwards[j] && backwards[j] {
					loop = append(loop, g)
				}
			}
			if len(loop) > 0 && c.honest(loop) && c.fair(loop) {
				return lts.False
			}
		}
	}
	return lts.True
}

// honest reports whether all that a loop waits for comes.
func (c *slowChecker) honest(loop []guess) bool {
	for _, f := range c.temporal {
		goal, waiting := f.Parts[len(f.Parts)-1], f.Op != Always
		if f.Op != Next && !slices.ContainsFunc(loop, func(g guess) bool { return c.holds(f, g) != waiting || c.holds(goal, g) == waiting }) {
			return false
		}
	}
	return true
}

func (c *slowChecker) fair(loop []guess) bool {
	for group, fairness := range c.Groups {
		taken, enabled := false, 0
		for _, g := range loop {
			taken = taken || slices.Contains(c.groupsOf(c.steps(g.state)[g.step].Label), int32(group))
			if slices.Contains(c.enabled(g.state), int32(group)) {
				enabled++
			}
		}
		if !taken && (enabled == len(loop) || fairness == Strong && enabled > 0) {
			return false
		}
	}
	return true
}

// randomSystem has two atoms of each kind, and up to three groups.
func randomSystem(r *rand.Rand, most int) *System {
	plain := random.LTS(r, most)
	steps := random.Steps(plain)
	for i := range steps {
		steps[i].Label = random.Pick(r, "tau", "a", "b", "c", "d")
	}
	for state := range plain.States() {
		for _, probe := range []string{"@0", "@1"} {
			if r.IntN(2) == 0 {
				steps = append(steps, random.Step{From: state, Label: probe, To: state})
			}
		}
		if r.IntN(3) == 0 {
			steps = append(steps, random.Step{From: state, Label: random.Pick(r, "a", "b", "c"), To: r.IntN(plain.States())})
		}
	}
	s := &System{LTS: random.Build(steps)}
	for range r.IntN(4) {
		s.Groups = append(s.Groups, random.Pick(r, Weak, Strong))
	}
	some := func(of int) (set []int32) {
		for i := range int32(of) {
			if r.IntN(5) < 2 {
				set = append(set, i)
			}
		}
		return set
	}
	for _, label := range s.Labels() {
		m := Meaning{Atoms: some(2), Groups: some(len(s.Groups))}
		if label[0] == '@' {
			m = Meaning{Probe: true, Atoms: []int32{int32(label[1] - '0')}}
		}
		s.Meanings = append(s.Meanings, m)
	}
	return s
}

// randomFormula has at most as many temporal operators as are left.
func randomFormula(r *rand.Rand, depth int, left *int) *Formula {
	op := random.Pick(r, And, Or, Or, Not, Next, Always, Always, Eventually, Eventually, Eventually, Until)
	switch {
	case r.IntN(30) == 0:
		return Constant(r.IntN(2) == 0)
	case depth == 0 || op >= Next && *left == 0:
		return &Formula{Op: random.Pick(r, Step, State), Atom: r.Int32N(2)}
	case op >= Next:
		*left--
	}
	f := Apply(op, randomFormula(r, depth-1, left))
	if op == And || op == Or || op == Until {
		f.Parts = append(f.Parts, randomFormula(r, r.IntN(depth), left))
		r.Shuffle(2, func(i, j int) { f.Parts[i], f.Parts[j] = f.Parts[j], f.Parts[i] })
	}
	return f
}

func text(f *Formula) string {
	if f.Op == Step || f.Op == State {
		return fmt.Sprint([]string{Step: "step", State: "state"}[f.Op], f.Atom)
	}
	var parts []string
	for _, part := range f.Parts {
		parts = append(parts, text(part))
	}
	return fmt.Sprint([]string{And: "and", Or: "or", Not: "not", Next: "X", Always: "G", Eventually: "F", Until: "U"}[f.Op], parts)
}

func describe(seed int, s *System, f *Formula) string {
	return fmt.Sprintf("seed %d: %s\n%s\n%v %v %v", seed, text(f), random.Text(s.LTS), s.Labels(), s.Meanings, s.Groups)
}

func TestAgreesWithSlowTwin(t *testing.T) {
	seen := map[string]int{}
	for seed := range 4000 {
		r := random.New(seed)
		s, f := randomSystem(r, 5), randomFormula(r, 1+r.IntN(4), new(4))
		want := slowCheck(s, f)
		quick, err := Check(t.Context(), s, f, Options{})
		if err != nil || quick.Verdict != want {
			t.Fatalf("%s\ngot %v, %v; want %v", describe(seed, s, f), quick.Verdict, err, want)
		}
		got, err := Check(t.Context(), s, f, Options{Explain: true, Certify: true})
		if err != nil || got.Verdict != want || !got.Certified || (got.Run != nil) != (want == lts.False) {
			t.Fatalf("%s\ngot %+v, %v; want %v", describe(seed, s, f), got, err, want)
		}
		switch {
		case want == lts.True && slowCheck(&System{s.LTS, withoutGroups(s.Meanings), nil}, f) == lts.False:
			seen["true only by fairness"]++
		case want == lts.True:
			seen["true"]++
		case got.Run.Stays:
			seen["deadlock"]++
		case len(got.Run.Loop) > 0:
			seen["loop"]++
		default:
			seen["finite"]++
		}
	}
	for _, kind := range []string{"true only by fairness", "true", "deadlock", "loop", "finite"} {
		if seen[kind] < 30 {
			t.Errorf("too few cases of the kind %q: %v", kind, seen)
		}
	}
}

func withoutGroups(meanings []Meaning) []Meaning {
	meanings = slices.Clone(meanings)
	for i := range meanings {
		meanings[i].Groups = nil
	}
	return meanings
}

// Larger cases fill several pages and parts. The certifier decides them again, and refuses the opposite verdict.
func TestLargeCasesAreCertified(t *testing.T) {
	for seed := range 1500 {
		r := random.New(seed)
		s, f := randomSystem(r, random.Pick(r, 12, 40, 400)), randomFormula(r, 2+r.IntN(4), new(7))
		got, err := Check(t.Context(), s, f, Options{Explain: true, Certify: true})
		if err != nil || !got.Certified {
			t.Fatalf("%s\ngot %+v, %v", describe(seed, s, f), got, err)
		}
		if got.Verdict == lts.False && certifyVerdict(t.Context(), s, f, nil) == nil {
			t.Fatalf("%s\nboth verdicts were certified", describe(seed, s, f))
		}
		alone, err := Check(t.Context(), s, f, Options{Explain: true, Workers: 1})
		if err != nil || fmt.Sprint(alone.Run) != fmt.Sprint(got.Run) {
			t.Fatalf("%s\none worker finds %v, %v, and several %v", describe(seed, s, f), alone.Run, err, got.Run)
		}
	}
}

func TestVerdictOnAPartIsFinal(t *testing.T) {
	early := map[lts.Verdict]int{}
	for seed := range 4000 {
		r := random.New(seed)
		s, f := randomSystem(r, 10), randomFormula(r, 1+r.IntN(4), new(5))
		whole, err := Check(t.Context(), s, f, Options{})
		if err != nil {
			t.Fatal(err)
		}
		s.LTS = random.CutOff(s.LTS, r.IntN(s.States()))
		got, err := Check(t.Context(), s, f, Options{Certify: true})
		if err != nil || got.Verdict != lts.Undecided && (got.Verdict != whole.Verdict || !got.Certified) {
			t.Fatalf("%s\ngot %+v, %v; the whole gives %v", describe(seed, s, f), got, err, whole.Verdict)
		}
		early[got.Verdict]++
	}
	if min(early[lts.True], early[lts.False], early[lts.Undecided]) < 100 {
		t.Errorf("too few of some verdict: %v", early)
	}
}
