package svl

// How the resolver tells a survey what each name stands for. Unless there is one, what the resolver calls does nothing.
// A name in a macro may stand for another local at each use, which ties those together.

import (
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/survey"
)

func (s *surveying) mention(name Name, symbol survey.Symbol, defines bool) {
	if s == nil {
		return
	}
	if m := (survey.Mention{Pos: name.Pos, Symbol: symbol, Defines: defines}); !s.mentioned[m] {
		s.mentioned[m] = true
		s.Mention(name.Pos, symbol, defines)
	}
}

// mentionDeclared takes a name that no local hides.
func (s *surveying) mentionDeclared(name Name) {
	if s == nil {
		return
	}
	if symbol, known := s.symbols[name.Text]; known {
		s.mention(name, symbol, false)
	}
}

// mentionBound takes a name that was found in a scope.
func (s *surveying) mentionBound(name Name, found *scope) {
	if s != nil {
		s.mention(name, s.binders[found.pos.Offset], false)
	}
}

func (s *surveying) mentionSignal(name Name, isGiven bool) {
	s.mention(name, survey.Symbol{Kind: survey.Signal, Name: name.Text, Builtin: name.Text == Overflow || name.Text == Error}, isGiven)
}

func (s *surveying) mentionFunction(name Name) {
	s.mention(name, survey.Symbol{Kind: survey.Function, Name: name.Text, Builtin: true}, false)
}

func (s *surveying) declare(name Name, kind survey.Kind) {
	s.symbols[name.Text] = survey.Symbol{Kind: kind, Name: name.Text}
	s.mention(name, s.symbols[name.Text], true)
}

func (s *surveying) bind(kind survey.Kind, names ...Name) {
	for _, name := range names {
		s.binders[name.Pos.Offset] = survey.Symbol{Kind: kind, Name: name.Text, Binder: name.Pos}
		s.mention(name, s.binders[name.Pos.Offset], true)
	}
}

// mentionDefinitions notes each name where it is declared, even in a macro that is never used.
func (s *surveying) mentionDefinitions(f *file) {
	for _, c := range f.constants {
		if c.value == nil {
			s.declare(c.Name, survey.Member)
		} else {
			s.declare(c.Name, survey.Constant)
		}
	}
	for _, d := range f.variables {
		s.declare(d.Name, survey.Shared)
	}
	for _, m := range f.macros {
		s.declare(m.Name, survey.Macro)
		s.bind(survey.Parameter, m.params...)
		s.defineInCode(m.body, m.params)
	}
	for _, t := range f.threads {
		s.declare(t.Name, survey.Thread)
		s.bind(survey.Parameter, namesOf(t.params)...)
		s.defineInCode(t.body, nil)
	}
	for _, o := range f.overseers {
		s.declare(o.Name, survey.Thread)
		s.defineInCode(o.body, nil)
	}
	for _, c := range f.contexts {
		s.declare(c.Name, survey.Context)
		s.bind(survey.Parameter, c.params...)
		for _, a := range c.accesses {
			s.bind(survey.Variable, namesOf(a.binders)...)
		}
	}
	s.defineInCode(f.program, nil)
	s.mentionLabels(f.delays)
	for _, c := range f.claims {
		s.defineInClaim(c)
	}
}

func (s *surveying) defineInClaim(c *claim) {
	for _, b := range c.settings {
		if symbol, isDeclared := s.symbols[b.Text]; isDeclared {
			s.binders[b.Pos.Offset] = symbol
			s.mention(b.Name, symbol, false)
		} else {
			s.bind(survey.Variable, b.Name)
		}
	}
	s.mentionLabels(c.delays)
	s.defineInCode(c.sides[0], nil)
	s.defineInCode(c.sides[1], nil)
}

func (s *surveying) mentionLabels(delays []delay) {
	for _, d := range delays {
		s.mention(d.before, survey.Symbol{Kind: survey.Label, Name: d.before.Text}, false)
		s.mention(d.after, survey.Symbol{Kind: survey.Label, Name: d.after.Text}, false)
	}
}

// defineInCode notes the locals, labels and signals of some code, which may be nil. Params are those of the macro around it.
func (s *surveying) defineInCode(code *stmt, params []Name) {
	if code == nil {
		return
	}
	if code.label.Text != "" {
		s.mention(code.label, survey.Symbol{Kind: survey.Label, Name: code.label.Text}, true)
	}
	if code.kind == Signal && !slices.ContainsFunc(params, func(p Name) bool { return p.Text == code.signal.Text }) {
		s.mentionSignal(code.signal, true)
	}
	for _, d := range code.declared {
		s.bind(survey.Variable, d.Name)
	}
	if code.kind == useKind {
		s.defineInArguments(code.expr, params)
	}
	for _, part := range code.body {
		s.defineInCode(part, params)
	}
}

func (s *surveying) defineInArguments(use *expr, params []Name) {
	for _, arg := range use.args {
		s.defineInCode(arg.stmt, params)
		s.defineInArguments(arg, params)
	}
}

// mentionSignalsOfFormulas goes by the spelling of words, since it is CCS that reads a formula. There a signal is no variable.
func (s *surveying) mentionSignalsOfFormulas(f *file) {
	signals := map[string]bool{Overflow: true, Error: true}
	for _, m := range s.Mentions {
		if m.Kind == survey.Signal {
			signals[m.Name] = true
		}
	}
	for _, c := range f.claims {
		start := c.Formula.Pos.Offset
		for _, t := range s.file.Tokens[s.file.TokenFrom(start):s.file.TokenFrom(start+len(c.Formula.Text))] {
			name := Name{f.source.Text[t.Start:t.End], c.Formula.Pos}
			name.Pos.Offset = t.Start
			if signals[name.Text] {
				s.mentionSignal(name, false)
			} else if t.Kind == survey.String {
				s.Labels = append(s.Labels, name.Pos)
			}
		}
	}
}

// offerScope takes a statement with its place. The last to start before the probe, in the same declaration, has the probe's scope.
func (s *surveying) offerScope(code *stmt, at place) {
	if s == nil || code.pos.Offset > s.probe || code.pos.Offset <= s.offered || code.pos.Offset < s.file.StatementAt(s.probe).Start {
		return
	}
	s.offered, s.Offer.Scoped, s.Offer.Locals = code.pos.Offset, true, nil
	for _, names := range []*scope{at.params, at.locals} {
		for ; names != nil; names = names.outer {
			s.Offer.Locals = append(s.Offer.Locals, s.binders[names.pos.Offset])
		}
	}
}

// offerWords says what else may stand at the probe, from the token before it.
func (s *surveying) offerWords() {
	at, o := s.file.TokenFrom(s.probe), &s.Offer
	if at == len(s.file.Tokens) || s.file.Tokens[at].Start != s.probe {
		return
	}
	back := func(n int) string {
		if at < n {
			return ""
		}
		t := s.file.Tokens[at-n]
		return s.file.Source.Text[t.Start:t.End]
	}
	declaration, data := s.file.StatementAt(s.probe), []survey.Kind{survey.Constant, survey.Member, survey.Shared, survey.Function}
	switch first := s.file.Tokens[s.file.TokenFrom(declaration.Start)]; {
	case first.Start == s.probe:
		o.Keywords = topWords
	case back(2) == "sig", back(1) == "exclusive", back(1) == "never":
		o.Kinds, o.Scoped, o.Locals = []survey.Kind{survey.Signal}, true, nil
	case back(at-s.file.TokenFrom(first.Start)) == "delay":
		o.Kinds = []survey.Kind{survey.Label}
	case slices.Contains([]string{"check", "refute"}, back(at-s.file.TokenFrom(first.Start))):
		o.Kinds = append(data, survey.Signal, survey.Thread, survey.Macro, survey.Context)
		o.Keywords = slices.Concat(slices.Collect(maps.Keys(claimWords)), strings.Fields("with always eventually leads to any fairly refines equals in"))
	case slices.Contains([]string{"", ";", "{", "}", "then", "else", "do", "iter", "atomic"}, back(1)), indentOf(s.file.Source.Text, s.probe) >= 0:
		o.Kinds, o.Keywords = []survey.Kind{survey.Shared, survey.Macro}, append(slices.Clone(statementWords), "else")
	default:
		o.Kinds, o.Keywords = append(data, survey.Macro), strings.Fields("true false not and or then do else bool dirty wraps owns in")
	}
}
