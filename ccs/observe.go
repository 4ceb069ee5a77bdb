package ccs

// Agents whose states carry what a claim observes of them.

import (
	"context"
	"fmt"
	"slices"

	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/meaning"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/ground"
	"ccscheck/lts"
	"ccscheck/mucalc"
)

// For gives the agent to explore in order to check some formulas. That is a itself, unless they speak of states with `@`.
//
// The states of the result are then also told apart by the calls that they observe. Its LTS has loops on the channel "@",
// which only say what holds in a state. A formula that has `@` does not take them for steps, and no other may be checked there.
func (a *Agent) For(formulas ...*mucalc.Formula) *Agent {
	var observations []*ground.Observation
	for _, f := range formulas {
		if o, observes := f.Observer().(*ground.Observation); observes && !slices.Contains(observations, o) {
			observations = append(observations, o)
		}
	}
	isNew := func(o *ground.Observation) bool { return !slices.Contains(a.observations(), o) }
	if (observations == nil) == (a.observations() == nil) && !slices.ContainsFunc(observations, isNew) {
		return a
	}
	return &Agent{body: a.body, program: a.program, voice: a.voice, observed: &observations}
}

func (a *Agent) observations() []*ground.Observation {
	if a.observed == nil {
		return nil
	}
	return *a.observed
}

// ForRuns gives the agent to explore for a claim about runs. Each of its labels is a [Detail], so several
// may have one text. The observation is nil if the claim does not speak of states.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (a *Agent) ForRuns(o *ground.Observation) *Agent {
	detailed := &Agent{body: a.body, program: a.program, voice: a.voice, detailed: true}
	if o != nil {
		detailed.observed = &[]*ground.Observation{o}
	}
	return detailed
}

// A Detail is what one label stands for, in the space of an agent from [Agent.ForRuns].
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
type Detail = meaning.Detail

// Details gives the detail of each label of the latest LTS.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (s *Space) Details() []Detail { return slices.Clip(s.details) }

// noteDetails keeps what Details and Processes give, since a bound may release the network and leave the LTS.
func (s *Space) noteDetails() {
	if s.details == nil {
		v := speaker{s.agent.voice, s.network.Store(limit.Unbounded())}
		s.processes = newNarrator(v, s.network.Start(), positions{}).Components
		for _, component := range v.store.Components(s.network.Start()) {
			s.passive = append(s.passive, v.component(component).Passive)
		}
	}
	heap := s.network.Heap()
	for label := len(s.details); label < len(s.network.Alphabet().Texts()); label++ {
		d, isStep := s.network.Detail(lts.Label(label))
		detail := Detail{Probe: label - 1, Processes: [2]int{-1, -1}}
		if isStep {
			detail = Detail{Probe: -1, Action: d.Action.Structure(heap), Behind: d.Behind.Structure(heap), Handshake: d.Handshake, Processes: d.Owners}
		}
		if detail.Processes[0] == detail.Processes[1] {
			detail.Processes[1] = -1
		}
		s.details = append(s.details, detail)
	}
}

// Processes names the processes that the agent starts as, as a story does, once the space has given an LTS.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (s *Space) Processes() []string { return s.processes }

// IsPassive reports whether one of [Space.Processes] only serves the others, as a shared variable serves threads.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (s *Space) IsPassive(process int) bool { return s.passive[process] }

// Probes gives how many labels, after tau, only say what holds in a state.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (a *Agent) Probes() (count int) {
	for _, o := range a.observations() {
		count += o.ProbeCount()
	}
	return count
}

// Explain names the parts of a claim, and the values, that give a state a loop with this label.
//
// Deprecated: This is plumbing, which may gain no more features. Use package verify.
func (s *Space) Explain(ctx context.Context, state lts.State, probe lts.Label) ([]mucalc.Note, error) {
	if s.network == nil {
		return nil, errClosed
	}
	if probe == lts.Tau || int(probe) > s.network.Probes() {
		return nil, fmt.Errorf("ccs: the label %d is that of a step", probe)
	}
	return s.network.Explain(ctx, s.keyOf(state), probe)
}

// fits gives a test of whether a taking has a label of s. Its text is known to agree.
func (s *Space) fits(store *term.Store, label lts.Label) func(term.Taking) bool {
	return func(t term.Taking) bool {
		if !store.HasOwners() {
			return true
		}
		wanted, _ := s.network.Detail(label)
		return store.DetailOf(t.Move, t.Message) == wanted
	}
}
