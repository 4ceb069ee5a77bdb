package syntax

// Recursive descent over views, bodies and primitives. Few words are reserved:
// the token after a word tells a keyword from a name, so a process may be called read or choice.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
	"ccscheck/linda"
)

type parser struct {
	*parsing.Stream
	reps      int // around the token
	operators int // in the outermost expression that is being read
}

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
	views := []*View{p.view()}
	for p.Token.Kind != parsing.End {
		views = append(views, p.view())
	}
	return views
}

func (p *parser) view() *View {
	p.Expect("spec")
	view := &View{Pos: p.Pos()}
	if p.startsProcess() {
		p.Unexpected("the name of the view")
	}
	view.Name = p.name("the name of the view")
	p.Accept(";")
	for p.Accept("var") {
		for more := true; more; more = p.startsDeclaration() {
			p.declaration(view)
		}
	}
	p.Expect("process", "var")
	for more := true; more; more = p.Accept("process") {
		process := &Process{Pos: p.Pos(), Index: len(view.Processes)}
		if p.Is(notProcesses...) {
			p.FailAt(p.Pos(), "%s is a keyword; to name a process so, put it in quotes", p.Token.Text)
		}
		process.Name = p.name("the name of a process")
		p.Expect("=")
		process.Body = p.body()
		view.Processes = append(view.Processes, process)
		p.Accept(";")
	}
	if p.Is("var") {
		p.FailAt(p.Pos(), "variables are declared before the first process")
	}
	p.Expect("endspec", "process")
	p.Accept(";")
	return view
}

// startsProcess reports whether the token begins `process NAME =`.
func (p *parser) startsProcess() bool {
	return p.Is("process") && p.After(p.lastOfName(p.Peek())).Text == "="
}

// lastOfName gives the last token of the name of a view or process that starts at t. Hyphens join its parts.
func (p *parser) lastOfName(t parsing.Token) parsing.Token {
	for t.Kind == parsing.Word || t.Kind == parsing.Number {
		rest, hyphen := strings.CutPrefix(p.Source.Text[t.End():], "-")
		if !hyphen || wordAt(rest) == "" {
			break
		}
		t = tokenOf(parsing.Word, t.End()+1, wordAt(rest))
	}
	return t
}

// name reads the name of a view or a process.
func (p *parser) name(wanted string) string {
	switch first := p.Token; first.Kind {
	case parsing.String:
		return content(p.Next())
	case parsing.Word:
		p.Token = p.lastOfName(first)
		return p.Source.Text[first.Offset:p.Next().End()]
	}
	p.Unexpected(wanted)
	return ""
}

func (p *parser) startsDeclaration() bool {
	following := p.Peek().Text
	return p.Token.Kind == parsing.Word && (following == "," || following == ":" || types[following] != 0 && !p.Is("process", "var"))
}

func (p *parser) declaration(view *View) {
	first := len(view.Vars)
	for more := true; more; more = p.Accept(",") {
		switch {
		case p.Is(notVariables...):
			p.FailAt(p.Pos(), "%s is a keyword, and cannot name a variable", p.Token.Text)
		case p.Token.Kind != parsing.Word || p.startsProcess():
			p.Unexpected("the name of a variable")
		case len(view.Vars) == maxVariables:
			p.FailAt(p.Pos(), "the view has more variables than the limit of 1,000")
		}
		at := p.Pos()
		view.Vars = append(view.Vars, &Var{Pos: at, Name: p.Next().Text, Index: len(view.Vars)})
	}
	p.Expect(":", ",")
	if !p.Is("int", "str") {
		p.Unexpected("the type int or str", "int", "str")
	}
	declared := types[p.Next().Text]
	for _, v := range view.Vars[first:] {
		v.Type = declared
	}
	p.Expect(";")
}

func (p *parser) body() *Body {
	p.Enter()
	defer p.Leave()
	body := &Body{}
	for p.startsStep() {
		body.Steps = append(body.Steps, p.step())
		if p.Token.Kind == parsing.End || p.Is(";", ")", "|", "else", "endspec", "process") {
			p.Unexpected(`"." and what comes next; write ".NIL" if the instance may end here`)
		}
		p.Expect(".")
	}
	body.Tail = p.tail()
	if p.Is(".") {
		p.FailAt(p.Pos(), `found ".", but nothing can follow NIL, a process name, an if or a choice`)
	}
	return body
}

// opens reports whether the token is one of some keywords, with "(" after it.
func (p *parser) opens(keywords ...string) bool { return p.Is(keywords...) && p.Peek().Text == "(" }

func (p *parser) startsStep() bool {
	if p.Is("not") { // a jump, if what follows can follow a body
		return !slices.Contains([]string{";", ")", "|", "else", "endspec", "process"}, p.Peek().Text)
	}
	return p.Is("*") || p.opens("random", "rep") || p.opens(operationWords...)
}

func (p *parser) tail() Tail {
	const wanted = "a primitive, random, rep, if, choice, NIL or a process name"
	at := p.Pos()
	switch {
	case p.Is("NIL") && p.lastOfName(p.Token) == p.Token:
		p.Next()
		return &Nil{at}
	case p.opens("choice"):
		return p.choice()
	case p.opens("if"):
		return p.conditional()
	case p.Is("NOT") && operations[p.Peek().Text] != 0:
		p.FailAt(at, "NOT is for expressions; write not before a primitive")
	case p.Is("if") && p.Peek().Kind == parsing.Word && !slices.Contains([]string{"else", "endspec", "process"}, p.Peek().Text):
		p.FailAt(at, "write a conditional in brackets: if (condition then … else …)")
	case p.Is(notProcesses...) && p.lastOfName(p.Token) == p.Token || p.startsProcess():
		p.Unexpected(wanted)
	case p.Token.Kind == parsing.Word && p.Peek().Text == "(":
		p.Unexpected(wanted+` without "("`, bodyWords...)
	}
	return &Jump{Pos: at, Name: p.name(wanted)}
}

func (p *parser) choice() *Choice {
	choice := &Choice{Pos: p.Pos()}
	p.Next()
	p.Expect("(")
	p.Accept("|")
	for more := true; more; more = p.Accept("|") {
		choice.Alternatives = append(choice.Alternatives, p.body())
	}
	p.Expect(")", "|")
	return choice
}

func (p *parser) conditional() *If {
	branch := &If{Pos: p.Pos()}
	p.Next()
	p.Expect("(")
	if p.opens("inp", "readp") {
		branch.Test = p.primitive()
	} else {
		p.operators = 0
		branch.Cond = p.expr()
	}
	p.Expect("then")
	branch.Then = p.body()
	p.Expect("else")
	branch.Else = p.body()
	p.Expect(")")
	return branch
}

func (p *parser) step() Step {
	switch {
	case p.opens("random"):
		random := &Random{Pos: p.Pos()}
		p.Next()
		p.Expect("(")
		for more := true; more; more = p.Accept(".") {
			p.operators = 0
			random.Primitives = append(random.Primitives, p.primitive())
		}
		p.Expect(")", ".")
		return random
	case p.opens("rep"):
		return p.rep()
	}
	p.operators = 0
	return p.primitive()
}

func (p *parser) rep() *Rep {
	if p.reps++; p.reps > maxReps {
		p.FailAt(p.Pos(), "reps are nested more deeply than the limit of 100")
	}
	defer func() { p.reps-- }()
	rep := &Rep{Pos: p.Pos()}
	p.Next()
	p.Expect("(")
	rep.Min, rep.Max = p.bound(0), p.bound(Unbounded)
	for more := true; more; more = p.Accept(".") {
		rep.Steps = append(rep.Steps, p.step())
	}
	p.Expect(")", ".")
	return rep
}

// bound reads a bound of a rep, and the comma after it.
func (p *parser) bound(omitted int64) int64 {
	if p.Accept(",") {
		return omitted
	}
	if p.Token.Kind != parsing.Number {
		p.Unexpected(`a bound of 0 or more, or ",", as in rep(1, 3, …) and rep(,, …)`)
	}
	n := p.integer("")
	p.Expect(",")
	return n
}

func (p *parser) primitive() *Primitive {
	p.Enter()
	defer p.Leave()
	primitive := &Primitive{Pos: p.Pos(), Op: operations[p.Token.Text]}
	switch {
	case p.Accept("*"):
		primitive.Form = Any
	case p.Accept("not"):
		primitive.Form, primitive.Negated = Not, p.primitive()
	case primitive.Op == 0:
		p.Unexpected(`a primitive: out, in, read, inp, readp, eval, not or "*"`, append([]string{"not"}, operationWords...)...)
	default:
		p.Next()
		p.Expect("(")
		if p.Is("*") && p.Peek().Text != "," {
			p.Next()
			primitive.Form = AnyTuple
			p.Expect(")")
			break
		}
		primitive.Form = Tuple
		for more := true; more; more = p.Accept(",") {
			primitive.Fields = append(primitive.Fields, p.field())
		}
		p.Expect(")", ",")
	}
	return primitive
}

func (p *parser) field() Field {
	field := Field{Pos: p.Pos()}
	formal := p.Accept("?")
	switch {
	case p.Is("int", "str"):
		field.Kind, field.Type = Actual, types[p.Next().Text]
		if formal {
			field.Kind = Formal
		}
	case formal && p.Token.Kind == parsing.Word:
		field.Kind, field.Name = Bind, p.Next().Text
	case formal:
		p.Unexpected(`int, str or a variable after "?"`)
	case p.Is("*"):
		p.FailAt(p.Pos(), `"*" stands for a whole tuple; for one field write int, str, ?int or ?str`)
	case p.Is(")", ","):
		p.Unexpected("a field")
	default:
		field.Kind, field.Expr = Value, p.expr()
	}
	return field
}

// spelt gives a process name as a specification must write it.
func spelt(name string) string {
	p := parser{Stream: &parsing.Stream{Source: &diag.Source{Text: name}}}
	if first := scan(name, 0); first.Kind == parsing.Word && first.Offset == 0 &&
		p.lastOfName(first).End() == len(name) && !slices.Contains(notProcesses, name) {
		return name
	}
	return linda.Str(name).String()
}
