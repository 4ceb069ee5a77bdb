package workbench

// What the editor learns of a text as it is typed.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"ccscheck/ccs"
	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/ui/editor"
	"ccscheck/internal/ui/game"
)

type outline struct {
	Problems  []problem      `json:"problems"`
	Claims    []claimOutline `json:"claims"`
	Agents    []string       `json:"agents"`
	Constants []constant     `json:"constants"`
	// Processes lists what is worth drawing, with the likeliest first.
	Processes []string `json:"processes,omitempty"`
	// Imports has the text of each imported file, also while the model has errors.
	Imports  map[string]string `json:"imports"`
	Imported string            `json:"imported"`
	// Versions has one for each file that was looked for, and Missing lists those that have yet to be picked.
	Versions map[string]string `json:"versions"`
	Missing  []string          `json:"missing"`
}

// A problem reaches from its line and column up to those of its end. A column counts code points, from 1.
type problem struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Message   string `json:"message"`
	Warning   bool   `json:"warning"`
}

// A constant has the expression that the model gives it.
type constant struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type claimOutline struct {
	Title    string `json:"title"`
	Expected bool   `json:"expected"`
	Agent    string `json:"agent"`
	// Formula says that the claim has a trace for each verdict, and Runs that it has one when it is false.
	Formula  bool `json:"formula"`
	Runs     bool `json:"runs"`
	Playable bool `json:"playable"`
}

func (s *Server) outline(ctx context.Context, d document) (outline, error) {
	files := s.snapshot(d)
	survey, err := editor.Survey(ctx, d.Name, d.Text, editor.Options{Files: files.files()})
	if err != nil {
		return outline{}, err
	}
	o := outline{Problems: []problem{}, Claims: []claimOutline{}, Agents: []string{}, Constants: []constant{}, Imports: map[string]string{}}
	for _, c := range survey.Constants() {
		o.Constants = append(o.Constants, constant(c))
	}
	switch model, err := s.loadWith(ctx, d, files.files()); {
	case limit.Reached(err):
		return o, err
	case err != nil:
		o.addFaults(survey, err)
	default:
		o.addModel(survey, model)
		o.Processes = processesOf(ctx, survey, model)
		o.warnOfSpare(s.constants(d))
	}
	o.Imported, o.Versions, o.Missing = digest(o.Imports), files.versions(), files.missing()
	delete(o.Imports, d.Name)
	return o, nil
}

// addFaults describes a text that does not load. Loading stops at a fault of syntax, and the survey finds them all.
func (o *outline) addFaults(survey *editor.Analysis, refusal error) {
	faults := survey.Faults()
	if len(faults) == 0 {
		faults = diag.Faults(refusal)
	}
	for _, fault := range faults {
		o.Problems = append(o.Problems, problemOf(survey, fault, false))
	}
	slices.SortStableFunc(o.Problems, func(p, q problem) int {
		return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
	})
	o.Problems = slices.Compact(o.Problems)
	for _, file := range survey.Files() {
		o.Imports[file] = survey.Text(file)
	}
}

func (o *outline) addModel(survey *editor.Analysis, model *ccs.Model) {
	for _, w := range model.Warnings() {
		o.Problems = append(o.Problems, problemOf(survey, w, true))
	}
	for _, c := range model.Claims() {
		isFormula := c.Right == nil && c.Decide == nil && !c.Runs
		o.Claims = append(o.Claims, claimOutline{c.Title, c.Expected, c.Left.String(), isFormula, c.Runs, game.Playable(c)})
	}
	o.Agents, o.Imports = append(o.Agents, model.Agents()...), model.Sources()
}

// warnOfSpare tells of each value that is set for a constant which the text lacks.
func (o *outline) warnOfSpare(set map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !slices.ContainsFunc(o.Constants, func(c constant) bool { return c.Name == name }) {
			message := fmt.Sprintf("%s is set to %s, but the model has no such constant", name, set[name])
			o.Problems = append(o.Problems, problem{Message: message, Warning: true})
		}
	}
}

func problemOf(survey *editor.Analysis, fault *diag.Error, warning bool) problem {
	if name, isSet := strings.CutPrefix(fault.File, "-D "); isSet {
		return problem{Message: fmt.Sprintf("in the value that is set for %s: %s", name, fault.Message), Warning: warning}
	}
	p := problem{fault.File, fault.Line, fault.Column, fault.Line, fault.Column, fault.Message, warning}
	extent, placed := survey.Extent(fault)
	if !placed {
		return p
	}
	// At the end of a statement, the extent is the token before the fault's own place.
	text, at := survey.Text(fault.File), min(max(diag.OffsetOf(fault), extent.Start), extent.End)
	rest, _, _ := strings.Cut(text[at:extent.End], "\n")
	p.EndColumn += utf8.RuneCountInString(strings.TrimSuffix(rest, "\r"))
	return p
}
