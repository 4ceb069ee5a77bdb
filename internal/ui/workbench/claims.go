package workbench

import (
	"context"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/evidence"
	"ccscheck/verify"
)

func (s *Server) claimRoutes() routes {
	return routes{"verify": job(s, s.verify)}
}

// longestText bounds a state or a formula on the page.
const longestText = 4000

type verifyRequest struct {
	document
	// Claim, if set, picks one claim, and asks for its evidence even if it passes.
	Claim  *int          `json:"claim"`
	Method verify.Method `json:"method"`
}

type outcome struct {
	Claim   int     `json:"claim"`
	Verdict string  `json:"verdict"`
	Passed  bool    `json:"passed"`
	States  int     `json:"states"`
	Seconds float64 `json:"seconds"`
	// Stop is the bound that left the claim undecided, and Fault an error in the model.
	Stop     string   `json:"stop,omitempty"`
	Fault    string   `json:"fault,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Method says how the claim was decided, and Advice what to try if it was not.
	Method string   `json:"method,omitempty"`
	Advice []string `json:"advice,omitempty"`
	// Difference is a formula that holds of the left side and not of the right.
	Difference string `json:"difference,omitempty"`
	Trace      *trace `json:"trace,omitempty"`
	// Notes is what the evidence says, if it has no trace.
	Notes []string `json:"notes,omitempty"`
}

// A trace is the run of some evidence.
type trace struct {
	Lanes []string `json:"lanes"`
	Steps []step   `json:"steps"`
	// Loop counts the last steps, which can repeat for ever.
	Loop int `json:"loop"`
	// Branches says that no single path settles the formula from the end on.
	Branches bool     `json:"branches"`
	Notes    []string `json:"notes,omitempty"`
	// Right says that it is a run of the right side of a comparison.
	Right bool `json:"right,omitempty"`
}

// A step is an [evidence.Step], with what its methods give.
type step struct {
	Label    string `json:"label"`
	Choice   int    `json:"choice"`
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
}

func partyOf(p *evidence.Party) *party {
	if p == nil {
		return nil
	}
	return &party{p.Lane, p.Action, p.Position}
}

func stepOf(s evidence.Step) step {
	from, to := s.Lanes()
	return step{s.Label, s.Choice, s.Hidden, partyOf(s.Sender), partyOf(s.Receiver), s.Text(), s.Number, s.Internal(), [2]int{from, to}}
}

func (s *Server) verify(ctx context.Context, r verifyRequest, a *answer[outcome]) error {
	model, err := s.load(ctx, r.document)
	if err != nil {
		return err
	}
	claims, index := verify.Claims(model), 0
	if r.Claim != nil {
		if index = *r.Claim; index < 0 || index >= len(claims) {
			return noClaim(index)
		}
		claims = claims[index : index+1]
	}
	if err := r.Method.Validate(); err != nil {
		return err
	}
	opts := verify.Options{Explore: a.exploring(s.opts.Explore), Method: r.Method}
	if r.Claim != nil {
		opts.Explain = verify.ExplainAll
	}
	for result := range verify.Run(ctx, claims, opts) {
		a.send(s.outcomeOf(index, result))
		index++
	}
	return nil
}

func (s *Server) outcomeOf(index int, r verify.Result) outcome {
	o := outcome{Claim: index, Verdict: r.Verdict.String(), Passed: r.Status() == verify.Passed, States: r.Size().States, Seconds: r.Time.Seconds()}
	if r.Stop != nil {
		o.Stop = s.opts.Explain(r.Stop)
	}
	if r.Fault != nil {
		o.Fault = r.Fault.Error()
	}
	o.Warnings, o.Method, o.Advice = r.Caveats, r.Method, r.Advice
	for _, w := range r.Warnings {
		o.Warnings = append(o.Warnings, w.Summary())
	}
	if r.Evidence != nil {
		o.addEvidence(r.Evidence)
	}
	return o
}

func (o *outcome) addEvidence(e *evidence.Evidence) {
	notes := append(e.ReasonLines(), e.FairnessLines()...)
	if e.Difference != nil {
		o.Difference = diag.Shorten(e.Difference.Formula, longestText)
		if e.Difference.Trace != nil {
			notes = append(notes, e.Difference.Summary())
		}
	}
	if e.Run == nil || e.Run.End == nil {
		o.Notes = notes
		return
	}
	o.Trace = &trace{
		Lanes: append([]string{}, e.Run.Components...), Steps: []step{}, Loop: e.Run.Loop, Branches: len(e.Strategy) > 0 || e.Truncated,
		Notes: notes, Right: e.Difference != nil && e.Difference.Reversed,
	}
	for _, s := range e.Run.Steps {
		o.Trace.Steps = append(o.Trace.Steps, stepOf(s))
	}
}
