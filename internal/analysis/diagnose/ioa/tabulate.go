package ioa

// From a body as written to its transitions: names are numbered, "any" is written out,
// and determinism and the enabling of inputs are checked.

import (
	"cmp"
	"slices"

	"ccscheck/internal/base/diag"
)

// An index numbers names in the order of their first mention.
type index struct {
	names   []string
	places  []diag.Pos
	numbers map[string]int32
}

func (x *index) add(n name) int32 {
	if x.numbers == nil {
		x.numbers = map[string]int32{}
	}
	if _, known := x.numbers[n.text]; !known {
		x.numbers[n.text] = int32(len(x.names))
		x.names, x.places = append(x.names, n.text), append(x.places, n.pos)
	}
	return x.numbers[n.text]
}

func (x *index) declare(n name) error {
	if earlier, known := x.numbers[n.text]; known {
		return diag.Errorf(n.pos, "%s is declared twice", n).Also(x.places[earlier], "the first is here")
	}
	x.add(n)
	return nil
}

// use adds a name, unless the names are declared and it is not among them.
func (x *index) use(n name, closed bool, what string) error {
	if _, known := x.numbers[n.text]; n.given() && closed && !known {
		return diag.Errorf(n.pos, "%s is not among the declared %s%s", n, what, diag.Suggest(n.text, slices.Values(x.names)))
	} else if n.given() {
		x.add(n)
	}
	return nil
}

type cell struct{ state, action int32 }

// anyState is the state of a cell that "any" fills.
const anyState = -1

type table struct {
	*body
	states, actions index
	kinds           []Kind
	cells           map[cell]*rule
	// rows holds the actions of each state.
	rows [][]int32
}

func (p *parser) tabulate(b *body) (*table, error) {
	t := &table{body: b, cells: map[cell]*rule{}}
	if err := t.number(); err != nil {
		return nil, err
	}
	t.rows = make([][]int32, len(t.states.names))
	var defaults []int32
	for i := range b.rules {
		r, added := &b.rules[i], 1
		c := cell{anyState, t.actions.add(r.action)}
		if r.from.given() {
			c.state = t.states.add(r.from)
		}
		if earlier := t.cells[c]; earlier != nil {
			if t.target(earlier, c.state) == t.target(r, c.state) && earlier.output.text == r.output.text {
				continue
			}
			source := "any"
			if r.from.given() {
				source = r.from.String()
			}
			return nil, diag.Errorf(r.pos, "%s is not deterministic: %s has two transitions on %s", b.name, source, r.action).Also(earlier.pos, "the other is here")
		}
		if t.cells[c] = r; c.state == anyState {
			defaults, added = append(defaults, c.action), len(t.rows)
		} else {
			t.rows[c.state] = append(t.rows[c.state], c.action)
		}
		if p.transitions += added; p.transitions > maxTransitions {
			return nil, diag.Errorf(r.pos, "the file has more than the limit of %d transitions", maxTransitions)
		}
	}
	for state := range t.rows {
		t.rows[state] = append(t.rows[state], defaults...)
		slices.Sort(t.rows[state])
		t.rows[state] = slices.Compact(t.rows[state])
		if err := p.poll.Spend(len(t.rows[state])); err != nil {
			return nil, err
		}
	}
	return t, t.checkInputs()
}

func (t *table) number() error {
	for _, state := range t.body.states {
		if err := t.states.declare(state); err != nil {
			return err
		}
	}
	for _, action := range t.body.actions {
		if err := t.actions.declare(action.name); err != nil {
			return err
		}
		t.kinds = append(t.kinds, action.kind)
	}
	closed, closedInputs := len(t.states.names) > 0, t.mealy && len(t.kinds) > 0
	for _, r := range t.rules {
		if err := cmp.Or(t.states.use(r.from, closed, "states"), t.actions.use(r.action, closedInputs, "inputs"), t.states.use(r.to, closed, "states")); err != nil {
			return err
		}
	}
	for len(t.kinds) < len(t.actions.names) {
		t.kinds = append(t.kinds, map[bool]Kind{true: Input, false: Output}[t.mealy])
	}
	_, known := t.states.numbers[t.initial.text]
	switch {
	case len(t.states.names) == 0:
		return diag.Errorf(t.name.pos, `%s has no states; give it a transition such as A a B, or declare "states A"`, t.name)
	case t.mealy && len(t.kinds) == 0:
		return diag.Errorf(t.name.pos, "%s has no inputs; give it a transition such as A 0/1 B", t.name)
	case t.initial.given() && !known:
		return diag.Errorf(t.initial.pos, "%s is not a state of %s%s", t.initial, t.name, diag.Suggest(t.initial.text, slices.Values(t.states.names)))
	}
	return nil
}

func (t *table) checkInputs() error {
	for action, kind := range t.kinds {
		for state := 0; kind == Input && state < len(t.rows); state++ {
			if t.rule(int32(state), int32(action)) != nil {
				continue
			}
			input, advice := show(t.actions.names[action]), ""
			if !t.mealy {
				advice = "; to ignore it where nothing else is said, add: any " + input + " same"
			}
			return diag.Errorf(t.actions.places[action], "the input %s is not enabled in state %s of %s%s", input, show(t.states.names[state]), t.name, advice).
				Also(t.states.places[state], "the state is first named here")
		}
	}
	return nil
}

func (t *table) rule(state, action int32) *rule {
	return cmp.Or(t.cells[cell{state, action}], t.cells[cell{anyState, action}])
}

func (t *table) target(r *rule, from int32) int32 {
	if !r.to.given() {
		return from
	}
	return t.states.numbers[r.to.text]
}

func (t *table) start() int32 {
	if !t.initial.given() {
		return 0
	}
	return t.states.numbers[t.initial.text]
}

func (t *table) automaton() *Automaton {
	a := &Automaton{Name: t.name.text, States: t.states.names, Initial: t.start(), Out: make([][]Edge, len(t.rows))}
	for i, action := range t.actions.names {
		a.Actions = append(a.Actions, Action{action, t.kinds[i]})
	}
	for state, row := range t.rows {
		for _, action := range row {
			a.Out[state] = append(a.Out[state], Edge{action, t.target(t.rule(int32(state), action), int32(state))})
		}
	}
	a.Sort()
	return a
}

func (t *table) machine() *Machine {
	m := &Machine{Name: t.name.text, States: t.states.names, Initial: t.start(), Inputs: slices.Sorted(slices.Values(t.actions.names))}
	for _, r := range t.rules {
		m.Outputs = append(m.Outputs, r.output.text)
	}
	slices.Sort(m.Outputs)
	m.Outputs = slices.Compact(m.Outputs)
	for state := range int32(len(t.rows)) {
		var steps []Step
		for _, input := range m.Inputs {
			r := t.rule(state, t.actions.numbers[input])
			output, _ := slices.BinarySearch(m.Outputs, r.output.text)
			steps = append(steps, Step{int32(output), t.target(r, state)})
		}
		m.Steps = append(m.Steps, steps)
	}
	return m
}
