// Package caal reads the projects that CAAL saves.
//
// CAAL's CCS is part of the modelling language, so it is only taken out of its
// JSON string, and given two spaces that CAAL does without. Each property becomes a claim that stands alone, as in CAAL.
package caal

import (
	"cmp"
	"context"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
	"ccscheck/internal/lang/program"
)

// maxProperties bounds the properties of a project.
const maxProperties = 10_000

// maxFaults is how many properties may be unreadable before the whole project is refused.
const maxFaults = 100

// A relation is how a class of property is claimed, in its strong and its weak type.
type relation struct{ operator, strong, weak string }

var relations = map[string]relation{
	"Bisimulation":          {"~", "strong", "weak"},
	"SimulationEquivalence": {"~", "simulation", "weak-simulation"},
	"Simulation":            {"<=", "simulation", "weak-simulation"},
	"TraceEquivalence":      {"~", "trace", "weak-trace"},
	"TraceInclusion":        {"<=", "trace", "weak-trace"},
}

type reader struct {
	*limit.Poller
	tokens int
}

// A project is a translated file, with each of its properties on one line, much as its author wrote it.
type project struct {
	program.File
	written []string
	// timed is the refusal of a project in timed CCS.
	timed error
}

// Read translates a project.
func Read(ctx context.Context, source *diag.Source) (program.File, error) {
	p, err := read(ctx, source)
	return p.File, cmp.Or(p.timed, err)
}

func read(ctx context.Context, source *diag.Source) (file project, err error) {
	root, err := parseJSON(source)
	if err != nil {
		return file, err
	}
	r := &reader{Poller: limit.NewPoller(ctx)}
	var ccs, mode, properties node
	if err := root.members(r.Poller, "a CAAL project in braces", map[string]*node{"ccs": &ccs, "inputMode": &mode, "properties": &properties}); err != nil {
		return file, err
	}
	switch {
	case mode.line() == "TCCS":
		file.timed = diag.Errorf(mode.pos, "the project is in timed CCS (TCCS), which is not supported")
	case !mode.absent() && mode.line() != "CCS":
		return file, mode.mismatch(`the input mode "CCS"`)
	case ccs.absent():
		return file, diag.Errorf(ccs.pos, `this is not a CAAL project: it has no "ccs" text`)
	}
	if file.Source, err = ccs.content(r.Poller); err != nil {
		return file, err
	}
	if file.Source, err = spaced(r.Poller, file.Source); err != nil {
		return file, err
	}
	faults := 0
	err = properties.each(r.Poller, '[', "a list of properties", func(_ string, property node) error {
		if len(file.Separate) == maxProperties {
			return diag.Errorf(property.pos, "the project has more than the limit of 10,000 properties")
		}
		claim, written := r.property(property)
		if claim.Fault != nil {
			if faults++; faults > maxFaults || limit.Reached(claim.Fault) {
				return claim.Fault
			}
		}
		file.Separate, file.written = append(file.Separate, claim), append(file.written, written)
		return nil
	})
	return file, err
}

type options struct {
	comment, process, definitions, formula, kind, first, second node
}

func (r *reader) property(property node) (claim program.SeparateClaim, written string) {
	var class, all node
	var o options
	claim.Title = "(a property)"
	if claim.Fault = property.members(r.Poller, "a property in braces", map[string]*node{"className": &class, "options": &all}); claim.Fault != nil {
		return claim, ""
	}
	if claim.Fault = all.members(r.Poller, "options in braces", map[string]*node{
		"comment": &o.comment, "process": &o.process, "definitions": &o.definitions, "topFormula": &o.formula,
		"type": &o.kind, "firstProcess": &o.first, "secondProcess": &o.second,
	}); claim.Fault != nil {
		return claim, ""
	}
	var out diag.Translation
	switch by, compares := relations[class.line()]; {
	case compares:
		claim.Title, claim.Fault = r.comparison(&out, by, o)
	case class.line() == "HML":
		claim.Title = o.process.line() + " |= " + strings.TrimRight(o.formula.line(), "; ")
		claim.Fault = r.satisfaction(&out, o)
	default:
		claim.Fault = diag.Errorf(class.pos, "the class of property %q is not supported", diag.Shorten(class.line(), 40))
	}
	written = strings.TrimSpace(o.definitions.line() + " " + claim.Title)
	if comment := o.comment.line(); comment != "" {
		claim.Title = comment
	}
	if claim.Fault == nil {
		claim.Source = out.Source(property.pos.Source.Name)
	}
	return claim, written
}

func (r *reader) comparison(out *diag.Translation, by relation, o options) (title string, err error) {
	name := by.weak // as in CAAL, when the type is missing
	if o.kind.line() == "strong" {
		name = by.strong
	}
	operator, suffix := " "+by.operator+" ", " by "+name
	switch name {
	case "strong":
		suffix = ""
	case "weak":
		operator, suffix = " ~~ ", ""
	}
	title = o.first.line() + operator + o.second.line() + suffix
	if kind := o.kind.line(); !o.kind.absent() && kind != "strong" && kind != "weak" {
		return title, o.kind.mismatch(`the type "strong" or "weak"`)
	}
	if err := r.process(out, "check ", o.first); err != nil {
		return title, err
	}
	if err := r.process(out, operator, o.second); err != nil {
		return title, err
	}
	out.Add(suffix, ";")
	return title, nil
}

func (r *reader) process(out *diag.Translation, before string, n node) error {
	if n.absent() || n.text == `""` {
		return diag.Errorf(n.pos, "the property names no process")
	}
	process, text, err := parse(r, n, "the name of one process", parser.maybeProcessName)
	if err == nil {
		out.Put(text.Pos(process.Pos), before, process.Text)
	}
	return err
}

func (r *reader) satisfaction(out *diag.Translation, o options) error {
	defined, text, err := parse(r, o.definitions, "an equation such as X max= f;", parser.definitions)
	if err != nil {
		return err
	}
	for _, e := range defined.Equations {
		if e.Name == "T" || e.Name == "F" {
			return diag.Errorf(text.Pos(e.Pos), "%s is a constant, and cannot name an equation", e.Name)
		}
		out.Put(text.Pos(e.Pos), e.Name, " ", e.Sign, "= ")
		writer{out, text}.formula(e.Body)
		out.Add(";\n")
	}
	if err := r.process(out, "check ", o.process); err != nil {
		return err
	}
	top, text, err := parse(r, o.formula, "one formula", parser.topFormula)
	if err == nil {
		out.Add(" |= ")
		writer{out, text}.formula(top)
	}
	return err
}

func parse[Tree foreign.Name | definitions | formula](r *reader, n node, whole string, maybe func(parser) *Tree) (*Tree, *foreign.Text, error) {
	source, err := n.content(r.Poller)
	if err != nil {
		return nil, nil, err
	}
	text, err := dialect.Scan(r.Context(), source, r.tokens)
	if err != nil {
		return nil, nil, err
	}
	r.tokens += len(text.Tokens)
	tree, err := foreign.Parse(r.Context(), text, whole, func(s *parsing.Stream) *Tree { return maybe(parser{s}) })
	return tree, text, err
}
