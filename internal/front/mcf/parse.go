package mcf

// The productions of formulas. Each "maybe" gives nil if its production does not start at the token.
//
// The body of a binder takes only the operators that bind at least as tightly as the operator before
// the binder. So `nu X. A && B` is `nu X. (A && B)`, but `[a] nu X. A && B` is `([a] nu X. A) && B`.

import (
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

// What users are told is missing.
const (
	wantedFormula = "a formula"
	wantedAction  = "an action"
	wantedValue   = "a value"
	wantedName    = "a name"
)

// The levels of precedence, loosest first.
const (
	levelImplies = iota + 1
	levelOr
	levelAnd
	levelPrefix
)

var levels = map[string]int{"=>": levelImplies, "||": levelOr, "&&": levelAnd}

// maxPrefixes bounds the negations, modalities and repetitions around a token, and so the stack.
const maxPrefixes = 100_000

type parser struct {
	*parsing.Stream
	prefixes int
}

// An operand reads what follows an operator of some level.
type operand func(after int) *formula

func (p *parser) maybeName() *name { return foreign.MaybeName(p.Stream, foreign.Upper, foreign.Lower) }

func (p *parser) name() *name {
	if n := p.maybeName(); n != nil {
		return n
	}
	p.Unexpected(wantedName)
	return &name{}
}

func (p *parser) formula() *formula { return p.connected(levelImplies, levelImplies, p.state) }

// connected = operand {connective operand}, where no connective is below the level least.
func (p *parser) connected(least, after int, next operand) *formula {
	f := next(after)
	for levels[p.Token.Text] >= least {
		sign, level := p.Token.Text, levels[p.Token.Text]
		f = &formula{op: opOr, from: f.from, parts: []*formula{f}}
		if level == levelAnd {
			f.op = opAnd
		}
		for p.Accept(sign) {
			if last := &f.parts[len(f.parts)-1]; level == levelImplies {
				*last = &formula{op: opNot, from: (*last).from, to: (*last).to, parts: []*formula{*last}}
			}
			f.parts = append(f.parts, p.connected(level+1, level, next))
		}
		f.to = p.Here()
	}
	return f
}

// shared = "true" | "false" | "val" "(" expr ")" | "!" operand | ("forall" | "exists") variables "." connected
func (p *parser) shared(f *formula, after int, next operand) bool {
	switch {
	case p.Accept("true"):
		f.op = opTrue
	case p.Accept("false"):
		f.op = opFalse
	case p.Accept("val"):
		p.Expect("(")
		f.op, f.args = opVal, []*expr{p.expr()}
		p.Expect(")")
	case p.Accept("!"):
		f.op, f.parts = opNot, p.prefixed(next)
	case p.Accept("forall"):
		f.op, f.vars = opForall, p.variables()
		f.parts = p.body(after, next)
	case p.Accept("exists"):
		f.op, f.vars = opExists, p.variables()
		f.parts = p.body(after, next)
	default:
		return false
	}
	return true
}

func (p *parser) prefixed(next operand) []*formula {
	if p.prefixes++; p.prefixes > maxPrefixes {
		p.FailAt(p.Pos(), "more than the limit of 100,000 operators are nested here")
	}
	defer func() { p.prefixes-- }()
	return []*formula{next(levelPrefix)}
}

func (p *parser) body(after int, next operand) []*formula {
	p.Expect(".")
	p.Enter()
	defer p.Leave()
	return []*formula{p.connected(after, after, next)}
}

// state = shared | "(" formula ")" | ("<" path ">" | "[" path "]") state | fixpoint | name [arguments]
func (p *parser) state(after int) *formula {
	f := &formula{from: p.Here()}
	switch {
	case p.shared(f, after, p.state):
	case p.Accept("("):
		inner := p.formula()
		p.Expect(")")
		inner.from, f = f.from, inner
	case p.Accept("<"):
		f.op, f.path = opDiamond, p.path()
		p.Expect(">")
		f.parts = p.prefixed(p.state)
	case p.Accept("["):
		f.op, f.path = opBox, p.path()
		p.Expect("]")
		f.parts = p.prefixed(p.state)
	case p.Is("mu", "nu"):
		p.fixpoint(f, after)
	default:
		if f.op, f.name = opRecur, p.maybeName(); f.name == nil {
			p.Unexpected(wantedFormula)
		}
		f.args = p.arguments()
	}
	f.to = p.Here()
	return f
}

// fixpoint = ("mu" | "nu") name ["(" name ":" sort "=" expr {"," ...} ")"] "." connected
func (p *parser) fixpoint(f *formula, after int) {
	if f.op = opNu; p.Next().Text == "mu" {
		f.op = opMu
	}
	f.name = p.name()
	if p.Accept("(") {
		for more := true; more; more = p.Accept(",") {
			v := &variable{name: p.name()}
			p.Expect(":")
			v.sort = p.sort()
			p.Expect("=")
			f.vars, f.args = append(f.vars, v), append(f.args, p.expr())
		}
		p.Expect(")")
	}
	f.parts = p.body(after, p.state)
}

// path = sequence {"+" sequence}
func (p *parser) path() *formula {
	return p.joined(opChoice, p.sequence, func() bool { return p.AcceptIf(p.Token.Kind == foreign.Leading) })
}

// sequence = repeated {"." repeated}
func (p *parser) sequence() *formula {
	return p.joined(opSequence, p.repeated, func() bool { return p.Accept(".") })
}

func (p *parser) joined(op operator, part func() *formula, separator func() bool) *formula {
	f := &formula{op: op, from: p.Here(), parts: []*formula{part()}}
	for separator() {
		f.parts = append(f.parts, part())
	}
	if len(f.parts) == 1 {
		return f.parts[0]
	}
	return f
}

// repeated = connected {"*" | "+"}. Every operator on actions binds tighter than those on paths.
func (p *parser) repeated() *formula {
	f := p.connected(levelImplies, levelImplies, p.step)
	for p.Token.Kind == parsing.Sign && p.Is("*", "+") {
		if f.op != opStar && f.op != opPlus {
			f = &formula{op: opPlus, from: f.from, parts: []*formula{f}}
		}
		if p.Next().Text == "*" {
			f.op = opStar
		}
	}
	return f
}

// step = shared | "tau" | "(" path ")" | action {"|" action}
func (p *parser) step(after int) *formula {
	f := &formula{from: p.Here()}
	switch {
	case p.shared(f, after, p.step):
	case p.Accept("tau"):
		f.op = opTau
	case p.Accept("("):
		inner := p.path()
		p.Expect(")")
		inner.from, f = f.from, inner
	default:
		if f.op, f.actions = opActions, parsing.Chain(p.Stream, "|", wantedAction, p.maybeAction); f.actions == nil {
			p.Unexpected(wantedAction)
		}
	}
	f.to = p.Here()
	return f
}

// action = name [arguments]
func (p *parser) maybeAction() *action {
	applied := p.maybeName()
	if applied == nil {
		return nil
	}
	return &action{applied, p.arguments()}
}
