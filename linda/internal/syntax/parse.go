package syntax

// Recursive descent over views, bodies and primitives. Few words are reserved:
// the token after a word tells a keyword from a name, so a process may be called read or choice.

import (
	"slices"
	"strings"

	"ccscheck/internal/diag"
	"ccscheck/linda"
)

var (
	operations = map[string]linda.Kind{
		"out": linda.Out, "in": linda.In, "read": linda.Read, "inp": linda.Inp, "readp": linda.Readp, "eval": linda.Eval,
	}
	types = map[string]Type{"int": Int, "str": Str}

	operationWords = []string{"out", "in", "read", "inp", "readp", "eval"}
	bodyWords      = append([]string{"random", "rep", "if", "choice"}, operationWords...)

	notProcesses = []string{"NIL", "then", "else", "endspec"}
	notVariables = []string{"int", "str", "then", "else", "DIV", "MOD", "AND", "OR", "NOT", "CNT"}
)

func (p *parser) file() []*View {
	p.token = scan(p.source.Text, 0)
	views := []*View{p.view()}
	for p.token.kind != endToken {
		views = append(views, p.view())
	}
	return views
}

func (p *parser) view() *View {
	p.expect("spec")
	view := &View{Pos: p.pos()}
	if p.startsProcess() {
		p.unexpected("the name of the view")
	}
	view.Name = p.name("the name of the view")
	p.accept(";")
	for p.accept("var") {
		for more := true; more; more = p.startsDeclaration() {
			p.declaration(view)
		}
	}
	p.expect("process", "var")
	for more := true; more; more = p.accept("process") {
		process := &Process{Pos: p.pos(), Index: len(view.Processes)}
		if p.is(notProcesses...) {
			p.failAt(p.pos(), "%s is a keyword; to name a process so, put it in quotes", p.token.text)
		}
		process.Name = p.name("the name of a process")
		p.expect("=")
		process.Body = p.body()
		view.Processes = append(view.Processes, process)
		p.accept(";")
	}
	if p.is("var") {
		p.failAt(p.pos(), "variables are declared before the first process")
	}
	p.expect("endspec", "process")
	p.accept(";")
	return view
}

// startsProcess reports whether the token begins `process NAME =`.
func (p *parser) startsProcess() bool {
	return p.is("process") && p.after(p.lastOfName(p.peek())).text == "="
}

// lastOfName gives the last token of the name of a view or process that starts at t. Hyphens join its parts.
func (p *parser) lastOfName(t token) token {
	for t.kind == wordToken || t.kind == numberToken {
		rest, hyphen := strings.CutPrefix(p.source.Text[t.end():], "-")
		if !hyphen || wordAt(rest) == "" {
			break
		}
		t = token{wordToken, t.end() + 1, wordAt(rest)}
	}
	return t
}

// name reads the name of a view or a process.
func (p *parser) name(wanted string) string {
	switch first := p.token; first.kind {
	case stringToken:
		return p.next().content()
	case wordToken:
		p.token = p.lastOfName(first)
		return p.source.Text[first.offset:p.next().end()]
	}
	p.unexpected(wanted)
	return ""
}

func (p *parser) startsDeclaration() bool {
	following := p.peek().text
	return p.token.kind == wordToken && (following == "," || following == ":" || types[following] != 0 && !p.is("process", "var"))
}

func (p *parser) declaration(view *View) {
	first := len(view.Vars)
	for more := true; more; more = p.accept(",") {
		switch {
		case p.is(notVariables...):
			p.failAt(p.pos(), "%s is a keyword, and cannot name a variable", p.token.text)
		case p.token.kind != wordToken || p.startsProcess():
			p.unexpected("the name of a variable")
		case len(view.Vars) == maxVariables:
			p.failAt(p.pos(), "the view has more variables than the limit of 1,000")
		}
		at := p.pos()
		view.Vars = append(view.Vars, &Var{Pos: at, Name: p.next().text, Index: len(view.Vars)})
	}
	p.expect(":", ",")
	if !p.is("int", "str") {
		p.unexpected("the type int or str", "int", "str")
	}
	declared := types[p.next().text]
	for _, v := range view.Vars[first:] {
		v.Type = declared
	}
	p.expect(";")
}

func (p *parser) body() *Body {
	p.enter()
	defer p.leave()
	body := &Body{}
	for p.startsStep() {
		body.Steps = append(body.Steps, p.step())
		if p.token.kind == endToken || p.is(";", ")", "|", "else", "endspec", "process") {
			p.unexpected(`"." and what comes next; write ".NIL" if the instance may end here`)
		}
		p.expect(".")
	}
	body.Tail = p.tail()
	if p.is(".") {
		p.failAt(p.pos(), `found ".", but nothing can follow NIL, a process name, an if or a choice`)
	}
	return body
}

// opens reports whether the token is one of some keywords, with "(" after it.
func (p *parser) opens(keywords ...string) bool { return p.is(keywords...) && p.peek().text == "(" }

func (p *parser) startsStep() bool {
	if p.is("not") { // a jump, if what follows can follow a body
		return !slices.Contains([]string{";", ")", "|", "else", "endspec", "process"}, p.peek().text)
	}
	return p.is("*") || p.opens("random", "rep") || p.opens(operationWords...)
}

func (p *parser) tail() Tail {
	const wanted = "a primitive, random, rep, if, choice, NIL or a process name"
	at := p.pos()
	switch {
	case p.is("NIL") && p.lastOfName(p.token) == p.token:
		p.next()
		return &Nil{at}
	case p.opens("choice"):
		return p.choice()
	case p.opens("if"):
		return p.conditional()
	case p.is("NOT") && operations[p.peek().text] != 0:
		p.failAt(at, "NOT is for expressions; write not before a primitive")
	case p.is("if") && p.peek().kind == wordToken && !slices.Contains([]string{"else", "endspec", "process"}, p.peek().text):
		p.failAt(at, "write a conditional in brackets: if (condition then … else …)")
	case p.is(notProcesses...) && p.lastOfName(p.token) == p.token || p.startsProcess():
		p.unexpected(wanted)
	case p.token.kind == wordToken && p.peek().text == "(":
		p.unexpected(wanted+` without "("`, bodyWords...)
	}
	return &Jump{Pos: at, Name: p.name(wanted)}
}

func (p *parser) choice() *Choice {
	choice := &Choice{Pos: p.pos()}
	p.next()
	p.expect("(")
	p.accept("|")
	for more := true; more; more = p.accept("|") {
		choice.Alternatives = append(choice.Alternatives, p.body())
	}
	p.expect(")", "|")
	return choice
}

func (p *parser) conditional() *If {
	branch := &If{Pos: p.pos()}
	p.next()
	p.expect("(")
	if p.opens("inp", "readp") {
		branch.Test = p.primitive()
	} else {
		p.operators = 0
		branch.Cond = p.expr()
	}
	p.expect("then")
	branch.Then = p.body()
	p.expect("else")
	branch.Else = p.body()
	p.expect(")")
	return branch
}

func (p *parser) step() Step {
	switch {
	case p.opens("random"):
		random := &Random{Pos: p.pos()}
		p.next()
		p.expect("(")
		for more := true; more; more = p.accept(".") {
			p.operators = 0
			random.Primitives = append(random.Primitives, p.primitive())
		}
		p.expect(")", ".")
		return random
	case p.opens("rep"):
		return p.rep()
	}
	p.operators = 0
	return p.primitive()
}

func (p *parser) rep() *Rep {
	if p.reps++; p.reps > maxReps {
		p.failAt(p.pos(), "reps are nested more deeply than the limit of 100")
	}
	defer func() { p.reps-- }()
	rep := &Rep{Pos: p.pos()}
	p.next()
	p.expect("(")
	rep.Min, rep.Max = p.bound(0), p.bound(Unbounded)
	for more := true; more; more = p.accept(".") {
		rep.Steps = append(rep.Steps, p.step())
	}
	p.expect(")", ".")
	return rep
}

// bound reads a bound of a rep, and the comma after it.
func (p *parser) bound(omitted int64) int64 {
	if p.accept(",") {
		return omitted
	}
	if p.token.kind != numberToken {
		p.unexpected(`a bound of 0 or more, or ",", as in rep(1, 3, …) and rep(,, …)`)
	}
	n := p.integer("")
	p.expect(",")
	return n
}

func (p *parser) primitive() *Primitive {
	p.enter()
	defer p.leave()
	primitive := &Primitive{Pos: p.pos(), Op: operations[p.token.text]}
	switch {
	case p.accept("*"):
		primitive.Form = Any
	case p.accept("not"):
		primitive.Form, primitive.Negated = Not, p.primitive()
	case primitive.Op == 0:
		p.unexpected(`a primitive: out, in, read, inp, readp, eval, not or "*"`, append([]string{"not"}, operationWords...)...)
	default:
		p.next()
		p.expect("(")
		if p.is("*") && p.peek().text != "," {
			p.next()
			primitive.Form = AnyTuple
			p.expect(")")
			break
		}
		primitive.Form = Tuple
		for more := true; more; more = p.accept(",") {
			primitive.Fields = append(primitive.Fields, p.field())
		}
		p.expect(")", ",")
	}
	return primitive
}

func (p *parser) field() Field {
	field := Field{Pos: p.pos()}
	formal := p.accept("?")
	switch {
	case p.is("int", "str"):
		field.Kind, field.Type = Actual, types[p.next().text]
		if formal {
			field.Kind = Formal
		}
	case formal && p.token.kind == wordToken:
		field.Kind, field.Name = Bind, p.next().text
	case formal:
		p.unexpected(`int, str or a variable after "?"`)
	case p.is("*"):
		p.failAt(p.pos(), `"*" stands for a whole tuple; for one field write int, str, ?int or ?str`)
	case p.is(")", ","):
		p.unexpected("a field")
	default:
		field.Kind, field.Expr = Value, p.expr()
	}
	return field
}

// spelt gives a process name as a specification must write it.
func spelt(name string) string {
	p := parser{source: &diag.Source{Text: name}}
	if first := scan(name, 0); first.kind == wordToken && first.offset == 0 &&
		p.lastOfName(first).end() == len(name) && !slices.Contains(notProcesses, name) {
		return name
	}
	return linda.Str(name).String()
}
