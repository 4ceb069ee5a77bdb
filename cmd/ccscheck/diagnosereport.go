package main

// The answers of diagnose as text.

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ccscheck/internal/analysis/diagnose"
	"ccscheck/internal/analysis/diagnose/ioa"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/console"
)

func wordText(word []string) string {
	if len(word) == 0 {
		return "(the empty word)"
	}
	parts := make([]string, len(word))
	for i, name := range word {
		parts[i] = ioa.Spell(name)
	}
	return strings.Join(parts, " ")
}

// choose gives the text for an answer.
func choose(answer diagnose.Answer, yes, no string) string {
	return map[diagnose.Answer]string{diagnose.Yes: yes, diagnose.No: no, diagnose.Undecided: "undecided"}[answer]
}

func (a *app) showDiagnosis(r *diagnoseReport) {
	tint := map[diagnose.Answer]console.Colour{diagnose.Yes: console.Green, diagnose.No: console.Red, diagnose.Undecided: console.Yellow}[r.Diagnosable]
	a.Printf("%s: %s", diag.Printable(r.Name), a.Paint(tint, choose(r.Diagnosable, "diagnosable", "not diagnosable")))
	if r.Automaton != nil {
		a.showAnalysis(r.Automaton)
	}
	if r.Repair != nil {
		a.showRepair(r.Repair)
	}
	if r.Debugger != nil {
		a.showSupervision(r.Debugger)
	}
	if r.Mealy != nil {
		a.showExperiments(r.Mealy)
	}
}

func (a *app) showAnswer(question, answer string) { a.Printf("%-17s %s", question+":", answer) }

// showStates prints a text for each of some states.
func (a *app) showStates(rows [][2]string) {
	width := 0
	for _, row := range rows {
		width = max(width, min(widestTitle, utf8.RuneCountInString(ioa.Spell(row[0]))))
	}
	for _, row := range rows {
		a.Printf("  %-*s  %s", width, ioa.Spell(row[0]), row[1])
	}
}

func (a *app) showAnalysis(r *diagnose.Analysis) {
	var rows [][2]string
	for _, c := range r.Candidates {
		reason := "none: whatever it does, some other state can do too"
		if c.Within != nil {
			reason = "none: " + ioa.Spell(*c.Within) + " can do all that it can"
		}
		rows = append(rows, [2]string{c.State, choose(c.Identified, wordText(c.Sequence), reason)})
	}
	a.showStates(rows)
	property := func(name string, p diagnose.Property, reason string) {
		if p.Holds == diagnose.No {
			reason = fmt.Sprintf(reason, ioa.Spell(p.States[0]), ioa.Spell(p.States[1]))
		}
		a.showAnswer(name, choose(p.Holds, "yes", "no: "+reason))
	}
	property("minimal", r.Minimal, "%s and %s have the same sequences")
	property("strongly minimal", r.StronglyMinimal, "%s and %s have the same sequences without inputs")
	property("finite tell-tale", r.FiniteTellTale, "each sequence of %s is one of %s")
}

func (a *app) showRepair(r *diagnose.Repair) {
	a.showAnswer("max-convert", choose(r.MaxConvert, "repairs", "fails"))
	a.showAnswer("full relabelling", choose(r.Full, "repairs", "fails, so the system is ill-posed"))
	if r.System == nil {
		return
	}
	text := "renames " + words.Count(len(r.Renamings), "transition")
	if r.Unchecked > 0 {
		text += fmt.Sprintf(", of which %d may not be needed", r.Unchecked)
	}
	a.showAnswer("fast-convert", text)
	for _, n := range r.Renamings {
		a.Printf("  in %s, %s becomes %s", ioa.Spell(n.Component), wordText([]string{n.From, n.Action, n.To}), wordText([]string{n.From, n.Name, n.To}))
	}
}

func (a *app) showSupervision(s *diagnose.Supervision) {
	text := choose(s.Guaranteed, "", "none guarantees identification")
	if s.Rank != nil {
		text = "identifies every state within " + words.Count(*s.Rank, "step")
	}
	a.showAnswer("debugger", text)
	if text = words.Count(s.TreeNodes, "node"); s.TreeNodes == 0 {
		text = "undecided"
	} else if !s.TreeComplete {
		text = "at least " + text
	}
	a.showAnswer("make-D", text)
}

func (a *app) showExperiments(e *diagnose.Experiments) {
	var shown []string
	for _, word := range e.Preset.Words {
		shown = append(shown, wordText(word))
	}
	if e.Preset.More {
		shown = append(shown, "…")
	}
	a.showAnswer("shortest preset", choose(e.Preset.Exists, strings.Join(shown, ", "), "none"))
	text := choose(e.Adaptive.Exists, "undecided, but there is an experiment", "none")
	if e.Adaptive.Depth != nil {
		text = fmt.Sprint(*e.Adaptive.Depth)
	}
	a.showAnswer("adaptive depth", text)
	var rows [][2]string
	for _, run := range e.Adaptive.Runs {
		steps := slices.Clone(run.Inputs)
		for i := range steps {
			steps[i] = ioa.Spell(steps[i]) + "/" + ioa.Spell(run.Outputs[i])
		}
		if len(steps) > 0 {
			rows = append(rows, [2]string{run.State, strings.Join(steps, " ")})
		}
	}
	a.showStates(rows)
	switch o := e.Order; {
	case o.Length != nil:
		text = fmt.Sprint(*o.Length)
	case o.Exists == diagnose.Undecided:
		text = "undecided"
	case o.Merges:
		text = fmt.Sprintf("none: %s merges %s and %s with the same output", wordText(o.Word), ioa.Spell(o.States[0]), ioa.Spell(o.States[1]))
	default:
		text = fmt.Sprintf("none: repeating %s never tells %s from %s", diag.Shorten(wordText(o.Word), longestTitle), ioa.Spell(o.States[0]), ioa.Spell(o.States[1]))
	}
	a.showAnswer("order", text)
}
