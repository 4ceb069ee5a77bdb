package ioa

// CCS agents and .aut files as automata. Each label is an output, and tau is an internal action.

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/lts"
)

// A collector makes an automaton from labelled transitions, one source after another.
type collector struct {
	Automaton
	labels map[string]int32
	// latest holds, for each action, the last transition on it.
	latest []struct{ from, to int }
}

func (c *collector) add(from int, label string, to int, stateName func(int) string) error {
	action, known := c.labels[label]
	switch {
	case !known:
		action, c.labels[label] = int32(len(c.Actions)), int32(len(c.Actions))
		c.Actions = append(c.Actions, Action{label, map[bool]Kind{true: Internal, false: Output}[label == "tau"]})
		c.latest = append(c.latest, struct{ from, to int }{})
	case c.latest[action].from == from && c.latest[action].to == to:
		return nil
	case c.latest[action].from == from:
		return fmt.Errorf("%s is not deterministic: in state %s, %s leads both to %s and to %s", diag.Printable(c.Name),
			show(stateName(from)), show(label), show(stateName(c.latest[action].to)), show(stateName(to)))
	}
	c.latest[action].from, c.latest[action].to = from, to
	c.Out[from] = append(c.Out[from], Edge{action, int32(to)})
	return nil
}

// FromAgent gives the states that an agent reaches, named by their terms. There may be at most maxStates, unless that is 0.
func FromAgent(ctx context.Context, agent *ccs.Agent, maxStates int) (*Automaton, error) {
	w, err := agent.Walker(ctx)
	if err != nil {
		return nil, err
	}
	c := &collector{Automaton: Automaton{Name: agent.String()}, labels: map[string]int32{}}
	text := func(state int) string { return w.Text(lts.State(state)) }
	taken := map[string]bool{}
	for state := 0; state < w.States(); state++ {
		moves, err := w.Moves(ctx, lts.State(state))
		if err == nil {
			err = limit.Check(ctx)
		}
		if err != nil {
			return nil, err
		}
		name := text(state)
		for taken[name] {
			name += "#" + strconv.Itoa(state)
		}
		taken[name], c.States, c.Out = true, append(c.States, name), append(c.Out, nil)
		for _, m := range moves {
			if m.Fault != nil {
				return nil, m.Fault
			} else if err := c.add(state, m.Label, int(m.To), text); err != nil {
				return nil, err
			}
		}
		if maxStates > 0 && w.States() > maxStates {
			return nil, limit.ErrStates
		}
	}
	c.Sort()
	return &c.Automaton, nil
}

var autHeader = regexp.MustCompile(`(?i)des\s*\(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\)`)

// maxAutStates bounds what a header may claim, since a state without transitions takes no room in the file.
const maxAutStates = 1_000_000

// FromAut gives the states of an .aut file under their own numbers: all, or those that the initial one reaches.
func FromAut(ctx context.Context, source *diag.Source, opts lts.AutOptions, reachable bool) (*Automaton, error) {
	text := source.Text
	if _, err := lts.ReadAut(ctx, strings.NewReader(text), opts); err != nil {
		return nil, err
	}
	at := autHeader.FindStringSubmatchIndex(text)
	if at == nil {
		return nil, diag.Errorf(diag.Pos{Source: source}, "wanted a header such as des (0, 2, 2)")
	}
	field := func(i int) int {
		n, _ := strconv.Atoi(text[at[2*i]:at[2*i+1]]) // the reader has checked it
		return n
	}
	initial, transitions, states := field(1), field(2), field(3)
	if states > maxAutStates {
		return nil, diag.Errorf(diag.Pos{Source: source, Offset: at[6]}, "there are more than the limit of %d states", maxAutStates)
	}
	// The reader keeps what is reachable and closes gaps in the numbers, so read again with a root that leads to every state.
	var rooted strings.Builder
	fmt.Fprintf(&rooted, "des (%d, %d, %d)%s\n", states, transitions+states, states+1, text[at[1]:])
	for state := range states {
		fmt.Fprintf(&rooted, "(%d, tau, %d)\n", states, state)
	}
	l, err := lts.ReadAut(ctx, strings.NewReader(rooted.String()), opts)
	if err != nil {
		return nil, err
	}
	c := &collector{Automaton: Automaton{Name: source.Name, Initial: int32(initial), Out: make([][]Edge, states)}, labels: map[string]int32{}}
	queue, wanted := []int{initial}, make([]bool, states)
	for state := range states {
		c.States = append(c.States, strconv.Itoa(state))
		if wanted[state] = !reachable || state == initial; !reachable && state != initial {
			queue = append(queue, state)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, e := range l.Out(lts.State(queue[i])) {
			if err := c.add(queue[i], l.Labels()[e.Label], int(e.To), strconv.Itoa); err != nil {
				return nil, err
			}
			if !wanted[e.To] {
				wanted[e.To], queue = true, append(queue, int(e.To))
			}
		}
	}
	c.Sort()
	return Alone(&c.Automaton).Product(ctx, reachable, 0)
}

// DeclareInput makes an action an input, if every state has it.
func (a *Automaton) DeclareInput(label string) error {
	key := lts.LabelKey(label)
	action := int32(slices.IndexFunc(a.Actions, func(action Action) bool { return lts.LabelKey(action.Name) == key }))
	if action < 0 {
		var names []string
		for _, action := range a.Actions {
			names = append(names, action.Name)
		}
		return fmt.Errorf("no transition has this label%s", diag.Printable(diag.Suggest(label, slices.Values(names))))
	}
	for state, name := range a.States {
		if a.Next(int32(state), action) < 0 {
			return fmt.Errorf("an input must be enabled in every state, and this is not in state %s", show(name))
		}
	}
	a.Actions[action].Kind = Input
	return nil
}
