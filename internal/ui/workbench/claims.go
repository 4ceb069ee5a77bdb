package workbench

import (
	"context"
	"slices"

	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/lts"
)

// longestText bounds a state or a formula on the page.
const longestText = 4000

type verifyRequest struct {
	document
	// Claim, if set, picks one claim, and asks for its evidence even if it passes.
	Claim *int `json:"claim"`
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
	// Difference is a formula that holds of the left side and not of the right.
	Difference string `json:"difference,omitempty"`
	Trace      *trace `json:"trace,omitempty"`
}

type trace struct {
	Lanes []string `json:"lanes"`
	Steps []step   `json:"steps"`
	// Loop counts the last steps, which can repeat for ever.
	Loop int `json:"loop"`
	// Branches says that no single path settles the formula from the end on.
	Branches bool     `json:"branches"`
	Notes    []string `json:"notes,omitempty"`
}

type step struct {
	Label    string `json:"label"`
	Choice   int    `json:"choice"`
	Hidden   string `json:"hidden,omitempty"`
	Sender   *party `json:"sender,omitempty"`
	Receiver *party `json:"receiver,omitempty"`
}

type party struct {
	Component int    `json:"component"`
	Action    string `json:"action"`
	Position  string `json:"position"`
}

// stepOf gives a step among some components. A signal that the memory gives for a thread is that thread's.
func stepOf(s ccs.Step, components []string) step {
	told := step{s.Label, s.Choice, s.Hidden, (*party)(s.Sender), (*party)(s.Receiver)}
	if s.Deed != nil && s.Sender == nil && s.Receiver != nil {
		if thread := slices.Index(components, s.Deed.Thread); thread >= 0 {
			told.Receiver = &party{thread, s.Receiver.Action, s.Receiver.Position}
		}
	}
	return told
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
	opts := verify.Options{Explore: a.exploring(s.opts.Explore), ExplainFailed: true, ExplainPassed: r.Claim != nil}
	for claim, o := range verify.Run(ctx, claims, opts) {
		a.send(s.outcomeOf(index, claim, o))
		index++
	}
	return nil
}

func (s *Server) outcomeOf(index int, claim verify.Claim, o verify.Outcome) outcome {
	result := outcome{Claim: index, Verdict: o.Verdict.String(), Passed: o.Passed(claim), States: o.Size().States, Seconds: o.Time.Seconds()}
	if o.Stop != nil {
		result.Stop = s.opts.Explain(o.Stop)
	}
	if o.Fault != nil {
		result.Fault = o.Fault.Error()
	}
	result.Warnings = o.Caveats
	for _, w := range o.Warnings {
		result.Warnings = append(result.Warnings, w.Summary())
	}
	if o.Difference != nil {
		result.Difference = diag.Shorten(o.Difference.Formula, longestText)
	}
	if o.Path != nil && o.Path.LoopStory != nil {
		result.Trace = traceOf(o.Path, o.Verdict)
	}
	return result
}

func traceOf(p *verify.Path, verdict lts.Verdict) *trace {
	t := &trace{Lanes: append([]string{}, p.LoopStory.Components...), Steps: []step{}, Loop: len(p.Loop), Branches: len(p.Strategy) > 0}
	for _, s := range p.LoopStory.Steps {
		t.Steps = append(t.Steps, stepOf(s, t.Lanes))
	}
	for _, note := range p.Notes {
		text := verdict.String() + ": " + diag.Shorten(note.Text, longestText)
		for _, v := range note.Values {
			text += ", " + v.Name + " = " + diag.Shorten(v.Value, longestText)
		}
		t.Notes = append(t.Notes, text)
	}
	return t
}
