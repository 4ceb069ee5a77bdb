package svl

// Statements, by recursive descent.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

type parser struct {
	*parsing.Stream
	*recovering // nil, but for a survey
}

var (
	statementWords = strings.Fields("skip if while iter atomic sig assert local seq par")
	topWords       = strings.Fields("const enum var macro thread overseer context program delay group check refute")
	// The last of these belong to the data of CCS, in which formulas are written.
	reserved = slices.Concat(statementWords, topWords, strings.Fields("then else do true false in for and or not bag"))
)

func (p *parser) name(what string) Name {
	if p.Is(reserved...) || p.Is("_") {
		p.FailAt(p.Pos(), "found the reserved word %s, wanted %s", p.Token, what)
	} else if p.Token.Kind != parsing.Word {
		p.Unexpected(what)
	}
	pos := p.Pos()
	if p.recovering != nil {
		p.named[pos.Offset] = true
	}
	return Name{p.Next().Text, pos}
}

// list reads one item or more, with commas between.
func list[Item any](p *parser, item func() Item) []Item {
	items := []Item{item()}
	for p.Accept(",") {
		items = append(items, item())
	}
	return items
}

// bracketed reads a list in parentheses, if there is one. It may be empty.
func bracketed[Item any](p *parser, item func() Item) (items []Item) {
	if p.Accept("(") {
		if !p.Is(")") {
			items = list(p, item)
		}
		p.Expect(")", ",")
	}
	return items
}

// statements reads up to one of some closing signs. A ";" is needed only between two statements on one line.
func (p *parser) statements(closers ...string) *stmt {
	s := &stmt{pos: p.Pos(), kind: Seq}
	for !p.Is(closers...) && p.Err == nil {
		if p.Accept(";") {
			continue
		}
		start := p.Token
		s.body = append(s.body, p.statement())
		if !p.Accept(";") && !p.Is(closers...) && !p.mayOmitSemicolon(start.Offset) {
			p.refuseHabit()
			p.Expect(closers[0], ";")
		}
		if closers[0] == "}" && p.recoverInBlock(start) {
			s.body[len(s.body)-1] = &stmt{pos: diag.Pos{Source: p.Source, Offset: start.Offset}, kind: Seq}
		}
	}
	return s
}

// mayOmitSemicolon reports whether the token starts a line or follows a block.
func (p *parser) mayOmitSemicolon(from int) bool {
	before := strings.TrimRight(p.Source.Text[min(from, p.Token.Offset):p.Token.Offset], " \t")
	for open := 0; strings.HasSuffix(before, "*/") && open >= 0; {
		if open = strings.LastIndex(before[:len(before)-2], "/*"); open >= 0 {
			before = strings.TrimRight(before[:open], " \t")
		}
	}
	return p.Token.Kind != parsing.End && !p.Is(topWords...) && before != "" && strings.ContainsAny(before[len(before)-1:], "}\r\n")
}

func (p *parser) block() *stmt {
	p.Expect("{")
	s := p.statements("}")
	p.Expect("}")
	return s
}

func (p *parser) statement() *stmt {
	p.Enter()
	defer p.Leave()
	var label Name
	if p.Token.Kind == parsing.Word && p.Peek().Text == ":" {
		label = p.name("a label")
		p.Next()
	}
	s := &stmt{pos: p.Pos(), label: label}
	switch {
	case p.Is("{"):
		s.kind, s.body = Seq, p.block().body
	case p.Accept("skip"):
		s.kind = Seq
	case p.Is("seq", "par"):
		s.kind = map[string]Kind{"seq": Seq, "par": Par}[p.Next().Text]
		p.Expect("(")
		s.body = list(p, func() *stmt { return p.operand() })
		p.Expect(")", ",")
	case p.Accept("if"):
		s.kind, s.expr = If, p.condition("then")
		s.body = []*stmt{p.statement(), {pos: s.pos}}
		if p.Is(";") && p.Peek().Text == "else" {
			p.Next()
		}
		if p.Accept("else") {
			s.body[1] = p.statement()
		}
	case p.Accept("while"):
		s.kind, s.expr = While, p.condition("do")
		s.body = []*stmt{p.statement()}
	case p.Accept("iter"):
		s.kind, s.expr, s.body = While, &expr{Name: Name{Pos: s.pos}, form: numberForm, value: 1}, []*stmt{p.statement()}
	case p.Accept("atomic"):
		s.kind, s.body = Atomic, []*stmt{p.statement()}
	case p.Accept("sig"):
		p.Expect("(")
		s.kind, s.signal = Signal, p.name("the name of a signal")
		p.Expect(")")
	case p.Accept("assert"):
		s.kind, s.expr = Assert, p.expr()
		p.refuseLoneEquals()
	case p.Accept("local"):
		s.kind, s.declared = Declare, p.declarations(false)
		if p.Accept("in") {
			return &stmt{pos: s.pos, label: label, body: []*stmt{{pos: s.pos, kind: Declare, declared: s.declared}, p.statement()}}
		}
	default:
		p.assignmentOrUse(s)
	}
	return s
}

// operand reads the statements between two commas.
func (p *parser) operand() *stmt {
	if p.Is(")", ",") {
		p.Unexpected("a statement")
	}
	s := p.statements(")", ",")
	if len(s.body) == 1 {
		return s.body[0]
	}
	return s
}

// condition reads an expression and the word after it, which a block does not need.
func (p *parser) condition(word string) *expr {
	e := p.expr()
	if p.refuseLoneEquals(); !p.Is("{") {
		p.refuseHabit()
		p.Expect(word)
	}
	if p.Is(";") {
		p.Unexpected("a statement, such as skip")
	}
	return e
}

func (p *parser) assignmentOrUse(s *stmt) {
	switch {
	case p.Is("var"):
		p.FailAt(p.Pos(), `found "var" inside a thread or a macro; write "local", or close the block with "}"`)
	case p.Is("for"):
		p.refuseHabit()
	case p.Token.Kind != parsing.Word || p.Is(reserved...):
		p.Unexpected("a statement")
	}
	switch e := p.reference(); {
	case e.form != callForm && p.Accept(":="):
		s.kind, s.target, s.expr = Assign, e, p.expr()
	case p.Is("="):
		p.FailAt(p.Pos(), `found "="; write ":=" to assign`)
	case p.Is(":="):
		p.FailAt(e.Pos, "an element of an array is written %s[…]", e.Text)
	case p.Is("["):
		p.FailAt(p.Pos(), "an array has one index")
	case e.form == indexForm || p.Is("==", "<", "+", "-"):
		p.Expect(":=")
	default:
		p.refuseStrayWord(e)
		s.kind, s.expr = useKind, e
	}
}

// declarations reads some names that share a range and what follows it. With no range, each has its own initial value.
func (p *parser) declarations(shared bool) (all []*declaration) {
	for pending := 0; p.Err == nil; {
		d := &declaration{Name: p.name("the name of a variable")}
		if p.Accept("[") {
			d.indices = p.span("the indices, such as 1..N")
			p.Expect("]")
		}
		all = append(all, d)
		if shared && !p.Is(",", ":") {
			p.Unexpected(`":" and a range, such as 0..3 or bool`)
		}
		if p.Accept(":") {
			p.traits(d, shared)
			for _, other := range all[pending:] {
				other.values, other.initial, other.dirty, other.wraps = d.values, d.initial, d.dirty, d.wraps
			}
			pending = len(all)
		} else if p.Is("=", ":=") {
			d.initial, pending = p.initial(), len(all)
		}
		if !p.Accept(",") {
			break
		}
	}
	return all
}

func (p *parser) traits(d *declaration, shared bool) {
	at := Name{Pos: p.Pos()}
	if p.Accept("bool") {
		d.values = &span{&expr{Name: at, form: numberForm}, &expr{Name: at, form: numberForm, value: 1}}
	} else {
		if p.Is("array") {
			p.refuseHabit()
		}
		d.values = p.span("bool or a range, such as 0..3")
	}
	for {
		switch {
		case p.Is("=", ":=") && d.initial == nil:
			d.initial = p.initial()
		case p.Accept("wraps"):
			d.wraps = true
		case p.Is("dirty") && !shared:
			p.FailAt(p.Pos(), "a local cannot be dirty, since no other thread reads it")
		case p.Accept("dirty"):
			if d.dirty = (&expr{Name: at, form: numberForm, value: 1}); p.Accept("if") {
				d.dirty = p.expr()
			}
		default:
			return
		}
	}
}

// initial reads one value, or a list with one for each element.
func (p *parser) initial() []*expr {
	if p.Next(); !p.Accept("[") {
		return []*expr{p.expr()}
	}
	values := list(p, p.expr)
	p.Expect("]", ",")
	return values
}

func (p *parser) span(what string) *span {
	first := p.Token
	if p.Is("[", "{") {
		p.Unexpected(what)
	}
	low := p.expr()
	if p.Token.Kind != parsing.Bad && !p.Is("..") {
		p.FailAt(low.Pos, `found %q, wanted %s`, diag.Shorten(p.textFrom(first.Offset), 40), what)
	}
	p.Expect("..")
	return &span{low, p.expr()}
}
