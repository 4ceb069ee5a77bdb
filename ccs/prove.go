package ccs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/compose"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/front"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/solve/counting"
	"ccscheck/lts"
)

// ProveOptions adjusts [Agent.Prove].
type ProveOptions struct {
	// AllowTermination says that a state in which every component has become 0 is no deadlock.
	AllowTermination bool
	// Component and Action, if set, ask only about the deadlocks in which that component offers that action.
	// The component is named as in a [Story]. The action is written as in its text, and may leave out values and last indices.
	Component, Action string
	// MaxStates bounds each component, and MaxCases the search. 0 is no bound.
	MaxStates, MaxCases int
}

// ErrMaxCases means that a proof needs more cases than [ProveOptions] allows.
var ErrMaxCases = counting.ErrMaxCases

// A Proof is the answer of [Agent.Prove].
type Proof struct {
	// Verdict is true if there is no deadlock, and false if Story tells a run to one.
	// If a bound comes while that is told, the story has only the labels of its steps, and no Scene.
	Verdict lts.Verdict
	Story   *Story
	// States is that of all the components together, and Cases counts the branches that were tried.
	Components, States, Variables, Constraints, Cases int

	constraints *counting.Constraints
	speaker     speaker
	terms       []term.Term // by state
}

// WriteLP writes the constraints in the LP format of CPLEX, with those that the search added for all its cases.
func (p *Proof) WriteLP(w io.Writer) error {
	own := speaker{p.speaker.voice, p.speaker.store.Fork()}
	return p.constraints.WriteLP(w, func(state int) string { return front.Join(own.component(p.terms[state]).State) })
}

// Prove decides whether an agent can deadlock by counting the events of its components, and never builds
// its state space. The verdict may be undecided. If some component is not finite, the error is an [UnfitError].
// If a bound stops the search, there is an undecided proof beside the error.
func (a *Agent) Prove(ctx context.Context, opts ProveOptions) (*Proof, error) {
	store, initial, err := a.unfold(ctx)
	if err != nil {
		return nil, err
	}
	network, terms, err := compose.Automata(store, initial, opts.MaxStates)
	if reason, ok := errors.AsType[compose.Unfit](err); ok {
		return nil, &UnfitError{string(reason)}
	} else if err != nil {
		return nil, err
	}
	n := newNarrator(speaker{a.voice, store}, initial, positions{})
	for i := range network.Components {
		network.Components[i].Name = n.Components[i]
	}
	question := counting.Question{ExcuseEnd: opts.AllowTermination}
	if opts.Component != "" || opts.Action != "" {
		if question.Within, err = offering(store, network, terms, opts); err != nil {
			return nil, err
		}
	}
	c := counting.Constrain(network, question)
	result, err := c.Solve(ctx, opts.MaxCases)
	p := &Proof{
		Components: len(network.Components), States: len(terms), Variables: c.Variables(), Constraints: c.Rows(), Cases: result.Cases,
		constraints: c, speaker: n.speaker, terms: terms,
	}
	if result.Verdict == lts.False {
		p.Story, err = replay(n, initial, network, terms, result.Run)
		if limit.Reached(err) { // a bound may take the telling, but not the verdict
			p.Story, err = labelsOf(network, result.Run), nil
		}
	}
	if err == nil {
		p.Verdict = result.Verdict
	}
	return p, err
}

func labelsOf(network *counting.Network, run []counting.Move) *Story {
	story := &Story{Components: []string{"system"}}
	for _, move := range run {
		story.Steps = append(story.Steps, Step{Label: network.Label(move)})
	}
	return story
}

// replay takes a run by the rules of CCS, which know nothing of the constraints, and sees that it ends in a deadlock.
func replay(n *narrator, initial term.Term, network *counting.Network, terms []term.Term, run []counting.Move) (*Story, error) {
	locals := n.store.Components(initial)
	for _, move := range run {
		for _, i := range move {
			t := network.Transitions[i]
			locals[network.States[t.To].Component] = terms[t.To]
		}
		at := -1
		next := n.store.MapComponents(initial, func(term.Term) term.Term { at++; return locals[at] })
		if err := n.tell(network.Label(move), n.store.Canonical(next), func(term.Taking) bool { return true }); err != nil {
			return nil, err
		}
	}
	takings, err := n.store.Takings(n.at)
	if len(takings) > 0 {
		err = errors.New("the run that was found does not end in a deadlock, which is a bug in ccscheck")
	}
	return n.end(), err
}

// offering gives the states in which the component of the options offers their action.
func offering(store *term.Store, network *counting.Network, terms []term.Term, opts ProveOptions) ([]int, error) {
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	var names []string
	for _, c := range network.Components {
		names = append(names, c.Name)
	}
	component := slices.IndexFunc(names, func(name string) bool { return bare(name) == bare(opts.Component) })
	if component < 0 {
		return nil, fmt.Errorf("there is no component %s; there are %s", opts.Component, diag.Shorten(strings.Join(names, ", "), 400))
	}
	var states []int
	var offered []string
	wanted := lts.ParseAction(strings.TrimSpace(opts.Action))
	for s, t := range terms {
		if network.States[s].Component != component {
			continue
		}
		moves, err := store.Moves(t)
		if err != nil {
			return nil, err
		}
		found := false
		for _, m := range moves {
			if m.Direction != program.Silent {
				offered = append(offered, store.Offered(m.Action).String())
				found = found || covers(wanted, store.Offered(m.Action))
			}
		}
		if found {
			states = append(states, s)
		}
	}
	if slices.Sort(offered); states == nil {
		return nil, fmt.Errorf("%s never offers %s; its actions are %s", names[component], opts.Action, diag.Shorten(strings.Join(slices.Compact(offered), ", "), 400))
	}
	return states, nil
}

// covers reports whether an action is the wanted one, which may lack its values and its last indices.
func covers(wanted, action lts.Action) bool {
	if wanted.Direction != action.Direction || wanted.Channel != action.Channel || len(wanted.Indices) > len(action.Indices) {
		return false
	}
	if wanted.Values == nil {
		return slices.EqualFunc(wanted.Indices, action.Indices[:len(wanted.Indices)], lts.Value.Matches)
	}
	return slices.EqualFunc(wanted.Indices, action.Indices, lts.Value.Matches) && slices.EqualFunc(wanted.Values, action.Values, lts.Value.Matches)
}
