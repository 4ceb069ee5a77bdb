package syntax

// What may stand at a place, as far as the lexer's mode tells. The resolver adds the names that are in scope there.

import (
	"maps"
	"slices"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/base/survey"
)

// A setting is the scanner's state before a token.
type setting struct {
	mode    mode
	operand bool
	tokens  int
}

// offer takes the token at the probe.
func (s *surveyor) offer(before setting, t parsing.Token) {
	o := &s.model.Offer
	if t.Kind == tokenSupplied {
		o.Keywords = append(o.Keywords, "else")
		return
	}
	if slices.Contains(s.noFields, t.Offset) {
		o.Kinds = append(o.Kinds, survey.Field)
	}
	kinds, keywords := s.fitting(before, t)
	o.Scoped = !slices.Contains(kinds, survey.Constant)
	o.Kinds, o.Keywords = append(o.Kinds, kinds...), append(o.Keywords, keywords...)
	if slices.Contains(o.Kinds, survey.Field) && s.stack[0].mode != inProcess {
		for name := range s.Parameters {
			o.Locals = append(o.Locals, survey.Symbol{Kind: survey.Field, Name: name})
		}
	}
}

func (s *surveyor) fitting(before setting, t parsing.Token) ([]survey.Kind, []string) {
	back := func(n int) parsing.Token {
		if before.tokens < n {
			return parsing.Token{}
		}
		return s.tokens[before.tokens-n]
	}
	previous := back(1)
	switch {
	case t.Kind == tokenAgent:
		return []survey.Kind{survey.Agent}, nil
	case previous.Kind == tokenDot, previous.Text == "(" && back(2).Kind == tokenKeyword && back(2).Text == "with":
		return []survey.Kind{survey.Field}, nil
	case previous.Text == "'":
		return []survey.Kind{survey.Channel}, nil
	case before.mode == inStatement:
		return nil, slices.Collect(maps.Keys(statementModes))
	case before.mode == inData && before.operand:
		return nil, []string{"and", "or", "in", "is", "with", "then", "else", "for", "if"}
	case before.mode == inData:
		return []survey.Kind{survey.Constant, survey.Function, survey.Enum, survey.Member, survey.Constructor},
			[]string{"true", "false", "not", "if", "let", "forall", "exists", "bag", "map"}
	case before.mode == inFormula:
		return s.fittingInFormula(previous)
	case before.mode != inProcess:
		return []survey.Kind{survey.Channel, survey.Set}, []string{"tau"}
	case previous.Text == `\` || previous.Text == "/":
		return []survey.Kind{survey.Set}, nil
	case before.operand:
		return nil, []string{"else", "by"}
	}
	return []survey.Kind{survey.Agent, survey.Channel}, []string{"tau", "if", "sum", "par", "let"}
}

func (s *surveyor) fittingInFormula(previous parsing.Token) ([]survey.Kind, []string) {
	kinds, keywords := []survey.Kind{survey.Prop}, slices.Clone(formulaKeywords)
	if previous.Kind == tokenAttached || previous.Text == "," || previous.Text == "fair" {
		kinds = append(kinds, survey.Set)
	}
	if s.runs {
		keywords = append(keywords, runsKeywords...)
	} else if previous.Text == "|=" {
		keywords = append(keywords, "ltl")
	}
	return kinds, keywords
}
