package diagnose

// Relabelling gives a local transition p -a-> q the fresh name a_p, and each component with the input a a copy of its
// a-transitions under that name. Renaming more never reveals less, so a repair exists exactly when renaming every
// local transition is one. Nanavati's max-convert renames only transitions that merge, and can miss a repair.
// Fast-convert starts from all, and undoes each renaming that is not needed: one test of diagnosability for each.

import (
	"slices"

	"ccscheck/internal/analysis/diagnose/ioa"
)

// A Renaming gives one transition of a component a new name.
type Renaming struct {
	Component string `json:"component"`
	From      string `json:"from"`
	Action    string `json:"action"`
	To        string `json:"to"`
	Name      string `json:"name"`

	component, state int
	edge             ioa.Edge
	merges           bool // another transition has its action and target
}

// A Repair says whether relabelling can make a system diagnosable. If Full is No, the system is ill-posed.
type Repair struct {
	MaxConvert Answer `json:"maxConvert"`
	Full       Answer `json:"full"`
	// Renamings is the result of fast-convert, and System has them applied. Both are nil unless Full is Yes.
	Renamings []Renaming  `json:"renamings,omitzero"`
	System    *ioa.System `json:"-"`
	// Unchecked counts the renamings that were kept because a bound stopped their test.
	Unchecked int `json:"unchecked,omitempty"`
}

// Repair relabels a system. The candidates are all states of the product, or the reachable ones.
func (q *Inquiry) Repair(s *ioa.System, reachable bool) *Repair {
	test := func(renamings []Renaming) Answer {
		product, err := relabel(s, renamings).Product(q.ctx, reachable, q.maxStates)
		if err != nil {
			return q.stopped(err)
		}
		return q.diagnosable(product)
	}
	all := localTransitions(s)
	r := &Repair{MaxConvert: No, Full: test(all)}
	if r.Full == No {
		return r
	}
	merging := slices.DeleteFunc(slices.Clone(all), func(r Renaming) bool { return !r.merges })
	if r.MaxConvert = test(merging); r.MaxConvert == Yes {
		r.Full = Yes
	}
	if r.Full != Yes {
		return r
	}
	r.Renamings = []Renaming{}
	for i, renaming := range all {
		var without Answer
		if err := q.ctx.Err(); err != nil {
			without = q.stopped(err)
		} else {
			without = test(slices.Concat(r.Renamings, all[i+1:]))
		}
		if without != Yes {
			r.Renamings = append(r.Renamings, renaming)
		}
		if without == Undecided {
			r.Unchecked++
		}
	}
	r.System = relabel(s, r.Renamings)
	return r
}

// localTransitions gives the full relabelling, by component, state and action. A name that is taken gets primes.
func localTransitions(s *ioa.System) (all []Renaming) {
	taken := map[string]bool{}
	for _, c := range s.Components {
		for _, action := range c.Actions {
			taken[action.Name] = true
		}
	}
	for i, c := range s.Components {
		arrivals := map[ioa.Edge]int{}
		for _, out := range c.Out {
			for _, e := range out {
				arrivals[e]++
			}
		}
		for state, out := range c.Out {
			for _, e := range out {
				if action := c.Actions[e.Action]; action.Kind != ioa.Input {
					name := fresh(action.Name+"_"+c.States[state], taken)
					all = append(all, Renaming{c.Name, c.States[state], action.Name, c.States[e.To], name, i, state, e, arrivals[e] > 1})
				}
			}
		}
	}
	return all
}

// fresh takes a name that is not yet taken.
func fresh(name string, taken map[string]bool) string {
	for taken[name] {
		name += "'"
	}
	taken[name] = true
	return name
}

// relabel applies renamings. An output that loses all its transitions stays in the alphabet, or its receivers would be free to take it.
func relabel(s *ioa.System, renamings []Renaming) *ioa.System {
	result := &ioa.System{Name: s.Name}
	for i, old := range s.Components {
		c := &ioa.Automaton{Name: old.Name, States: old.States, Initial: old.Initial, Actions: slices.Clone(old.Actions)}
		for _, out := range old.Out {
			c.Out = append(c.Out, slices.Clone(out))
		}
		for _, r := range renamings {
			action, has := old.Find(r.Action)
			if !has {
				continue
			}
			renamed := int32(len(c.Actions))
			c.Actions = append(c.Actions, ioa.Action{Name: r.Name, Kind: old.Actions[action].Kind})
			if r.component == i {
				c.Out[r.state][slices.Index(old.Out[r.state], r.edge)].Action = renamed
				continue
			}
			for state := range c.Out {
				c.Out[state] = append(c.Out[state], ioa.Edge{Action: renamed, To: old.Next(int32(state), action)})
			}
		}
		c.Sort()
		result.Components = append(result.Components, c)
	}
	return result
}
