package diagnose

// A debugger runs in lockstep with a system. It sees every action and may disable any, but can force none.
//
// Nanavati's make-D is the tree of the paths from the root uncertainty that meet no ambiguous vector and repeat none.
// It can block a run before its origin is known. The debugger that enables just the actions that lower the rank cannot.
// Make-comp gives each component a copy of either.

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/base/limit"
)

// maxTreeNodes bounds make-D when the inquiry has no bound, since counting takes time but no memory.
const maxTreeNodes = 1_000_000

// Supervision says what a debugger can do for an automaton.
type Supervision struct {
	// Guaranteed says whether some debugger identifies the origin of every run. It then needs at most Rank steps.
	Guaranteed Answer `json:"guaranteed"`
	Rank       *int   `json:"rank,omitempty"`
	// TreeNodes counts the nodes of make-D. Unless TreeComplete, there are at least as many.
	TreeNodes    int  `json:"treeNodes"`
	TreeComplete bool `json:"treeComplete"`

	graph *uncertainties
}

// Supervise ranks the uncertainties of an automaton, and counts the nodes of make-D. What is known of its diagnosability saves work.
func (q *Inquiry) Supervise(a *ioa.Automaton, diagnosable Answer) *Supervision {
	u, err := q.uncertainties(a)
	s := &Supervision{Guaranteed: No, graph: u}
	if err != nil {
		s.Guaranteed = q.stopped(err)
		return s
	}
	if diagnosable != No {
		if rank, err := deepen(u.vectors.Len, u.expand, u.rank); err != nil {
			s.Guaranteed = q.stopped(err)
		} else if rank != unranked {
			s.Guaranteed, s.Rank = Yes, new(int(rank))
		}
	}
	err = u.walkTree(func(int32, int32, int32) { s.TreeNodes++ })
	if s.TreeComplete = err == nil; err != nil && (q.maxStates > 0 || !errors.Is(err, limit.ErrStates)) {
		q.stopped(err)
	}
	return s
}

// walkTree visits the nodes of make-D depth-first, which numbers them. The root has the parent -1.
func (u *uncertainties) walkTree(visit func(parent, action, vector int32)) error {
	type frame struct{ vector, node, tried int32 }
	visit(-1, 0, 0)
	path, onPath, nodes := []frame{{}}, map[int32]bool{0: true}, 1
	for len(path) > 0 {
		top := &path[len(path)-1]
		if err := cmp.Or(u.expand(top.vector), u.poll.Spend(2)); err != nil {
			return err
		}
		if int(top.tried) == len(u.out[top.vector]) {
			delete(onPath, top.vector)
			path = path[:len(path)-1]
			continue
		}
		e := u.out[top.vector][top.tried]
		if top.tried++; onPath[e.To] {
			continue
		} else if nodes == cmp.Or(u.maxStates, maxTreeNodes) {
			return limit.ErrStates
		}
		visit(top.node, e.Action, e.To)
		onPath[e.To], path = true, append(path, frame{vector: e.To, node: int32(nodes)})
		nodes++
	}
	return nil
}

// blank gives a debugger without states. It controls every action, so all are its outputs.
func (u *uncertainties) blank() *ioa.Automaton {
	d := &ioa.Automaton{Name: "Debugger"}
	for _, action := range u.a.Actions {
		d.Actions = append(d.Actions, ioa.Action{Name: action.Name})
	}
	return d
}

func (u *uncertainties) addState(d *ioa.Automaton, name string, v int32) int32 {
	note := ""
	if !u.singleton(v) {
		note = u.describe(v)
	}
	d.States, d.Notes, d.Out = append(d.States, name), append(d.Notes, note), append(d.Out, nil)
	return int32(len(d.States) - 1)
}

// Tree gives make-D, which must be complete. Its nodes are d0, d1 and so on; a singleton such as d3_is_A names the origin.
func (s *Supervision) Tree() (*ioa.Automaton, error) {
	u := s.graph
	d := u.blank()
	return d, u.walkTree(func(parent, action, v int32) {
		name := "d" + strconv.Itoa(len(d.States))
		if u.singleton(v) {
			name += "_is_" + u.origin(v)
		}
		if node := u.addState(d, name, v); parent >= 0 {
			d.Out[parent] = append(d.Out[parent], ioa.Edge{Action: action, To: node})
		}
	})
}

// Debugger gives the debugger that is Guaranteed. A run from A ends in its state is_A.
func (s *Supervision) Debugger() *ioa.Automaton {
	u := s.graph
	d := u.blank()
	var queue []int32
	numbers, inner := map[int32]int32{}, 0
	state := func(v int32) int32 {
		key := v
		if u.singleton(v) {
			key = -1 - u.vectors.At(v)[0] // one state for each origin
		}
		if _, known := numbers[key]; !known {
			name := "is_" + u.origin(v)
			if !u.singleton(v) {
				name, inner = "d"+strconv.Itoa(inner), inner+1
			}
			numbers[key], queue = u.addState(d, name, v), append(queue, v)
		}
		return numbers[key]
	}
	state(0)
	for i := 0; i < len(queue); i++ {
		for _, e := range u.out[queue[i]] {
			if int(e.To) < len(u.ranks) && u.ranks[e.To] != unranked && u.ranks[e.To] < u.ranks[queue[i]] {
				to := state(e.To)
				d.Out[i] = append(d.Out[i], ioa.Edge{Action: e.Action, To: to})
			}
		}
	}
	return d
}

// Distribute is make-comp. Each component of s gets a copy of a debugger, whose outputs are the component's local
// actions. The other actions are inputs, with self-loops where the debugger has no transition. If s has inputs that no
// component sends, a last copy stands for the environment, which withholds those that are not wanted.
func (q *Inquiry) Distribute(d *ioa.Automaton, s *ioa.System) (*ioa.System, error) {
	result, taken := &ioa.System{Name: d.Name}, map[string]bool{d.Name: true}
	var names []string
	owners := slices.Repeat([]int{len(s.Components)}, len(d.Actions))
	for i, c := range s.Components {
		names = append(names, c.Name)
		for _, action := range c.Actions {
			if at, _ := d.Find(action.Name); action.Kind != ioa.Input {
				owners[at] = i
			}
		}
	}
	if slices.Contains(owners, len(s.Components)) {
		names = append(names, "environment")
	}
	for i, name := range names {
		c := &ioa.Automaton{Name: fresh("D_"+name, taken), States: d.States, Notes: d.Notes, Actions: slices.Clone(d.Actions), Out: make([][]ioa.Edge, len(d.Out))}
		for action := range int32(len(c.Actions)) {
			if owners[action] != i {
				c.Actions[action].Kind = ioa.Input
			}
			for state := range int32(len(c.Out)) {
				if to := d.Next(state, action); to >= 0 {
					c.Out[state] = append(c.Out[state], ioa.Edge{Action: action, To: to})
				} else if owners[action] != i {
					c.Out[state] = append(c.Out[state], ioa.Edge{Action: action, To: state})
				}
			}
			if err := q.poll.Spend(len(c.Out)); err != nil {
				return nil, err
			}
		}
		result.Components = append(result.Components, c)
	}
	return result, nil
}
