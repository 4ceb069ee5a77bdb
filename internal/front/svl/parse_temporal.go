package svl

// Claims about time: `always`, `eventually` and `leads to`. None of those words is reserved, so a macro or a signal may have one as its name.

import (
	"slices"

	"ccscheck/internal/base/parsing"
)

func isLast(t parsing.Token) bool { return t.Kind == parsing.End || t.Kind == parsing.Bad }

func (p *parser) isLeadsTo(t parsing.Token) bool { return t.Text == "leads" && p.After(t).Text == "to" }

// startsTemporal reports whether the token is `always` or `eventually`, and not the name of a signal or of a macro.
func (p *parser) startsTemporal() bool {
	next := p.Peek()
	if !p.Is("always", "eventually") || next.Text == "[" {
		return false
	}
	for depth := 0; !isLast(next) && (depth > 0 || next.Text == "("); next = p.After(next) {
		switch next.Text {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return next.Text != "refines" && next.Text != "equals" && !p.isLeadsTo(next)
}

func (p *parser) temporal(c *claim) {
	always := p.Next().Text == "always"
	switch {
	case always && p.acceptBeforeOperand("eventually"):
		c.Kind = AlwaysEventually
	case always:
		c.Kind = Always
	case p.acceptBeforeOperand("always"):
		c.Kind = EventuallyAlways
	default:
		c.Kind = Eventually
	}
	c.test = p.stateTest()
	if c.Kind == Always && p.Is("fairly") {
		p.FailAt(p.Pos(), `found "fairly", but always is about every state, so fairness makes no difference`)
	}
	c.Fairly = p.Accept("fairly")
}

// acceptBeforeOperand takes a word, unless what follows shows that it is a variable.
func (p *parser) acceptBeforeOperand(word string) bool {
	next := p.Peek()
	isOperand := next.Kind == parsing.Number || next.Text == "(" || next.Text == "!" ||
		next.Kind == parsing.Word && !slices.Contains(topWords, next.Text) && !slices.Contains([]string{"and", "or", "fairly"}, next.Text)
	return p.AcceptIf(p.Is(word) && isOperand)
}

// comesToLeads reports whether the claim is an expression and then `leads to`.
func (p *parser) comesToLeads() bool {
	ends := slices.Concat(topWords, statementWords, []string{";", "{", "refines", "equals"})
	for t := p.Token; !isLast(t) && !slices.Contains(ends, t.Text); t = p.After(t) {
		if p.isLeadsTo(t) {
			return t != p.Token
		}
	}
	return false
}

// leadsTo reads what follows the first side. Only the resolver can tell a signal from a variable.
func (p *parser) leadsTo(c *claim, first *expr) {
	p.Expect("leads")
	p.Expect("to")
	c.Kind, c.Anyone = LeadsTo, p.Accept("any")
	if p.Is(statementWords...) {
		p.Unexpected("the bare name of a signal, such as cs")
	}
	c.signals = []*expr{first, p.stateTest()}
	c.Fairly = p.Accept("fairly")
}

func (p *parser) stateTest() *expr {
	e := p.expr()
	p.refuseLoneEquals()
	return e
}
