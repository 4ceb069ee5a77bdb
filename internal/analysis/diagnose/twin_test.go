package diagnose

// The slow twins: whole vectors with a place for each candidate, fixpoints by iteration, and words by enumeration.

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/base/diag"
)

// A vector has a state for each candidate, or -1.
type vector []int32

func root(a *ioa.Automaton) (v vector) {
	for s := range int32(len(a.States)) {
		v = append(v, s)
	}
	return v
}

func (v vector) after(a *ioa.Automaton, action int) vector {
	next := slices.Repeat(vector{-1}, len(v))
	for i, s := range v {
		for j := 0; s >= 0 && j < len(a.Out[s]); j++ {
			if int(a.Out[s][j].Action) == action {
				next[i] = a.Out[s][j].To
			}
		}
	}
	return next
}

func (v vector) left() vector {
	return slices.DeleteFunc(slices.Clone(v), func(s int32) bool { return s < 0 })
}
func (v vector) set() vector     { return slices.Compact(slices.Sorted(slices.Values(v.left()))) }
func (v vector) ambiguous() bool { return len(v.set()) < len(v.left()) }
func (v vector) origin() int     { return slices.IndexFunc(v, func(s int32) bool { return s >= 0 }) }

func (v vector) key() string {
	key := make([]byte, len(v))
	for i, s := range v {
		key[i] = byte(s)
	}
	return string(key)
}

type branch struct {
	vector
	word []string
}

// unfold lists the nodes of the distinguishing tree breadth-first, with Nanavati's pruning if asked.
func unfold(a *ioa.Automaton, start vector, pruned bool) []branch {
	tree, seen := []branch{{vector: start}}, map[string]bool{}
	for i := 0; i < len(tree); i++ {
		v, key := tree[i].vector, tree[i].key()
		if pruned {
			key = v.set().key()
		}
		if seen[key] || len(v.left()) == 1 || pruned && v.ambiguous() {
			continue
		}
		seen[key] = true
		for action := range a.Actions {
			if next := v.after(a, action); len(next.left()) > 0 {
				tree = append(tree, branch{next, append(slices.Clone(tree[i].word), a.Actions[action].Name)})
			}
		}
	}
	return tree
}

func slowSequences(a *ioa.Automaton, pruned bool) map[string]string {
	found := map[string]string{}
	for _, b := range slices.Backward(unfold(a, root(a), pruned)) {
		if len(b.left()) == 1 {
			found[a.States[b.origin()]] = strings.Join(b.word, " ")
		}
	}
	return found
}

func treeFinds(a *ioa.Automaton, pruned bool) []string {
	return slices.Sorted(maps.Keys(slowSequences(a, pruned)))
}

func slowDiagnosable(a *ioa.Automaton) bool { return len(slowSequences(a, false)) == len(a.States) }

func slowWithin(a *ioa.Automaton, s, t int) bool {
	return !slices.ContainsFunc(unfold(a, vector{int32(s), int32(t)}, false), func(b branch) bool { return b.vector[1] < 0 })
}

func answer(yes bool) Answer { return map[bool]Answer{true: Yes, false: No}[yes] }

func slowProperties(a *ioa.Automaton) string {
	local := *a
	local.Out = withoutInputs(a)
	minimal, strongly, tellTale := true, true, true
	for s := range a.States {
		for t := range s {
			minimal = minimal && (!slowWithin(a, s, t) || !slowWithin(a, t, s))
			strongly = strongly && (!slowWithin(&local, s, t) || !slowWithin(&local, t, s))
			tellTale = tellTale && !slowWithin(a, s, t) && !slowWithin(a, t, s)
		}
	}
	return fmt.Sprintf("%s %s %s %s", answer(minimal), answer(strongly), answer(tellTale), answer(slowDiagnosable(a)))
}

func slowRank(a *ioa.Automaton) *int {
	tree, ranks := unfold(a, root(a), false), map[string]int{}
	for round := 0; ; round++ {
		earlier := maps.Clone(ranks)
		for _, b := range tree {
			ready := !b.ambiguous() && (round > 0 || len(b.left()) == 1)
			for i := 0; ready && round > 0 && i < len(b.vector); i++ {
				ready = b.vector[i] < 0
				for action := range a.Actions {
					next := b.after(a, action)
					_, ranked := earlier[next.key()]
					ready = ready || ranked && next[i] >= 0
				}
			}
			if _, ranked := ranks[b.key()]; ready && !ranked {
				ranks[b.key()] = round
			}
		}
		if rank, ranked := ranks[root(a).key()]; ranked {
			return &rank
		} else if len(ranks) == len(earlier) {
			return nil
		}
	}
}

func slowTreeNodes(a *ioa.Automaton, v vector, path []string) int {
	nodes := 1
	path = append(path, v.key())
	for action := 0; len(v.left()) > 1 && action < len(a.Actions); action++ {
		if next := v.after(a, action); len(next.left()) > 0 && !next.ambiguous() && !slices.Contains(path, next.key()) {
			nodes += slowTreeNodes(a, next, path)
		}
	}
	return nodes
}

// together moves each automaton that has an action, if all of them can.
func together(parts []*ioa.Automaton, states []int32, name string) []int32 {
	next := slices.Clone(states)
	for i, part := range parts {
		if action, has := part.Find(name); has {
			if next[i] = part.Next(states[i], action); next[i] < 0 {
				return nil
			}
		}
	}
	return next
}

// supervised gives each maximal run of some automata in lockstep, and the states in which it leaves those from the first debugger on.
func supervised(parts []*ioa.Automaton, states []int32, debugger, steps int, word ...string) (runs []string) {
	if len(word) > steps {
		return []string{"too long"}
	}
	for _, action := range parts[debugger].Actions {
		if next := together(parts, states, action.Name); next != nil {
			runs = append(runs, supervised(parts, next, debugger, steps, append(word, action.Name)...)...)
		}
	}
	if runs != nil {
		return runs
	}
	var ends []string
	for i := debugger; i < len(parts); i++ {
		ends = append(ends, parts[i].States[states[i]])
	}
	return []string{strings.Join(word, " ") + ": " + strings.Join(slices.Compact(ends), " ")}
}

func readBack(t *testing.T, s *ioa.System) *ioa.System {
	t.Helper()
	var text strings.Builder
	check(t, s.Write(&text))
	return parse(t, text.String()).System
}

func parse(t *testing.T, text string) ioa.Definition {
	t.Helper()
	all, err := ioa.Parse(t.Context(), &diag.Source{Name: "test.ioa", Text: text})
	check(t, err)
	return all[len(all)-1]
}

// outline lists the actions and transitions of a product of copies, with a state such as d1.d1 as d1.
func outline(a *ioa.Automaton, copies int) string {
	name := func(s int) string {
		first, _, _ := strings.Cut(a.States[s], ".")
		return strings.Replace(a.States[s], strings.Repeat(first+".", copies-1), "", 1)
	}
	var transitions []string
	for s, out := range a.Out {
		for _, e := range out {
			transitions = append(transitions, name(s)+" "+a.Actions[e.Action].Name+" "+name(int(e.To)))
		}
	}
	slices.Sort(transitions)
	return fmt.Sprint(a.Actions, transitions)
}

// checkDebuggers writes out each debugger, reads it back, and runs it beside the components from every candidate.
// The names of the components' states must be single characters.
func checkDebuggers(t *testing.T, system *ioa.System, reachable bool, s *Supervision) {
	t.Helper()
	debuggers := map[bool]*ioa.Automaton{}
	if s.Guaranteed == Yes {
		debuggers[true] = s.Debugger()
	}
	if s.TreeComplete && s.TreeNodes < 100 {
		tree, err := s.Tree()
		check(t, err)
		debuggers[false] = tree
	}
	for guaranteed, d := range debuggers {
		copies, err := New(t.Context(), 0).Distribute(d, system)
		check(t, err)
		central, copies := readBack(t, ioa.Alone(d)), readBack(t, copies)
		expect(t, outline(d, 1), outline(product(t, copies, true), len(copies.Components)))
		steps := s.TreeNodes
		if guaranteed {
			steps = *s.Rank
		}
		for _, origin := range product(t, system, reachable).States {
			var start []int32
			for i, c := range system.Components {
				start = append(start, int32(slices.Index(c.States, origin[i:i+1])))
			}
			run := func(d *ioa.System) []string {
				return supervised(slices.Concat(system.Components, d.Components), slices.Concat(start, make([]int32, len(d.Components))), len(start), steps)
			}
			runs := run(central)
			if !slices.Equal(runs, run(copies)) {
				t.Errorf("from %s the copies allow %q, and the central debugger %q", origin, run(copies), runs)
			}
			for _, r := range runs {
				if (guaranteed || strings.Contains(r, "is_")) && !strings.HasSuffix(r, "is_"+origin) {
					t.Errorf("a run from %s is %s", origin, r)
				}
			}
		}
	}
}
