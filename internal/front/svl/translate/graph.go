package translate

// A thread's code as a graph of actions and local work, and the variables that are live in it.
//
// A variable is live at a node if some action or branch that can follow depends on its value there. A
// state keeps no others. The sets are the least solution of the usual equations, found by a worklist.

import (
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/front/svl"
)

type nodeKind uint8

const (
	pass   nodeKind = iota
	assign          // variable := value
	branch          // on value, to the first next or the second
	choice          // among next
	pick            // any of its range for variable
	action          // a prefix, which may receive variable
	halt
)

type node struct {
	kind     nodeKind
	pos      diag.Pos
	variable *svl.Variable
	value    *svl.Expr
	// An action has a channel, with its quote if it is an output. An output may send value.
	channel string
	indices []*svl.Expr
	// accessed is the variable that an action reads or writes.
	accessed *svl.Variable
	// An access to the one process that holds all variables has its array, and the place in that array's row.
	array *svl.Variable
	place *svl.Expr
	next  []*node
	// where says, of a halt, why the thread stays there.
	where string
	// inSection says, of the mark of a stop, that the thread excludes the others.
	inSection bool
	// posted is the signal that an action waits for the memory to give.
	posted string

	before []*node
	live   map[*svl.Variable]bool
}

// readsRow reports whether n receives a whole row. Its agent then has the place as a last parameter.
func (n *node) readsRow() bool { return n.place != nil && n.variable != nil }

// The expressions of a graph have no shared variable and no indexed one, but may have these forms.
const (
	literal svl.Op = 100 + iota // the name of Variable is its text in CCS
	listOf
	elementOf // a list and a place in it
	updated   // a list, a place and a value
)

func number(value int64) *svl.Expr   { return &svl.Expr{Value: value} }
func ref(v *svl.Variable) *svl.Expr  { return &svl.Expr{Op: svl.Ref, Variable: v} }
func list(of ...*svl.Expr) *svl.Expr { return &svl.Expr{Op: listOf, Args: of} }
func text(ccs string) *svl.Expr {
	return &svl.Expr{Op: literal, Variable: &svl.Variable{Name: svl.Name{Text: ccs}}}
}
func compose(op svl.Op, args ...*svl.Expr) *svl.Expr { return svl.Compose(diag.Pos{}, op, args...) }

// A routine is the code of a thread, or of something that runs beside the threads.
type routine struct {
	name   string
	thread *svl.Thread // nil unless it is one
	start  *node
	posts  []string // the signals that it leaves to the memory
	// announces says that it names each of its accesses in a visible action, which is then the step that counts.
	announces bool
}

func (r *routine) params() []*svl.Variable {
	if r.thread == nil {
		return nil
	}
	return r.thread.Params
}

// finish drops the nodes that only pass on, and finds the live variables.
func (r *routine) finish(poll *limit.Poller) error {
	r.start = onward(r.start)
	nodes := []*node{r.start}
	r.start.live = map[*svl.Variable]bool{}
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		for at, next := range n.next {
			next = onward(next)
			if n.next[at], next.before = next, append(next.before, n); next.live == nil {
				next.live, nodes = map[*svl.Variable]bool{}, append(nodes, next)
			}
		}
	}
	for work := nodes; len(work) > 0; {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		size := len(n.live)
		if n.enliven(); len(n.live) > size {
			work = append(work, n.before...)
		}
		if err := poll.Spend(8 + 4*len(n.live)); err != nil {
			return err
		}
	}
	return nil
}

// onward gives the first node from n on that does something. A cycle that does nothing spins.
func onward(n *node) *node {
	var passed []*node
	for ; n.kind == pass; n = n.next[0] {
		if n.where != "" {
			n.kind, n.channel = action, "tau"
			break
		}
		n.where, passed = "passed", append(passed, n)
	}
	for _, p := range passed {
		if p.where = ""; p != n {
			p.next[0] = n
		}
	}
	return n
}

func (n *node) enliven() {
	needed := n.kind != assign
	for _, next := range n.next {
		needed = needed || next.live[n.variable]
		for v := range next.live {
			if v != n.variable {
				n.live[v] = true
			}
		}
	}
	for _, e := range append(slices.Clip(n.indices), n.value, n.place) {
		if e != nil && needed {
			e.Walk(func(e *svl.Expr) {
				if e.Op == svl.Ref && !e.Variable.Parameter {
					n.live[e.Variable] = true
				}
			})
		}
	}
}

// kept lists the live variables in the order in which they were made.
func (n *node) kept(order map[*svl.Variable]int) []*svl.Variable {
	return slices.SortedFunc(maps.Keys(n.live), func(a, b *svl.Variable) int { return order[a] - order[b] })
}

// reachesFreely reports whether local work alone can lead from one node to another.
func reachesFreely(from, to *node) bool {
	seen := map[*node]bool{}
	for work := []*node{from}; len(work) > 0; {
		n := work[len(work)-1]
		if work = work[:len(work)-1]; n != nil && n.kind != action && !seen[n] {
			seen[n], work = true, append(work, n.next...)
		}
	}
	return seen[to]
}
