package ccs

// Terms as a front end sees them. This is the only file that hands terms to one.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/front"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

// A voice words terms as the front end of their model does.
type voice struct{ front front.Model }

// A speaker is a voice for the terms of one store.
type speaker struct {
	voice
	store *term.Store
}

func (v speaker) shown(t term.Term) shownTerm            { return shownTerm{v.store, t} }
func (v speaker) component(t term.Term) front.Component  { return v.front.Component(v.shown(t)) }
func (v speaker) describe(t term.Term) front.Description { return v.front.State(v.shown(t)) }
func (v speaker) state(t term.Term) string               { return v.describe(t).Text }
func (v speaker) groups(t term.Term) [][]int             { return v.front.Groups(v.shown(t)) }

// cast fills in who takes a step from a state, and what the front end makes of it.
// Lane gives the number that the step is to have for each process of the state.
func (v speaker) cast(s *Step, from term.Term, parties []term.Party, lane func(int) int, known positions) {
	shown := make([]front.Party, len(parties))
	for i := range parties {
		shown[i] = shownParty{v.store, &parties[i]}
	}
	silent := s.Label == "tau"
	deed := v.front.Step(v.shown(from), shown, silent)
	for _, p := range parties {
		var party *Party
		switch {
		case deed == nil:
			party = &Party{Component: lane(p.Component), Action: v.store.Label(p.Action), Position: known.text(p.Pos)}
		case len(parties) == 1:
			party = &Party{Component: lane(deed.Doer), Action: deed.Text, Position: known.text(deed.Pos)}
		default:
			party = &Party{Component: lane(p.Component), Action: deed.Text, Position: known.text(deed.Pos)}
		}
		if p.Action.Direction == program.Input {
			s.Receiver = party
		} else {
			s.Sender = party
		}
	}
	if deed == nil {
		return
	}
	doer := v.component(v.store.Components(from)[deed.Doer])
	s.Deed = &Deed{doer.Name, known.text(deed.Pos), deed.Kind, deed.Variable, deed.Value, deed.Text}
	if silent {
		s.Hidden = deed.Text
	}
}

// A shownTerm is a [front.State] or, if it is one component, a [front.Process].
type shownTerm struct {
	store *term.Store
	term  term.Term
}

func (t shownTerm) String() string    { return t.store.Text(t.term) }
func (t shownTerm) Agent() string     { return t.store.Agent(t.term) }
func (t shownTerm) Args() []lts.Value { return t.store.Args(t.term) }

func (t shownTerm) Processes() (processes []front.Process) {
	for _, component := range t.store.Components(t.term) {
		processes = append(processes, shownTerm{t.store, component})
	}
	return processes
}

type shownParty struct {
	store *term.Store
	party *term.Party
}

func (p shownParty) Process() int          { return p.party.Component }
func (p shownParty) Prefix() front.Process { return shownTerm{p.store, p.party.Owner} }
func (p shownParty) Pos() diag.Pos         { return p.party.Pos }
func (p shownParty) Action() lts.Action    { return p.party.Action.Structure(p.store.Heap()) }
