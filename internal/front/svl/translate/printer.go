package translate

// Expressions as text in CCS.

import (
	"math"
	"strings"

	"ccscheck/internal/front/svl"
)

// A printer has one buffer, so a deep expression costs no more than its length.
type printer struct {
	strings.Builder
	nameOf func(*svl.Variable) string
}

func (t *translator) exprs(list []*svl.Expr) string {
	p := printer{nameOf: t.nameOf}
	p.list("", list, "")
	return p.String()
}

func (t *translator) expr(e *svl.Expr) string { return t.exprs([]*svl.Expr{e}) }

func (t *translator) test(e *svl.Expr) string {
	p := printer{nameOf: t.nameOf}
	p.test(e)
	return p.String()
}

func (p *printer) list(before string, list []*svl.Expr, after string) {
	p.WriteString(before)
	for i, e := range list {
		if i > 0 {
			p.WriteString(", ")
		}
		p.value(e)
	}
	p.WriteString(after)
}

func (p *printer) around(before string, write func(*svl.Expr), e *svl.Expr, after string) {
	p.WriteString(before)
	write(e)
	p.WriteString(after)
}

func (p *printer) infix(write func(*svl.Expr), e *svl.Expr, sign string) {
	write(e.Args[0])
	p.around(" "+sign+" ", write, e.Args[1], "")
}

// value writes an expression for its value.
func (p *printer) value(e *svl.Expr) {
	switch {
	case e.Op == svl.Number && e.Value == math.MinInt64:
		p.WriteString("(" + itoa(e.Value+1) + " - 1)")
	case e.Op == svl.Number:
		p.WriteString(itoa(e.Value))
	case e.Op == svl.Ref:
		p.WriteString(p.nameOf(e.Variable))
	case e.Op == literal:
		p.WriteString(e.Variable.Text)
	case e.Op == listOf:
		p.list("[", e.Args, "]")
	case e.Op == elementOf:
		p.value(e.Args[0])
		p.list("[", e.Args[1:], "]")
	case e.Op == updated:
		p.list("update(", e.Args, ")")
	case e.Op == svl.Min || e.Op == svl.Max:
		p.list(e.Op.String()+"(", e.Args, ")")
	case e.Op.IsTest():
		p.around("(if ", p.test, e, " then 1 else 0)")
	default:
		p.infix(p.operand, e, e.Op.String())
	}
}

func (p *printer) operand(e *svl.Expr) {
	if svl.Add <= e.Op && e.Op <= svl.Remainder {
		p.around("(", p.value, e, ")")
	} else {
		p.value(e)
	}
}

// test writes an expression for its truth.
func (p *printer) test(e *svl.Expr) {
	switch {
	case e.Op == svl.Not:
		p.around("not (", p.test, e.Args[0], ")")
	case e.Op == svl.And:
		p.infix(p.test, e, "and")
	case e.Op == svl.Or:
		p.WriteString("(")
		p.infix(p.test, e, "or")
		p.WriteString(")")
	case e.Op.IsTest():
		p.infix(p.value, e, e.Op.String())
	default:
		p.around("", p.value, e, " != 0")
	}
}
