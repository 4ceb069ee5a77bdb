package translate_test

// The interpreter's state space, and the claims decided on it by plain searches.

import (
	"maps"
	"slices"

	"ccscheck/internal/testkit/random"
	"ccscheck/lts"
)

type edge struct {
	move
	to int
}

type space struct {
	*program
	states []state
	out    [][]edge
}

// explore gives nil if the program is unbounded or large. Beside gives the moves of a context, and may be nil.
func explore(p *program, most int, met map[string]int, beside func(turn)) *space {
	in := &interpreter{program: p, tasks: map[task]*task{}, met: map[string]int{}}
	g := &space{program: p, states: []state{in.initial()}}
	numbers := map[state]int{g.states[0]: 0}
	for from := 0; from < len(g.states); from++ {
		var out []edge
		t := turn{interpreter: in, state: g.states[from], yield: func(m move, to state) {
			n, ok := numbers[to]
			if !ok {
				n, numbers[to], g.states = len(g.states), len(g.states), append(g.states, to)
			}
			out = append(out, edge{m, n})
		}}
		if beside != nil {
			beside(t)
		}
		for t.self = 0; beside == nil && t.self < len(p.instances); t.self++ {
			t.run()
		}
		if g.out = append(g.out, out); in.unbounded || len(g.states) > most {
			return nil
		}
	}
	for feature, count := range in.met {
		met[feature] += min(count, 1)
	}
	return g
}

// lts shows signals and stops.
func (g *space) lts() *lts.LTS {
	var steps []random.Step
	for from, out := range g.out {
		for _, e := range out {
			label := "tau"
			switch who := g.instances[e.thread].indices(); e.kind {
			case "signal":
				label = e.name + "[" + who + "]"
			case "overflow", "error":
				label = e.kind + "[" + who + ",'" + e.name + "']"
			}
			steps = append(steps, random.Step{From: from, Label: label, To: e.to})
		}
	}
	return random.Build(steps)
}

func (g *space) caveats() []string {
	found := map[string]bool{}
	for _, e := range slices.Concat(g.out...) {
		if e.kind == "overflow" || e.kind == "error" {
			found["some thread was stopped by "+e.name] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// reach gives the states that some moves lead to, in order.
func (g *space) reach(from []int, by func(edge) bool) (all []int) {
	seen := make([]bool, len(g.states))
	for work := slices.Clone(from); len(work) > 0; work = work[1:] {
		if s := work[0]; !seen[s] {
			seen[s], all = true, append(all, s)
			work = append(work, g.after([]int{s}, by)...)
		}
	}
	slices.Sort(all)
	return all
}

func (g *space) after(from []int, by func(edge) bool) (all []int) {
	for _, s := range from {
		for _, e := range g.out[s] {
			if by(e) {
				all = append(all, e.to)
			}
		}
	}
	return all
}

// fewestSteps gives the length of a shortest run to a bad move, or -1.
func (g *space) fewestSteps(bad func(edge) bool) int {
	for steps, within := 0, []int{0}; ; steps++ {
		within = g.reach(within, func(e edge) bool { return !e.isStep() })
		if g.after(within, bad) != nil {
			return steps
		}
		more := g.reach(append(g.after(within, edge.isStep), within...), func(edge) bool { return false })
		if len(more) == len(within) {
			return -1
		}
		within = more
	}
}

// cycles gives, for each strongly connected component with a cycle, one state and the threads that move in it (Tarjan).
func (g *space) cycles(from []int, by func(edge) bool) map[int][3]bool {
	order, low, root := map[int]int{}, map[int]int{}, map[int]int{}
	var stack []int
	var visit func(int)
	visit = func(s int) {
		if order[s] > 0 {
			return
		}
		order[s] = len(order) + 1
		low[s], stack = order[s], append(stack, s)
		for _, to := range g.after([]int{s}, by) {
			visit(to)
			if _, done := root[to]; !done {
				low[s] = min(low[s], low[to])
			}
		}
		for member := -1; low[s] == order[s] && member != s; stack = stack[:len(stack)-1] {
			member = stack[len(stack)-1]
			root[member] = s
		}
	}
	for _, s := range from {
		visit(s)
	}
	found := map[int][3]bool{}
	for s, r := range root {
		for _, e := range g.out[s] {
			if movers := found[r]; by(e) && root[e.to] == r {
				movers[e.thread] = true
				found[r] = movers
			}
		}
	}
	return found
}

// hasRun reports whether a whole run, from one of some states, can keep to some moves.
func (g *space) hasRun(from []int, by func(edge) bool, fair bool) bool {
	all := g.reach(from, by)
	if slices.ContainsFunc(all, func(s int) bool { return len(g.out[s]) == 0 }) {
		return true
	}
	for s, movers := range g.cycles(all, by) {
		allGoOn := true
		for i := range g.instances {
			allGoOn = allGoOn && (movers[i] || g.states[s].threads[i].ended || g.states[s].threads[i].stopped)
		}
		if allGoOn || !fair {
			return true
		}
	}
	stuck := func(s int) bool {
		return g.states[s].holder != nobody && g.states[s].threads[g.states[s].holder].stopped
	}
	staysInside := func(e edge) bool { return by(e) && g.states[e.to].holder == e.thread }
	return fair && (slices.ContainsFunc(all, stuck) || len(g.cycles(all, staysInside)) > 0)
}

func noOverflow(e edge) bool { return e.kind != "overflow" }

func (g *space) terminates() bool {
	all := g.reach([]int{0}, noOverflow)
	return len(g.cycles(all, noOverflow)) == 0 && !slices.ContainsFunc(all, func(s int) bool {
		return len(g.out[s]) == 0 && slices.ContainsFunc(g.states[s].threads[:len(g.instances)], func(t thread) bool { return !t.ended })
	})
}

// leadsTo speaks of the instances of one thread that signal want.
func (g *space) leadsTo(name, want, goal string, anyone, fair bool) bool {
	for i, instance := range g.instances {
		wanting := g.after(g.reach([]int{0}, noOverflow), func(e edge) bool { return e.thread == i && e.name == want })
		avoids := func(e edge) bool { return noOverflow(e) && (e.name != goal || !anyone && e.thread != i) }
		if instance.thread == name && g.hasRun(wanting, avoids, fair) {
			return false
		}
	}
	return true
}

// clash reports whether two threads are critical after a move.
func (g *space) clash(signals ...string) func(edge) bool {
	return func(e edge) bool {
		critical := 0
		for _, t := range g.states[e.to].threads {
			critical += truth(slices.ContainsFunc(signals, func(name string) bool { return t.gave[name[0]-'a'] }))
		}
		return critical > 1
	}
}
