package translate_test

// The text of a random program. Each statement has a line of its own, which printing notes in the tree.

import "fmt"

func (p *program) print(format string, args ...any) {
	p.lines++
	fmt.Fprintf(&p.text, format+"\n", args...)
}

func (v *variable) declaration() string {
	text := v.name
	if v.array {
		text += fmt.Sprintf("[%d..%d]", v.first, v.first+1)
	}
	if v.ranged {
		text += fmt.Sprintf(": %d..%d", v.low, v.high)
	}
	if v.dirty {
		text += " dirty"
	}
	if v.wraps {
		text += " wraps"
	}
	return text
}

// cell names the one at an offset from the first.
func (v *variable) cell(offset int) string {
	if v.array {
		return fmt.Sprintf("%s[%d]", v.name, v.first+offset)
	}
	return v.name
}

// show gives an expression for the line that is printed next.
func (p *program) show(e *expr) string {
	switch e.line = p.lines + 1; e.op {
	case "number":
		return fmt.Sprint(e.value)
	case "param":
		return "i"
	case "ref":
		if e.of.array {
			return e.of.name + "[" + p.show(e.args[0]) + "]"
		}
		return e.of.name
	case "!":
		return "!" + p.show(e.args[0])
	case "neg":
		return "-(" + p.show(e.args[0]) + ")"
	case "min", "max":
		return e.op + "(" + p.show(e.args[0]) + ", " + p.show(e.args[1]) + ")"
	}
	return "(" + p.show(e.args[0]) + " " + e.op + " " + p.show(e.args[1]) + ")"
}

func (p *program) printStmt(s *stmt) {
	block := func(head string, body *stmt, tail string) {
		p.print("%s", head)
		p.printStmt(body)
		p.print("%s", tail)
	}
	switch s.line = p.lines + 1; s.op + s.name {
	case "seq":
		for _, part := range s.body {
			p.printStmt(part)
		}
	case "skip":
		p.print("skip;")
	case "spin":
		p.print("iter skip;")
	case "assign":
		p.print("%s := %s;", p.show(s.target), p.show(s.expr))
	case "assert":
		p.print("assert %s;", p.show(s.expr))
	case "if":
		block("if "+p.show(s.expr)+" {", s.body[0], "}")
		block("else {", s.body[1], "};")
	case "while":
		block("while "+p.show(s.expr)+" do {", s.body[0], "};")
	case "iter", "atomic":
		block(s.op+" {", s.body[0], "};")
	case "local":
		head := "{ local " + s.local.declaration()
		if s.expr != nil {
			head += " = " + p.show(s.expr)
		}
		block(head+";", s.body[0], "};")
	case "useEACH":
		block("EACH({", s.passed, "});")
	case "useADD":
		p.print("ADD(%s, %s);", p.show(s.target), p.show(s.expr))
		for _, argument := range []*expr{s.target, s.expr} {
			if len(argument.args) == 0 {
				argument.line = s.body[0].line // a plain name is read where the macro has it
			}
		}
	case "useSAY":
		p.print("SAY(%s);", s.body[0].name)
	default:
		p.print("sig(%s);", s.name)
	}
}
