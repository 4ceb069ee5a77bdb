package main

// The JSON of linda run, check and replay. These field names are a contract: add, but never change.

import (
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/linda"
)

type historyReport struct {
	Mismatches []mismatchReport `json:"mismatches"`
	Limit      string           `json:"limit,omitempty"`
}

type eventReport struct {
	Line    int    `json:"line"`
	Process string `json:"process"`
	Action  string `json:"action"`
}

type mismatchReport struct {
	eventReport
	View     string   `json:"view"`
	Expected []string `json:"expected"`
	// Places has the position of each of Expected.
	Places  []string `json:"places"`
	Stopped bool     `json:"stopped,omitempty"`
}

type runReport struct {
	historyReport
	Crashes   []crashReport    `json:"crashes"`
	Waiting   []eventReport    `json:"waiting"`
	Departure *departureReport `json:"departure,omitempty"`
	Instances int              `json:"instances"`
	Events    int              `json:"events"`
	Tuples    int              `json:"tuples"`
	Complete  bool             `json:"complete"`
	Error     string           `json:"error,omitempty"`
}

type crashReport struct {
	Process string `json:"process"`
	Error   string `json:"error"`
}

// A departureReport has the recorded event, and what was found in its place if anything was.
type departureReport struct {
	eventReport
	Found string `json:"found,omitempty"`
}

func newEventReport(e linda.Event) eventReport {
	return eventReport{e.Line, e.Instance.String(), e.Action()}
}

func mismatchReports(mismatches []linda.Mismatch) []mismatchReport {
	reports := []mismatchReport{}
	for _, m := range mismatches {
		report := mismatchReport{newEventReport(m.Event), m.View, []string{}, []string{}, m.Event.Refused}
		for _, x := range m.Expected {
			report.Expected, report.Places = append(report.Expected, x.Text), append(report.Places, x.Place.String())
		}
		reports = append(reports, report)
	}
	return reports
}

func newRunReport(r *linda.Result, err error) runReport {
	report := runReport{
		historyReport: historyReport{Mismatches: mismatchReports(r.Mismatches)},
		Crashes:       []crashReport{}, Waiting: []eventReport{},
		Instances: r.Instances, Events: r.Events, Tuples: r.Tuples,
		Complete: err == nil && !r.Unfinished && r.Departure == nil,
	}
	if limit.Reached(err) {
		report.Limit = limit.Name(err)
	} else {
		report.Error = diag.Line(err)
	}
	for _, c := range r.Crashes {
		report.Crashes = append(report.Crashes, crashReport{c.Instance.String(), c.Err.Error()})
	}
	for _, e := range r.Waiting {
		report.Waiting = append(report.Waiting, newEventReport(e))
	}
	if d := r.Departure; d != nil {
		report.Departure = &departureReport{eventReport: newEventReport(d.Recorded)}
		if d.Actual.Kind != 0 {
			report.Departure.Found = d.Actual.Action()
		}
	}
	return report
}
