package svl

// Declarations and claims, by recursive descent.

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parsing"
)

func parse(ctx context.Context, source *diag.Source) (*file, error) {
	p, f := &parser{Stream: parsing.NewStream(ctx, source, scan)}, &file{source: source}
	for p.Token.Kind != parsing.End {
		start := p.Token.Offset
		p.declaration(f)
		p.endDeclaration(start)
	}
	return f, p.Err
}

func (p *parser) endDeclaration(start int) {
	if !p.Accept(";") && p.Token.Kind != parsing.End && !p.Is(topWords...) && !p.mayOmitSemicolon(start) {
		p.Unexpected(`";"`, "fairly", "dirty", "wraps")
	}
}

func (p *parser) declaration(f *file) {
	switch at := p.Pos(); {
	case p.Accept("const"):
		f.constants = append(f.constants, list(p, func() constant {
			name := p.name("the name of a constant")
			p.Expect("=")
			return constant{Name: name, value: p.expr()}
		})...)
	case p.Accept("enum"):
		for i, name := range p.names("a name") {
			f.constants = append(f.constants, constant{Name: name, place: int64(i)})
		}
	case p.Accept("var"):
		f.variables = append(f.variables, p.declarations(true)...)
	case p.Accept("macro"):
		f.macros = append(f.macros, &macro{p.name("the name of a macro"), p.parameters(), p.block()})
	case p.Accept("thread"):
		t := &thread{Name: p.name("the name of a thread"), params: bracketed(p, p.binder)}
		if p.distinct(namesOf(t.params), "is a parameter twice"); p.Accept("owns") {
			t.owns = list(p, p.reference)
		}
		t.body, f.threads = p.statement(), append(f.threads, t)
	case p.Accept("overseer"):
		o := &overseer{Name: p.name("the name of an overseer")}
		p.Expect("watches")
		o.watched = p.names("the name of a variable")
		o.body, f.overseers = p.block(), append(f.overseers, o)
	case p.Accept("context"):
		f.contexts = append(f.contexts, p.context())
	case p.Accept("program"):
		if f.program != nil {
			p.FailAt(at, "a file has one program")
		}
		f.program = p.statement()
	case p.Accept("delay"):
		f.delays = append(f.delays, list(p, p.delay)...)
	case p.Accept("group"):
		f.groups = append(f.groups, &group{parts: list(p, p.group)})
	case p.Is("check", "refute"):
		f.claims = append(f.claims, p.claim())
	default:
		if p.Is(statementWords...) || p.Peek().Text == ":=" {
			p.FailAt(at, "found %s outside a thread; code goes in thread Name { … }, and a claim starts with check", p.Token)
		}
		p.refuseHabit()
		p.Unexpected("a declaration such as var, thread or check", topWords...)
	}
}

func (p *parser) names(what string) []Name { return list(p, func() Name { return p.name(what) }) }

func (p *parser) parameters() []Name {
	params := bracketed(p, func() Name { return p.name("the name of a parameter") })
	p.distinct(params, "is a parameter twice")
	return params
}

// distinct refuses a name that is in a list twice, since the first would have no effect.
func (p *parser) distinct(names []Name, fault string) {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.Text] {
			p.FailAt(name.Pos, "%s %s", name.Text, fault)
		}
		seen[name.Text] = true
	}
}

func namesOf(binders []binder) (names []Name) {
	for _, b := range binders {
		names = append(names, b.Name)
	}
	return names
}

// textFrom gives the words from an offset up to the token, on one line and without comments.
func (p *parser) textFrom(start int) string {
	var text strings.Builder
	for t, end := scan(p.Source.Text, min(start, p.Token.Offset)), start; t.Offset < p.Token.Offset || p.Token.Kind == parsing.End; t = p.After(t) {
		if t.Kind == parsing.End || t.Kind == parsing.Bad {
			break
		} else if t.Offset > end {
			text.WriteString(" ")
		}
		text.WriteString(t.Text)
		end = t.End()
	}
	return text.String()
}

func (p *parser) binder() binder {
	b := binder{Name: p.name("a name")}
	if !p.Accept("in") {
		p.Unexpected(`"in" and the values of ` + b.Text + ", such as 1..N")
	}
	if !p.Accept("{") {
		b.span = p.span("a range such as 1..N, or a set such as {1, 3}")
		return b
	}
	b.list = list(p, func() *expr {
		start := p.Token.Offset
		e := p.expr()
		b.texts = append(b.texts, p.textFrom(start))
		return e
	})
	p.Expect("}", ",")
	return b
}

func (p *parser) delay() delay {
	before := p.name("a label")
	p.Expect("<")
	return delay{before, p.name("a label")}
}

func (p *parser) group() *group {
	p.Enter()
	defer p.Leave()
	if p.Is("(") {
		return &group{parts: bracketed(p, p.group)}
	}
	return &group{member: p.reference()}
}

func (p *parser) context() *contextDecl {
	c := &contextDecl{Name: p.name("the name of a context"), params: p.parameters()}
	for p.Expect("{"); p.Err == nil && !p.Accept("}"); p.Accept(";") {
		if p.Accept("atomic") {
			c.atomic = true
			continue
		}
		var a access
		if a.during = p.Accept("par"); !a.during {
			p.Expect("seq", "par", "atomic", "}")
		}
		if a.writes = p.Accept("writes"); !a.writes {
			p.Expect("reads", "writes")
		}
		targets := list(p, p.reference)
		if a.writes && p.Accept("in") {
			a.values = p.span("a range, such as 0..3")
		}
		if p.Accept("for") {
			if a.binders = list(p, p.binder); p.Accept("if") {
				a.filter = p.expr()
			}
		}
		for _, a.target = range targets {
			c.accesses = append(c.accesses, a)
		}
	}
	return c
}

func (p *parser) claim() *claim {
	c := &claim{used: map[string]bool{}}
	c.Pos, c.Expected = p.Pos(), p.Is("check")
	p.Next()
	if c.titled = p.Token.Kind == parsing.String; c.titled {
		c.Title = strings.Trim(p.Next().Text, `"`)
	}
	if p.Accept("with") {
		for p.setting(c); p.Accept(","); {
			p.setting(c)
		}
		p.distinct(namesOf(c.settings), "is set twice")
		p.Expect(":", ",")
	} else if c.titled {
		p.Expect(":", "with")
	}
	start, text := p.Token.Offset, ""
	if p.Is("|=") {
		p.formula(c)
		text = strings.Join(strings.Fields(c.Formula.Text), " ")
	} else {
		p.property(c)
		text = p.textFrom(start)
	}
	if !c.titled {
		c.Title = text
	}
	return c
}

func (p *parser) setting(c *claim) {
	switch p.Peek().Text {
	case "<":
		c.delays = append(c.delays, p.delay())
	case "in":
		c.settings = append(c.settings, p.binder())
	default:
		name := p.name("a constant or a label")
		p.Expect("=", "in", "<")
		start := p.Token.Offset
		value := p.expr()
		c.settings = append(c.settings, binder{Name: name, list: []*expr{value}, texts: []string{p.textFrom(start)}, fixed: true})
	}
}

// endsWithFairly tells that word from the end of a name of CCS.
var endsWithFairly = regexp.MustCompile(`[\s)}\]/]fairly$`)

// formula takes the text up to ";", or to a line that starts a declaration, as it is, since CCS reads it.
func (p *parser) formula(c *claim) {
	text, start := p.Source.Text, p.Token.End()
	end := start
	for at, last := parsing.SkipBlank(text, end, true); last == nil && text[at] != ';'; at, last = parsing.SkipBlank(text, end, true) {
		if strings.ContainsAny(text[end:at], "\r\n") && slices.Contains(topWords, scan(text, at).Text) {
			break
		}
		if end = at + 1; text[at] == '"' {
			end += strings.IndexByte(text[end:], '"') + 1
		}
	}
	c.Kind, c.Formula = Satisfies, Name{text[start:end], diag.Pos{Source: p.Source, Offset: start}}
	if first := scan(text, start); first.Text == "ltl" {
		c.Ltl, c.Fairly = first.End()-start, endsWithFairly.MatchString(c.Formula.Text)
	}
	if p.Token = scan(text, end); end == start {
		p.Unexpected("a formula")
	}
}

var claimWords = map[string]ClaimKind{
	"assertions": Assertions, "exclusive": Exclusive, "never": Never, "finally": Finally, "terminates": Terminates, "reduces": Reduces,
}

func (p *parser) property(c *claim) {
	if kind, ok := claimWords[p.Token.Text]; ok {
		word := p.Next().Text
		switch c.Kind = kind; kind {
		case Exclusive, Never:
			c.signals = list(p, p.sighting)
			if p.Is("=", "==", "!=", "<", "<=", ">", ">=", "&&", "||") {
				p.FailAt(p.Pos(), "found %s, but %s takes signals; to test variables, write always !(…), or use assert in a thread", p.Token, word)
			}
		case Finally:
			c.test = p.expr()
		case Terminates:
			c.Fairly = p.Accept("fairly")
		default:
		}
		return
	}
	if p.startsTemporal() {
		p.temporal(c)
		return
	}
	if p.comesToLeads() {
		p.leadsTo(c, p.stateTest())
		return
	}
	first, at := p.Token, p.Pos()
	if p.Is("assert") {
		p.FailAt(p.Pos(), `found "assert"; that statement goes in a thread, and its claim is "assertions"`)
	} else if p.Is("{") || p.Is(statementWords...) {
		c.sides[0] = p.statement()
	} else if first.Kind != parsing.Word {
		p.Unexpected("a claim, such as exclusive cs or |= and a formula")
	} else if e := p.reference(); p.Is("leads") {
		p.leadsTo(c, e)
		return
	} else {
		c.sides[0] = &stmt{pos: e.Pos, kind: useKind, expr: e}
	}
	if c.Kind = Refines; p.Accept("equals") {
		c.Kind = Equals
	} else if near := diag.Suggest(first.Text, slices.Values(slices.AppendSeq([]string{"always", "eventually"}, maps.Keys(claimWords)))); near != "" && !p.Is("refines") {
		p.FailAt(at, "found %s, wanted a claim%s", first, near)
	} else if !p.Is("refines") && diag.Nearest(p.Token.Text, slices.Values([]string{"refines", "leads", "equals"})) == "" && p.Token.Kind != parsing.Bad {
		p.FailAt(at, "found %s, wanted a claim: exclusive, never, always, eventually, assertions, terminates, a leads to b, X refines Y, or |= and a formula", first)
	} else {
		p.Expect("refines", "leads", "equals")
	}
	c.sides[1] = p.statement()
	if !p.Accept("in") {
		p.Unexpected(`"in" and the name of a context`)
	}
	c.context = p.reference()
}

func (p *parser) sighting() *expr {
	if p.Token.Kind != parsing.Word || p.Is(reserved...) {
		p.Unexpected("the bare name of a signal, such as cs")
	}
	return p.reference()
}
