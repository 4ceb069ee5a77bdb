package program

// Resolves a model that is being edited. It goes on after every fault, and evaluates nothing.

import (
	"context"
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// surveying is what a program keeps while it is surveyed.
type surveying struct {
	survey.Model
	probe diag.Pos
	// params holds those of each agent, and observed the agents that @ names.
	params   map[string][]survey.Symbol
	observed map[string]bool
	// readings has a place for each field that may be read from the call of an observed agent.
	readings map[string]diag.Pos
}

// Survey reads a model and its imports for an editor. The probe is an offset in the main file, or is negative.
// The error is a bound that was reached.
func Survey(ctx context.Context, main File, opts Options, probe int) (*survey.Model, error) {
	props, err := prelude()
	if err != nil {
		return nil, err
	}
	l := newLoader(ctx, opts, maps.Clone(props))
	l.surveying = &surveying{
		probe: diag.Pos{Source: main.Source, Offset: probe}, params: map[string][]survey.Symbol{},
		observed: map[string]bool{}, readings: map[string]diag.Pos{},
	}
	if err := l.skimAll(main); err != nil {
		return nil, err
	}
	if err := l.declareAll(main); err != nil {
		return nil, err
	}
	if err := l.runDefinitions(); err != nil {
		return nil, err
	}
	if limit.Reached(l.stop) {
		return nil, l.stop
	}
	l.surveying.tieReadings()
	model := l.surveying.Model
	model.Faults, model.Warnings = append(l.faults, diag.Faults(l.stop)...), l.Warnings
	model.Partial = model.Partial || l.stop != nil
	for _, d := range l.Doubts {
		model.Warnings = append(model.Warnings, diag.Errorf(d.Pos, "%s", d.Message))
	}
	return &model, nil
}

func (s *surveying) parse(ctx context.Context, source *diag.Source, opts syntax.Options) (*syntax.File, *syntax.Unit, error) {
	return syntax.Survey(ctx, source, opts, &s.Model, s.probe)
}

// surveyImport is [loader.declareImport], but goes on after a fault.
func (l *loader) surveyImport(from File, u *unit, name *syntax.Quoted, depth int) error {
	at := u.Pos(name.Pos)
	err := l.declareImport(from, name.Text(), at, depth)
	if limit.Reached(err) {
		return err
	}
	for _, fault := range diag.Faults(err) {
		if fault.File != at.Source.Name {
			fault = diag.Errorf(at, "cannot import: %s", fault.Summary())
		}
		l.faults, l.surveying.Partial = append(l.faults, fault), true
	}
	statement := l.surveying.FileOf(at.Source).StatementAt(at.Offset)
	statement.Kind = survey.Import
	statement.Imported = l.surveying.FileOf(l.imports[importKey{from.Identity, name.Text()}].file.Source)
	return nil
}

// surveyClaim resolves a claim once, whatever its settings. That of an imported file is no part of the model,
// so it has no faults here, but its names must be renamed with the rest.
func (l *loader) surveyClaim(written *unit, c *syntax.Claim, imported bool) {
	faults, doubts, suspects := len(l.faults), len(l.Doubts), len(l.suspects)
	u := newUnit(written.Unit)
	u.locals = map[string]*local{}
	for _, setting := range slices.Concat(c.Settings, c.Untitled) {
		w, name := l.newWalker(u), setting.Name
		w.expr(setting.Value)
		if l.data[name.Text] != nil {
			w.mentionDatum(name.Pos, name.Text)
		} else if setting.Each {
			u.locals[name.Text] = &local{value: value.Small(0), offset: name.Pos.Offset}
			w.mention(name.Pos, u.local(survey.Variable, name.Text, name.Pos.Offset))
		} else {
			w.errorf(name.Pos, "there is no constant %s%s", name.Text, w.suggest(name.Text, slices.Values(l.Constants())))
			u.locals[name.Text] = &local{value: value.Small(0), offset: name.Pos.Offset}
		}
	}
	l.claim(u, c)
	if imported {
		l.faults, l.Doubts, l.suspects = l.faults[:faults], l.Doubts[:doubts], l.suspects[:suspects]
	}
}

// tieReadings ties the x of `a.x` to the parameters of that name, in the agents that a could be a call of.
func (s *surveying) tieReadings() {
	for _, agent := range slices.Sorted(maps.Keys(s.observed)) {
		for _, param := range s.params[agent] {
			if pos, isRead := s.readings[param.Name]; isRead {
				s.Mention(pos, param, false)
			}
		}
	}
}
