package workbench

// The run of some evidence goes to the page whole. The page sends its steps back, for a graph to follow.

import (
	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/draw/scene"
	"ccscheck/internal/evidence"
)

// A trace is the run of some evidence.
type trace struct {
	Lanes []string `json:"lanes"`
	// Briefs has a short name for each lane.
	Briefs []string `json:"briefs"`
	Steps  []step   `json:"steps"`
	// Loop counts the last steps, which can repeat for ever.
	Loop int `json:"loop"`
	// Stays says that the verdict rests on the run's staying for ever in its last state, which has no step.
	Stays bool `json:"stays,omitempty"`
	// Branches says that no single path settles the formula from the end on.
	Branches bool     `json:"branches"`
	Notes    []string `json:"notes,omitempty"`
	// Compares says that it is a run of one side of a comparison, and Right that this is the right one.
	Compares bool `json:"compares,omitempty"`
	Right    bool `json:"right,omitempty"`
	// End is the state before the loop, or else the last. A graph can reach it in other words, since
	// its states lack the arguments that only a claim reads.
	End toldState `json:"end"`
}

type toldState struct {
	Text  string     `json:"text"`
	Scene scene.View `json:"scene"`
}

// A step is an [evidence.Step], with what its methods give.
type step struct {
	Label    string `json:"label"`
	Choice   int    `json:"choice"`
	Way      int    `json:"way,omitempty"`
	Hidden   string `json:"hidden,omitempty"`
	Sender   *party `json:"sender,omitempty"`
	Receiver *party `json:"receiver,omitempty"`
	Text     string `json:"text"`
	Number   int    `json:"number,omitempty"`
	Internal bool   `json:"internal,omitempty"`
	Lanes    [2]int `json:"lanes"`
}

type party struct {
	Component int    `json:"component"`
	Action    string `json:"action"`
	Position  string `json:"position"`
	// Name is the component's. It is only in a step that is sent back.
	Name string `json:"name,omitempty"`
}

func traceOf(e *evidence.Evidence, notes []string) *trace {
	t := &trace{
		Lanes: append([]string{}, e.Run.Components...), Steps: []step{}, Loop: e.Run.Loop, Stays: e.Run.Stays,
		Branches: len(e.Strategy) > 0 || e.Truncated, Notes: notes,
		Compares: e.Difference != nil, Right: e.Difference != nil && e.Difference.Reversed,
		End: toldState{diag.Shorten(e.Run.End.Text, longestText), evidence.ViewOf(e.Run.End)},
	}
	var all scene.State
	for _, name := range t.Lanes {
		all.Components = append(all.Components, scene.Component{Name: name})
	}
	t.Briefs = all.Names()
	for _, s := range e.Run.Steps {
		t.Steps = append(t.Steps, stepOf(s))
	}
	return t
}

func partyOf(p *evidence.Party) *party {
	if p == nil {
		return nil
	}
	return &party{Component: p.Lane, Action: p.Action, Position: p.Position}
}

func stepOf(s evidence.Step) step {
	from, to := s.Lanes()
	return step{s.Label, s.Choice, s.Way, s.Hidden, partyOf(s.Sender), partyOf(s.Receiver), s.Text(), s.Number, s.Internal(), [2]int{from, to}}
}

// toFollow gives what [ccs.Walker.Follow] needs. The parties tell apart moves that are one transition.
func (s step) toFollow() ccs.Step {
	return ccs.Step{Label: s.Label, Choice: s.Choice, Way: s.Way, Hidden: s.Hidden, Sender: s.Sender.toFollow(), Receiver: s.Receiver.toFollow()}
}

func (p *party) toFollow() *ccs.Party {
	if p == nil {
		return nil
	}
	return &ccs.Party{Name: p.Name, Action: p.Action, Position: p.Position}
}

// fitsRequest reports whether the page could send the steps of a run back.
func fitsRequest(run *evidence.Run) bool {
	const aroundStep, aroundParty = 40, 40 // bytes of JSON
	size := 0
	for _, s := range run.Steps {
		size += aroundStep + len(s.Label) + len(s.Hidden)
		for _, p := range []*evidence.Party{s.Sender, s.Receiver} {
			if p != nil {
				size += aroundParty + len(p.Component) + len(p.Position)
			}
		}
	}
	return size <= maxUpload
}
