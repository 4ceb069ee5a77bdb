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

func (v voice) component(t *term.Term) front.Component  { return v.front.Component(shownTerm{t}) }
func (v voice) describe(t *term.Term) front.Description { return v.front.State(shownTerm{t}) }
func (v voice) state(t *term.Term) string               { return v.describe(t).Text }
func (v voice) groups(t *term.Term) [][]int             { return v.front.Groups(shownTerm{t}) }

// cast fills in who takes a step from a state, and what the front end makes of it.
// Lane gives the number that the step is to have for each process of the state.
func (v voice) cast(s *Step, from *term.Term, parties []term.Party, lane func(int) int, known positions) {
	shown := make([]front.Party, len(parties))
	for i := range parties {
		shown[i] = shownParty{&parties[i]}
	}
	silent := s.Label == "tau"
	deed := v.front.Step(shownTerm{from}, shown, silent)
	for _, p := range parties {
		var party *Party
		switch {
		case deed == nil:
			party = &Party{lane(p.Component), p.Action, known.text(p.Pos)}
		case len(parties) == 1:
			party = &Party{lane(deed.Doer), deed.Text, known.text(deed.Pos)}
		default:
			party = &Party{lane(p.Component), deed.Text, known.text(deed.Pos)}
		}
		if p.Direction == program.Input {
			s.Receiver = party
		} else {
			s.Sender = party
		}
	}
	if deed == nil {
		return
	}
	doer := v.component(term.Components(from)[deed.Doer])
	s.Deed = &Deed{doer.Name, known.text(deed.Pos), deed.Kind, deed.Variable, deed.Value, deed.Text}
	if silent {
		s.Hidden = deed.Text
	}
}

// A shownTerm is a [front.State] or, if it is one component, a [front.Process].
type shownTerm struct{ *term.Term }

func (t shownTerm) Processes() (processes []front.Process) {
	for _, component := range term.Components(t.Term) {
		processes = append(processes, shownTerm{component})
	}
	return processes
}

func (t shownTerm) Agent() string {
	agent, _ := t.Call()
	return agent
}

func (t shownTerm) Args() (args []lts.Value) {
	_, values := t.Call()
	for _, v := range values {
		args = append(args, program.Structure(v))
	}
	return args
}

type shownParty struct{ party *term.Party }

func (p shownParty) Process() int          { return p.party.Component }
func (p shownParty) Prefix() front.Process { return shownTerm{p.party.Prefix} }
func (p shownParty) Pos() diag.Pos         { return p.party.Pos }
func (p shownParty) Action() lts.Action    { return p.party.Move.Action(p.party.Received) }
