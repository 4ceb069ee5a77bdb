package program

// Claims with settings, as in `check with N in 2..4: ...`. Constants are compiled into code, so each
// setting has a program of its own: a variant, which is the model read again with those constants fixed.

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// The limits on the claims that settings make, and on the tokens of all the variants together.
const maxSettingClaims, maxVariantTokens = 1000, 2_000_000

// A fixing is a name with its value, which is in the heap of the model's own program.
type fixing struct {
	*syntax.Setting
	value      value.Value
	isConstant bool
}

// A sweep makes the claims of one statement that has settings.
type sweep struct {
	*loader
	unit     *unit
	claim    *syntax.Claim
	settings []*syntax.Setting
	claims   []Claim
	used     map[string]bool // the names that are no constants
}

// A sweeping is a statement whose claims belong at a place among the others.
type sweeping struct {
	at    int
	unit  *unit
	claim *syntax.Claim
}

// sweepAll puts the claims that have settings in their places.
func (l *loader) sweepAll() error {
	plain := l.Claims
	l.Claims = nil
	done := 0
	for _, statement := range l.sweepings {
		c := statement.claim
		s := &sweep{loader: l, unit: statement.unit, claim: c, settings: slices.Concat(c.Settings, c.Untitled), used: map[string]bool{}}
		if err := s.checkNames(); err != nil {
			return err
		}
		if err := s.expand(nil); err != nil {
			return err
		}
		l.Claims = append(append(l.Claims, plain[done:statement.at]...), s.claims...)
		done = statement.at
	}
	l.Claims = append(l.Claims, plain[done:]...)
	return nil
}

// checkNames refuses a setting that would change nothing, as a misspelt constant would.
func (s *sweep) checkNames() error {
	seen := map[string]bool{}
	for i, setting := range s.settings {
		name, pos := setting.Name.Text, s.unit.Pos(setting.Name.Pos)
		switch d := s.data[name]; {
		case i == maxSettingClaims:
			return diag.Errorf(pos, "the claim has more than the limit of 1,000 settings")
		case seen[name]:
			return diag.Errorf(pos, "%s is set twice", name)
		case d != nil && !d.settable:
			return diag.Errorf(pos, "%s is not a constant, so it cannot be set", name)
		case d == nil && !setting.Each:
			return diag.Errorf(pos, "there is no constant %s%s", name, diag.Suggest(name, slices.Values(s.Constants())))
		}
		seen[name] = true
	}
	return nil
}

// expand adds a claim for each way to complete some settings.
func (s *sweep) expand(fixed []fixing) error {
	variant, err := s.variant(fixed)
	if err != nil {
		return err
	}
	if len(fixed) == len(s.settings) {
		return s.add(variant, fixed)
	}
	next := s.settings[len(fixed)]
	values, err := s.valuesOf(next, variant, fixed)
	if err != nil {
		return s.under(fixed, err)
	}
	for _, v := range values {
		if err := s.expand(append(slices.Clip(fixed), fixing{next, v, s.data[next.Name.Text] != nil})); err != nil {
			return err
		}
	}
	return nil
}

// variant gives the program for some settings, with nothing evaluated yet unless it has served before.
// Settings that are equal share one, and those that change nothing share the model's own.
func (s *sweep) variant(fixed []fixing) (*loader, error) {
	constants, differs := map[string]value.Value{}, false
	for _, f := range fixed {
		if f.isConstant {
			constants[f.Name.Text] = f.value
			differs = differs || s.data[f.Name.Text].constant.value != f.value
		}
	}
	key := fmt.Sprint(constants)
	if !differs {
		return s.loader, nil
	}
	if known := s.variants[key]; known != nil {
		return known, nil
	}
	if err := s.copies(s.tokens); err != nil {
		return nil, err
	}
	variant := newLoader(s.ctx, s.opts, maps.Clone(s.predefined))
	variant.original, variant.fixed, variant.skimmed, variant.imports = s.loader, constants, s.skimmed, s.imports
	variant.parameters = s.parameters
	if err := variant.declareAll(s.main); err != nil {
		return nil, err
	}
	s.variants[key] = variant
	return variant, variant.defineAll()
}

// copies counts tokens that are resolved once more.
func (s *sweep) copies(tokens int) error {
	s.variantTokens += tokens
	if s.variantTokens > maxVariantTokens {
		return diag.Errorf(s.unit.Pos(s.claim.Pos), "the model, with a copy for each setting, is longer than the limit of 2,000,000 words and signs")
	}
	return nil
}

// unitFor gives the claim's source as a variant reads it, with the names that are no constants in scope.
func (s *sweep) unitFor(variant *loader, fixed []fixing) *unit {
	u := newUnit(s.unit.Unit)
	u.locals = map[string]*local{}
	for _, f := range fixed {
		if !f.isConstant {
			l := &local{value: variant.heap.Import(s.heap, f.value)}
			s.heap.EachSymmetric(f.value, func(v value.Value) { l.symmetric = append(l.symmetric, v) })
			u.locals[f.Name.Text] = l
		}
	}
	return u
}

// A local is a name that only one claim has.
type local struct {
	value  value.Value
	used   bool
	offset int // of its setting, in a survey
	// symmetric lists the symmetric values in it.
	symmetric []value.Value
}

// valuesOf evaluates a setting under those before it.
func (s *sweep) valuesOf(setting *syntax.Setting, variant *loader, fixed []fixing) (values []value.Value, err error) {
	u := s.unitFor(variant, fixed)
	w := variant.newWalker(u)
	e := w.expr(setting.Value)
	if err := variant.takeFaults(); err != nil {
		return nil, err
	}
	s.noteUses(u)
	m, env := NewMachine(s.ctx, variant.heap), make(Env, w.scope.slots)
	defer m.Catch(m.Level(), &err)
	if !setting.Each {
		return []value.Value{s.heap.Import(m.Heap, m.Value(&e, env))}, nil
	}
	all := m.Collection(&e, env)
	switch size := m.Heap.Len(all); {
	case size == 0:
		return nil, diag.Errorf(e.Pos, "%s has no values, so the claim says nothing", setting.Name.Text)
	case size > maxSettingClaims:
		return nil, tooManyClaims(e.Pos)
	}
	for elements := m.Heap.Elements(all); elements.Next(m.Heap); {
		values = append(values, s.heap.Import(m.Heap, elements.Value))
	}
	return values, nil
}

func tooManyClaims(pos diag.Pos) error {
	return diag.Errorf(pos, "settings make more than the limit of 1,000 claims")
}

func (s *sweep) noteUses(u *unit) {
	for name, l := range u.locals {
		s.used[name] = s.used[name] || l.used
	}
}

func (s *sweep) add(variant *loader, fixed []fixing) error {
	s.swept++
	if s.swept > maxSettingClaims {
		return tooManyClaims(s.unit.Pos(s.claim.Pos))
	}
	if err := s.copies(s.unit.Count(s.claim.Pos.Offset, s.claim.EndPos.Offset)); err != nil {
		return err
	}
	if err := variant.evaluateAll(); err != nil {
		return s.under(fixed, err)
	}
	u := s.unitFor(variant, fixed)
	claim := variant.claim(u, s.claim)
	if err := variant.takeFaults(); err != nil {
		return err
	}
	s.noteUses(u)
	claim.Constants = map[string]string{}
	var shown []string
	for _, f := range fixed {
		if err := s.checkSymmetry(variant, f); err != nil {
			return err
		}
		name := f.Name.Text
		switch {
		case f.isConstant:
			claim.Constants[name] = s.heap.Text(f.value)
		case !s.used[name]:
			return diag.Errorf(s.unit.Pos(f.Name.Pos), "%s is not a constant, and the claim does not use it%s", name, diag.Suggest(name, slices.Values(s.Constants())))
		}
		if f.Each {
			shown = append(shown, name+" = "+s.heap.Brief(f.value))
		} else if s.claim.Title == nil {
			shown = append(shown, name+" = "+s.unit.Text(f.Value.Pos.Offset, f.EndPos.Offset, nil))
		}
	}
	if shown != nil {
		claim.Title += " (" + strings.Join(shown, ", ") + ")"
	}
	variant.judgeSuspects()
	for _, d := range variant.Doubts {
		s.doubt(d)
	}
	s.claims = append(s.claims, claim)
	return nil
}

// under adds to a fault the settings that it was met with.
func (s *sweep) under(fixed []fixing, err error) error {
	fault, placed := errors.AsType[*diag.Error](err)
	if !placed || len(fixed) == 0 || fault != err { //nolint:errorlint // several faults are about the text, whatever the settings
		return err
	}
	var texts []string
	for _, f := range fixed {
		texts = append(texts, f.Name.Text+" = "+s.heap.Brief(f.value))
	}
	return fault.Also(s.unit.Pos(fixed[0].Name.Pos), "this is with "+strings.Join(texts, ", "))
}
