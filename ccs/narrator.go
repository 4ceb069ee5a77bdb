package ccs

// A narrator takes a run from its start, so each state and position is shown as this run reached it.

import (
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/front"
	"ccscheck/internal/lang/program"
)

// positions remembers the text of each position, which the steps of a run then share.
type positions map[diag.Pos]string

func (known positions) text(pos diag.Pos) string {
	if known[pos] == "" {
		known[pos] = pos.Place().String()
	}
	return known[pos]
}

// choices numbers the canonical targets of one state, for each label, in the order of its moves.
type choices map[string]map[term.Term]transition

// A transition has its choice, and the way of the latest move that takes it.
type transition struct{ choice, way int }

// of takes each move once.
func (c choices) of(label string, target term.Term) (choice, way int) {
	if c[label] == nil {
		c[label] = map[term.Term]transition{}
	}
	t, met := c[label][target]
	if met {
		t.way++
	} else {
		t.choice = len(c[label])
	}
	c[label][target] = t
	return t.choice, t.way
}

type narrator struct {
	Story
	speaker
	at        term.Term // the present state
	lanes     []int     // by component of that state
	copies    map[string]int
	bases     []string // by component of the story: its name without the number of a copy
	positions positions
	// left holds, by component of the story, the calls that it has left for a prefix. moments holds what [narrator.rewind] needs.
	left    map[int][]departure
	moments []moment
}

// A departure is a call that a component was at before the step with this index.
type departure struct {
	call term.Term
	step int
}

// A moment is what a narrator knew before some step, and who took that step.
type moment struct {
	at     term.Term
	lanes  []int
	named  int
	movers [2]int
}

func newNarrator(v speaker, initial term.Term, known positions) *narrator {
	n := &narrator{speaker: v, at: initial, copies: map[string]int{}, positions: known, left: map[int][]departure{}}
	n.lanes = n.start(n.store.Components(initial))
	return n
}

func (n *narrator) end() *Story {
	at, lanes := n.at, n.lanes
	described := n.describe(n.store.Plain(at))
	if described.Facts != nil {
		// A component that has ended is there only for its marks, of which a translation knows nothing.
		at, lanes = n.store.Plain(at), nil
		for i, component := range n.store.Components(n.at) {
			if n.store.Plain(component) != 0 {
				lanes = append(lanes, n.lanes[i])
			}
		}
	} else if at != n.store.Plain(at) {
		described = n.describe(at)
	}
	n.End, n.Facts, n.Threads = described.Text, described.FactTexts(), described.Facts != nil
	n.Running, n.Scene = nil, n.scene(at, described)
	components := n.store.Components(at)
	for i, component := range components {
		n.Running = append(n.Running, Running{lanes[i], front.Join(n.component(component).State)})
	}
	for i := range n.Scene.Components {
		c := &n.Scene.Components[i]
		c.Lane, c.Name = lanes[i], n.Components[lanes[i]]
		if left := n.left[c.Lane]; c.Call == nil && len(left) > 0 && n.store.Plain(components[i]) != 0 {
			c.Left = n.call(left[len(left)-1].call)
		}
	}
	return &n.Story
}

// start names new components.
func (n *narrator) start(components []term.Term) (lanes []int) {
	for _, component := range components {
		name := diag.Shorten(n.component(component).Name, 48)
		n.bases = append(n.bases, name)
		n.copies[name]++
		if n.copies[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, n.copies[name])
		}
		lanes, n.Components = append(lanes, len(n.Components)), append(n.Components, name)
	}
	return lanes
}

// tell finds a move that fits a transition to a canonical term, and takes it. Its choice is that among states without marks.
func (n *narrator) tell(label string, to term.Term, fits func(term.Taking) bool) error {
	takings, err := n.store.Takings(n.at)
	if err != nil {
		return err
	}
	choices := choices{}
	for _, taking := range takings {
		if n.store.Label(taking.Action()) != label {
			continue
		}
		target, err := n.store.Target(taking.Move, taking.Message)
		if err != nil {
			return err
		}
		target = n.store.Canonical(target)
		if choice, way := choices.of(label, n.store.Plain(target)); target == to && fits(taking) {
			return n.take(Step{Label: label, Choice: choice, Way: way}, taking)
		}
	}
	return fmt.Errorf("ccs: the step %s is not one of the agent's", label)
}

// take adds a step of the present state to the story.
func (n *narrator) take(step Step, taking term.Taking) error {
	parties, err := n.fill(&step, n.at, taking, func(process int) int { return n.lanes[process] }, n.positions)
	if err != nil {
		return err
	}
	target, err := n.store.Target(taking.Move, taking.Message)
	if err != nil {
		return err
	}
	now := moment{at: n.at, lanes: n.lanes, named: len(n.Components)}
	for i, p := range parties {
		lane := n.lanes[p.Component]
		now.movers[i] = lane
		if n.store.Agent(p.Before) != "" && n.store.Agent(p.After) == "" {
			n.left[lane] = append(n.left[lane], departure{p.Before, len(n.Steps)})
		}
	}
	n.at, n.Steps, n.moments = target, append(n.Steps, step), append(n.moments, now)
	// A component that forks or finishes gives way to its parts. The right one goes first, so the left keeps its place.
	slices.SortFunc(parties, func(a, b term.Party) int { return b.Component - a.Component })
	for _, p := range slices.CompactFunc(parties, func(a, b term.Party) bool { return a.Component == b.Component }) {
		if parts := n.store.Components(p.After); len(parts) != 1 {
			n.lanes = slices.Concat(n.lanes[:p.Component], n.start(parts), n.lanes[p.Component+1:])
		}
	}
	return nil
}

// rewind forgets all but the first steps, and the components that started after them.
func (n *narrator) rewind(steps int) {
	if steps == len(n.moments) {
		return
	}
	for _, undone := range n.moments[steps:] {
		for _, lane := range undone.movers {
			for left := n.left[lane]; len(left) > 0 && left[len(left)-1].step >= steps; left = n.left[lane] {
				n.left[lane] = left[:len(left)-1]
			}
		}
	}
	to := n.moments[steps]
	for _, name := range n.bases[to.named:] {
		n.copies[name]--
	}
	n.bases, n.Components, n.Steps = n.bases[:to.named], n.Components[:to.named], n.Steps[:steps]
	n.at, n.lanes, n.moments = to.at, to.lanes, n.moments[:steps]
}

// fill gives a step its hidden action and its parties.
func (v speaker) fill(step *Step, from term.Term, taking term.Taking, lane func(int) int, known positions) ([]term.Party, error) {
	parties, hidden, err := v.store.Parties(from, taking.Move, taking.Message)
	if err != nil {
		return nil, err
	}
	if hidden.Direction != program.Silent {
		step.Hidden = v.store.Label(hidden)
	}
	v.cast(step, from, parties, lane, known)
	return parties, nil
}
