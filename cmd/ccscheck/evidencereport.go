package main

// Evidence as JSON. These field names are a contract: add, but never change.

import (
	"ccscheck/ccs"
	"ccscheck/internal/analysis/verify"
	"ccscheck/lts"
)

type evidenceReport struct {
	Trace []string `json:"trace,omitzero"`
	Loop  []string `json:"loop,omitzero"`

	// For a formula:
	Steps      []stepReport      `json:"steps,omitempty"`
	State      string            `json:"state,omitempty"`
	Components []componentReport `json:"components,omitempty"`
	Conjuncts  []conjunctReport  `json:"conjuncts,omitempty"`
	Strategy   []strategyReport  `json:"strategy,omitempty"`
	Truncated  bool              `json:"truncated,omitempty"`

	// For a relation:
	Formula  string   `json:"formula,omitempty"`
	Reversed bool     `json:"reversed,omitempty"`
	Refusal  []string `json:"refusal,omitzero"`
	Diverges bool     `json:"diverges,omitempty"`
}

type stepReport struct {
	Label    string       `json:"label"`
	Choice   int          `json:"choice,omitempty"`
	Hidden   string       `json:"hidden,omitempty"`
	Sender   *partyReport `json:"sender,omitempty"`
	Receiver *partyReport `json:"receiver,omitempty"`
	Deed     *deedReport  `json:"deed,omitempty"`
}

type deedReport struct {
	Thread   string `json:"thread"`
	Position string `json:"position"`
	Kind     string `json:"kind"`
	Variable string `json:"variable,omitempty"`
	Value    string `json:"value,omitempty"`
	Text     string `json:"text"`
}

type partyReport struct {
	Component string `json:"component"`
	Action    string `json:"action"`
	Position  string `json:"position"`
}

type componentReport struct {
	Component string `json:"component"`
	State     string `json:"state"`
}

type conjunctReport struct {
	Text     string            `json:"text"`
	Position string            `json:"position"`
	Values   map[string]string `json:"values,omitempty"`
}

type strategyReport struct {
	From   lts.State `json:"from"`
	Label  string    `json:"label"`
	To     lts.State `json:"to"`
	Chosen bool      `json:"chosen"`
}

func newEvidenceReport(o verify.Outcome) *evidenceReport {
	if d := o.Difference; d != nil {
		return &evidenceReport{Formula: d.Formula, Reversed: d.Reversed, Trace: d.Trace, Refusal: d.Refusal, Diverges: d.Diverges}
	}
	if d := o.Decision; d != nil {
		return &evidenceReport{Trace: []string{}, Conjuncts: []conjunctReport{{Text: d.Reason, Position: d.Position}}}
	}
	p := o.Path
	if p == nil {
		return nil
	}
	report := &evidenceReport{Trace: []string{}, Truncated: p.Truncated}
	for _, e := range p.Trace {
		report.Trace = append(report.Trace, p.Labels[e.Label])
	}
	for _, e := range p.Loop {
		report.Loop = append(report.Loop, p.Labels[e.Label])
	}
	for _, step := range p.Strategy {
		report.Strategy = append(report.Strategy, strategyReport{step.From, p.Labels[step.Label], step.To, step.Chosen})
	}
	for _, note := range p.Notes {
		values := map[string]string{}
		for _, v := range note.Values {
			values[v.Name] = v.Value
		}
		report.Conjuncts = append(report.Conjuncts, conjunctReport{note.Text, note.Position, values})
	}
	if p.LoopStory != nil {
		report.addStory(p.Story, p.LoopStory)
	}
	return report
}

func (r *evidenceReport) addStory(trace, withLoop *ccs.Story) {
	party := func(p *ccs.Party) *partyReport {
		if p == nil {
			return nil
		}
		return &partyReport{withLoop.Components[p.Component], p.Action, p.Position}
	}
	for _, step := range withLoop.Steps {
		r.Steps = append(r.Steps, stepReport{step.Label, step.Choice, step.Hidden, party(step.Sender), party(step.Receiver), (*deedReport)(step.Deed)})
	}
	r.State = trace.End
	for _, running := range trace.Running {
		r.Components = append(r.Components, componentReport{trace.Components[running.Component], running.State})
	}
}
