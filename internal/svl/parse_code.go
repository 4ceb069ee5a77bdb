package svl

// Statements and expressions, by recursive descent.

import (
	"slices"
	"strconv"
	"strings"

	"ccscheck/internal/parsing"
)

type parser struct {
	*parsing.Stream
}

var (
	statementWords = strings.Fields("skip if while iter atomic sig assert local seq par")
	topWords       = strings.Fields("const enum var macro thread overseer context program delay group check refute")
	// The last of these belong to the data of CCS, in which formulas are written.
	reserved = slices.Concat(statementWords, topWords, strings.Fields("then else do true false in for and or not bag"))
)

func (p *parser) name(what string) Name {
	if p.Token.Kind != parsing.Word || slices.Contains(reserved, p.Token.Text) {
		p.Unexpected(what)
	}
	pos := p.Pos()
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
		start := p.Token.Offset
		s.body = append(s.body, p.statement())
		if !p.Accept(";") && !p.Is(closers...) && !p.mayOmitSemicolon(start) {
			p.Expect(closers[0], ";")
		}
	}
	return s
}

// mayOmitSemicolon reports whether the token starts a line or follows a block.
func (p *parser) mayOmitSemicolon(from int) bool {
	before := strings.TrimRight(p.Source.Text[min(from, p.Token.Offset):p.Token.Offset], " \t")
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
	switch {
	case p.Is("=", ":="):
		p.FailAt(p.Pos(), `found %s in a condition; write "==" to compare`, p.Token)
	case !p.Is("{"):
		p.Expect(word)
	}
	return e
}

func (p *parser) assignmentOrUse(s *stmt) {
	if p.Token.Kind != parsing.Word || slices.Contains(reserved, p.Token.Text) {
		p.Unexpected("a statement")
		return
	}
	switch e := p.reference(); {
	case e.form != callForm && p.Accept(":="):
		s.kind, s.target, s.expr = Assign, e, p.expr()
	case p.Is("="):
		p.FailAt(p.Pos(), `found "="; write ":=" to assign`)
	case e.form == indexForm:
		p.Expect(":=")
	default:
		s.kind, s.expr = useKind, e
	}
}

// declarations reads some names that share a range and what follows it. With no range, each has its own initial value.
func (p *parser) declarations(shared bool) (all []*declaration) {
	for pending := 0; p.Err == nil; {
		d := &declaration{Name: p.name("the name of a variable")}
		if p.Accept("[") {
			d.indices = p.span()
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
		d.values = p.span()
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

func (p *parser) span() *span {
	low := p.expr()
	p.Expect("..")
	return &span{low, p.expr()}
}

// levels lists the binary operators, loosest first.
var levels = []map[string]Op{
	{"||": Or, "or": Or},
	{"&&": And, "and": And},
	{"==": Equal, "!=": Unequal, "<": Less, "<=": AtMost, ">": Greater, ">=": AtLeast},
	{"+": Add, "-": Subtract},
	{"*": Multiply, "/": Divide, "%": Remainder},
}

const comparisons = 2

func (p *parser) expr() *expr { return p.binary(0) }

func (p *parser) binary(level int) *expr {
	if level == len(levels) {
		return p.unary()
	}
	if level == comparisons && p.Is("not") {
		return p.prefixed(Not, func() *expr { return p.binary(level) })
	}
	left := p.binary(level + 1)
	for chained := 0; ; chained++ {
		op, ok := levels[level][p.Token.Text]
		if !ok {
			return left
		}
		if level == comparisons && chained > 0 {
			p.FailAt(p.Pos(), "comparisons do not chain; join them with &&")
		}
		at := Name{Pos: p.Pos()}
		p.Next()
		p.Enter() // a chain is as deep as it is long
		defer p.Leave()
		left = &expr{Name: at, op: op, args: []*expr{left, p.binary(level + 1)}}
	}
}

func (p *parser) prefixed(op Op, operand func() *expr) *expr {
	p.Enter()
	defer p.Leave()
	at := Name{Pos: p.Pos()}
	p.Next()
	if op == Subtract {
		return &expr{Name: at, op: op, args: []*expr{{Name: at, form: numberForm}, operand()}}
	}
	return &expr{Name: at, op: op, args: []*expr{operand()}}
}

func (p *parser) unary() *expr {
	p.Enter()
	defer p.Leave()
	e := &expr{Name: Name{Pos: p.Pos()}, form: numberForm}
	switch {
	case p.Is("!"):
		return p.prefixed(Not, p.unary)
	case p.Is("-"):
		return p.prefixed(Subtract, p.unary)
	case p.Accept("("):
		e = p.expr()
		p.Expect(")")
	case p.Accept("true"):
		e.value = 1
	case p.Accept("false"):
	case p.Token.Kind == parsing.Number:
		var err error
		if e.value, err = strconv.ParseInt(p.Token.Text, 10, 64); err != nil {
			p.Unexpected("a whole number of up to 64 bits")
		}
		p.Next()
	case p.Token.Kind == parsing.Word && !slices.Contains(reserved, p.Token.Text):
		return p.reference()
	default:
		p.Unexpected("an expression")
	}
	return e
}

// reference reads a name, with its index or its arguments.
func (p *parser) reference() *expr {
	e := &expr{Name: p.name("a name"), form: nameForm}
	if p.Accept("[") {
		e.form, e.args = indexForm, list(p, p.expr)
		p.Expect("]")
	} else if p.Is("(") {
		e.form, e.args = callForm, bracketed(p, p.argument)
	}
	return e
}

// argument reads an expression or, for a macro, statements. What starts as an expression
// is the first statement if ":=" or ";" follows it.
func (p *parser) argument() *expr {
	p.Enter()
	defer p.Leave()
	at := Name{Pos: p.Pos()}
	if p.Is("{") || p.Is(statementWords...) || p.Peek().Text == ":" {
		return &expr{Name: at, form: stmtForm, stmt: p.operand()}
	}
	e := p.expr()
	first := &stmt{pos: at.Pos, kind: useKind, expr: e}
	if (e.form == nameForm || e.form == indexForm) && p.Accept(":=") {
		first = &stmt{pos: at.Pos, kind: Assign, target: e, expr: p.expr()}
	} else if !p.Is(";") || e.form != nameForm && e.form != callForm {
		return e
	}
	if !p.Accept(";") && !p.Is(")", ",") && !p.mayOmitSemicolon(at.Pos.Offset) {
		p.Expect(")", ";")
	}
	rest := p.statements(")", ",")
	return &expr{Name: at, form: stmtForm, stmt: &stmt{pos: at.Pos, body: append([]*stmt{first}, rest.body...)}}
}
