package cwb

// The productions of .mu files.

import (
	"strings"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

var muDialect = &foreign.Dialect{Comment: '*', NameSigns: "'-", CoNames: true, Operators: []string{`/\`, `\/`}}

type muFile struct{ List []*muDefinition }

type muDefinition struct {
	Name *name
	Body *muFormula
}

// A muFormula is an operator with its operands, or a name.
type muFormula struct {
	Pos parsing.Position
	// Operator is a key of [ctl], or as in the modelling language. It is "" for a name.
	Operator string
	Operands []*muFormula
	Name     *name // also the variable of a fixpoint

	// These are for a modality.
	Close   string
	Except  bool
	Actions []*action
}

type muParser struct{ *parsing.Stream }

// file = definition {definition}
func parseMuFile(s *parsing.Stream) *muFile {
	list := parsing.Repeated(muParser{s}.maybeDefinition)
	if list == nil {
		return nil
	}
	return &muFile{list}
}

// definition = "prop" name "=" formula
func (p muParser) maybeDefinition() *muDefinition {
	if !p.Accept("prop") {
		return nil
	}
	return &muDefinition{p.boundName(), p.formula()}
}

func (p muParser) maybeWord() *name { return foreign.MaybeName(p.Stream, foreign.Upper, foreign.Lower) }

func (p muParser) maybeName() *name {
	if p.Is("prop", "tt", "ff", "not", "min", "max", "AG", "AF", "EG", "EF") || strings.HasPrefix(p.Token.Text, "'") {
		return nil
	}
	return p.maybeWord()
}

func (p muParser) boundName() *name {
	bound := parsing.Need(p.Stream, "a name", p.maybeName)
	p.Expect("=")
	return bound
}

// formula = conjunction {"\/" conjunction}
// conjunction = unary {"/\" unary}
func (p muParser) formula() *muFormula {
	return p.chain(`\/`, " or ", func() *muFormula { return p.chain(`/\`, " and ", p.unary) })
}

func (p muParser) chain(sign, operator string, operand func() *muFormula) *muFormula {
	f := &muFormula{Pos: p.Here(), Operator: operator, Operands: []*muFormula{operand()}}
	for p.Accept(sign) {
		f.Operands = append(f.Operands, operand())
	}
	if len(f.Operands) == 1 {
		return f.Operands[0]
	}
	return f
}

// unary = ("not" | "AG" | "AF" | "EG" | "EF" | open {"-"} [action {"," action}] close) unary
//
//	| ("min" | "max") name "=" formula | ("A" | "E") "(" formula ("U" | "W") formula ")"
//	| "tt" | "ff" | name | "(" formula ")"
func (p muParser) unary() *muFormula {
	p.Enter()
	defer p.Leave()
	f := &muFormula{Pos: p.Here()}
	switch {
	case p.Is("tt", "ff"):
		f.Operator = p.Next().Text
	case p.Is("not", "AG", "AF", "EG", "EF"):
		f.Operator = p.Next().Text
		f.Operands = []*muFormula{p.unary()}
	case p.Is("<", "["):
		f.Operator, f.Close = foreign.Modality(p.Stream, func() {
			for p.Accept("-") {
				f.Except = !f.Except
			}
			f.Actions = parsing.Chain(p.Stream, ",", wantedAction, p.maybeWord)
		})
		f.Operands = []*muFormula{p.unary()}
	case p.Is("min", "max"):
		f.Operator = "mu"
		if p.Next().Text == "max" {
			f.Operator = "nu"
		}
		f.Name = p.boundName()
		f.Operands = []*muFormula{p.formula()}
	case p.Is("A", "E") && p.Peek().Text == "(":
		p.until(f)
	case p.Accept("("):
		f = p.formula()
		p.Expect(")")
	default:
		f.Name = parsing.Need(p.Stream, wantedProposition, p.maybeName)
	}
	return f
}

func (p muParser) until(f *muFormula) {
	quantifier := p.Next().Text
	p.Expect("(")
	first := p.formula()
	if !p.Is("U", "W") {
		p.Unexpected(`"U" or "W"`)
	}
	f.Operator = quantifier + p.Next().Text
	f.Operands = []*muFormula{first, p.formula()}
	p.Expect(")")
}
