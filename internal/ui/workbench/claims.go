package workbench

import (
	"context"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/evidence"
	"ccscheck/verify"
)

func (s *Server) claimRoutes() routes {
	return routes{"verify": job(s, s.verify), "ending": job(s, s.ending)}
}

// longestText bounds a state or a formula on the page.
const longestText = 4000

type verifyRequest struct {
	document
	// Claim, if set, picks one claim, and asks for its evidence even if it passes as true.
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
	// Translated says that Difference is about the translation of a file, and would mean nothing to its author.
	Translated bool   `json:"translated,omitempty"`
	Trace      *trace `json:"trace,omitempty"`
	// Notes is what the evidence says, if it has no trace.
	Notes []string `json:"notes,omitempty"`
	// Reasons has the first lines of Notes, or of the trace's notes, apart from their positions.
	Reasons []reason `json:"reasons,omitempty"`
}

// A reason is a part of the claim that the verdict rests on.
type reason struct {
	Text     string `json:"text"`
	Position string `json:"position"`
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
	opts := verify.Options{Explore: a.exploring(s.opts.Explore), Method: r.Method, Explain: verify.ExplainFalse}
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
	notes := e.ReasonLines()
	for i, r := range e.Reasons {
		o.Reasons = append(o.Reasons, reason{strings.TrimSuffix(notes[i], "  ("+r.Position+")"), r.Position})
	}
	notes = append(notes, e.FairnessLines()...)
	if d := e.Difference; d != nil {
		o.Difference, o.Translated = diag.Shorten(d.Formula, longestText), d.Phrases != nil
		if d.Trace != nil {
			notes = append(notes, d.Summary())
		}
	}
	switch {
	case e.Run == nil || e.Run.End == nil:
		o.Notes = notes
	case !fitsRequest(e.Run):
		length := words.Count(evidence.Length(e.Run.Steps), "step")
		o.Notes = append(notes, "The trace, of "+length+", is too large for the workbench; ccscheck verify --json has it all.")
	default:
		o.Trace = traceOf(e, notes)
	}
}
