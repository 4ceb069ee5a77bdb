package cwb

// The productions of files, commands and agents.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

type parser struct{ *parsing.Stream }

// definitions = {"proc" Name "=" process | "set" Name "=" actions}
func parseDefinitions(s *parsing.Stream) *definitions {
	return &definitions{parsing.Repeated(parser{s}.maybeDefinition)}
}

func (p parser) maybeDefinition() *definition {
	d := &definition{}
	switch {
	case p.Accept("proc"):
		d.Agent = p.name()
		p.Expect("=")
		d.Process = p.process()
	case p.Accept("set"):
		d.Set = p.name()
		p.Expect("=")
		d.Actions = p.actions()
	default:
		return nil
	}
	return d
}

// binders gives the usual word for each that starts a definition.
var binders = map[string]string{
	"agent": "agent", "bi": "agent", "pi": "agent", "prop": "prop", "bpi": "prop", "ppi": "prop", "relabel": "relabel",
	"set": "set", "basi": "set", "pasi": "set", "bpsi": "set", "ppsi": "set", "bsi": "set", "psi": "set",
}

func isQuery(word string) bool { return word == "checkprop" || word == "cp" || relations[word] != "" }

// maybeCommand reads a text that is one command. The last of a script may lack its semicolon.
func (p parser) maybeCommand(text *foreign.Text, simulating bool) *command {
	isChoice := simulating && p.Token.Kind == parsing.Number
	if p.Token.Kind == foreign.Upper || !isChoice && !startsWord(p.Token) {
		return nil
	}
	c := &command{Pos: p.Here(), Word: p.Next().Text}
	switch {
	case binders[c.Word] != "" && slices.ContainsFunc(text.Tokens, func(t parsing.Token) bool { return t.Text == "=" }):
		p.binding(c)
	case binders[c.Word] != "":
		p.printed(c)
	case relations[c.Word] != "":
		c.Sides = []*process{p.firstArgument(), p.process()}
		p.Expect(")")
	case isQuery(c.Word):
		c.Subject = p.firstArgument()
		c.Formula = p.formula()
		p.Expect(")")
	case c.Word == "input":
		from := p.Here()
		if p.Is(";") || p.Token.Kind == parsing.End {
			p.Unexpected("a file name")
		}
		p.skipArguments()
		c.Input = strings.Trim(text.Quote(from, p.Here()), `"`)
	case c.Word == "min":
		p.Expect("(")
		c.Made, c.Skipped = p.name(), true
		p.Expect(",")
		p.skipArguments()
	case c.Word == "bind" && simulating:
		c.Made = p.name()
	default:
		c.Skipped = c.Word != "clear"
		p.skipArguments()
	}
	c.EndPos = p.Here()
	if !p.Accept(";") {
		p.ExpectEnd(wantedCommandEnd)
	}
	for i, token := range text.Tokens {
		if token.Kind == foreign.Keyword && i+2 < len(text.Tokens) {
			c.Variables = append(c.Variables, text.Tokens[i+2].Text)
		}
	}
	return c
}

func startsWord(t parsing.Token) bool {
	return t.Kind == foreign.Lower || t.Kind == foreign.Keyword || t.Kind == foreign.Leading
}

// binding = Name ["(" parameter {"," parameter} ")"] "=" body
func (p parser) binding(c *command) {
	switch bound := p.name(); binders[c.Word] {
	case "agent":
		c.Agent = &agentCommand{Name: bound, Params: p.parameters()}
		p.Expect("=")
		c.Agent.Body = p.process()
	case "prop":
		c.Prop = &propCommand{Name: bound, Params: p.parameters()}
		p.Expect("=")
		c.Prop.Body = p.formula()
	case "set":
		p.Expect("=")
		c.Set = &setCommand{Name: bound, Body: p.actions()}
	default:
		p.Expect("=")
		c.Relabel = &relabelCommand{Name: bound, Body: p.relabelling()}
	}
}

// printed reads what a command without "=" would print.
func (p parser) printed(c *command) {
	c.Skipped = true
	if binders[c.Word] == "agent" {
		p.process()
	} else {
		p.name()
	}
}

// firstArgument reads the agent that a query starts with, between its bracket and its comma.
func (p parser) firstArgument() *process {
	p.Expect("(")
	first := p.process()
	p.Expect(",")
	return first
}

// skipArguments passes over the rest of a command that is not run. An "=" or a query there is a slip.
func (p parser) skipArguments() {
	for p.Token.Kind != parsing.End && !p.Is(";", "=") {
		if isQuery(p.Token.Text) && p.Peek().Text == "(" {
			return
		}
		p.Next()
	}
}

func (p parser) name() *name        { return parsing.Need(p.Stream, "a name in upper case", p.maybeName) }
func (p parser) maybeName() *name   { return foreign.MaybeName(p.Stream, foreign.Upper) }
func (p parser) maybeAction() *name { return foreign.MaybeName(p.Stream, foreign.Lower) }

func (p parser) parameters() []*parameter {
	return parsing.Bracketed(p.Stream, "(", ")", "a parameter", p.maybeParameter)
}

func (p parser) maybeParameter() *parameter {
	switch p.Token.Kind {
	case foreign.Upper:
		return &parameter{Name: p.maybeName()}
	case foreign.Lower:
		return &parameter{Action: p.maybeAction()}
	}
	return nil
}

// actions = "{" [action {"," action}] "}"
func (p parser) actions() *actions {
	set := &actions{Pos: p.Here()}
	if !p.Accept("{") {
		p.Unexpected("a set of actions, such as {a, b}")
	}
	set.List = parsing.Chain(p.Stream, ",", wantedAction, p.maybeAction)
	if p.Token.Kind == foreign.Upper && set.List == nil {
		p.Unexpected(wantedAction)
	}
	p.Expect("}")
	return set
}

func (p parser) process() *process { return parsing.Need(p.Stream, wantedAgent, p.maybeProcess) }

// process = prefixed {("+" | "|") prefixed}
func (p parser) maybeProcess() *process {
	chain := &process{Pos: p.Here(), First: p.maybePrefixed()}
	if chain.First == nil {
		return nil
	}
	for p.Is("+", "|") {
		chain.Rest = append(chain.Rest, &joined{p.Next().Text, parsing.Need(p.Stream, wantedAgent, p.maybePrefixed)})
	}
	return chain
}

// prefixed = {prefix "."} operand {postfix}
func (p parser) maybePrefixed() *prefixed {
	t := &prefixed{}
	t.Prefixes = parsing.Repeated(p.maybePrefix)
	t.Operand = p.maybeOperand()
	if t.Operand == nil {
		if t.Prefixes != nil {
			p.Unexpected(wantedAgent)
		}
		return nil
	}
	t.Postfix = parsing.Repeated(p.maybePostfix)
	return t
}

// prefix = action | "(" action ")"
func (p parser) maybePrefix() *prefix {
	var taken *prefix
	switch {
	case p.Token.Kind == foreign.Leading:
		taken = &prefix{p.Here(), p.Next().Text}
	case p.Is("(") && p.Peek().Kind == foreign.Lower:
		p.Next()
		switch at := p.Pos(); p.Peek().Text {
		case ",":
			p.FailAt(at, "a prefix of several actions in any order, as in (a, b).P, is not supported")
		case ")":
			taken = &prefix{p.Here(), p.Next().Text}
			p.Next()
		default:
			p.Unexpected(wantedAgent)
		}
	default:
		return nil
	}
	p.Expect(".")
	return taken
}

// operand = "0" | "(" process ")" | Name ["(" argument {"," argument} ")"]
func (p parser) maybeOperand() *operand {
	o := &operand{Pos: p.Here()}
	switch {
	case p.Accept("0"):
		o.Nil = true
	case p.Accept("("):
		o.Group = p.process()
		p.Expect(")")
	case p.Token.Kind == foreign.Upper:
		o.Agent = p.name()
		o.Args = parsing.Bracketed(p.Stream, "(", ")", wantedArgument, p.maybeArgument)
	default:
		return nil
	}
	return o
}

// argument = action | actions | process
func (p parser) maybeArgument() *argument {
	switch {
	case p.Token.Kind == foreign.Lower:
		return &argument{Action: p.maybeAction()}
	case p.Is("{"):
		return &argument{Set: p.actions()}
	}
	agent := p.maybeProcess()
	if agent == nil {
		return nil
	}
	return &argument{Process: agent}
}

// postfix = "\" restriction | relabelling
func (p parser) maybePostfix() *postfix {
	pos := p.Here()
	switch {
	case p.Accept(`\`):
		return &postfix{Pos: pos, Restrict: p.restriction()}
	case p.Is("["):
		return &postfix{Pos: pos, Relabel: p.relabelling()}
	}
	return nil
}

// restriction = action | actions | Name
func (p parser) restriction() *restriction {
	switch {
	case p.Token.Kind == foreign.Lower:
		return &restriction{Action: p.maybeAction()}
	case p.Is("{"):
		return &restriction{Set: p.actions()}
	}
	return &restriction{Name: parsing.Need(p.Stream, "an action or a set of actions", p.maybeName)}
}

// relabelling = "[" [Name | action "/" action {"," action "/" action}] "]"
func (p parser) relabelling() *relabelling {
	p.Expect("[")
	r := &relabelling{Name: p.maybeName()}
	if r.Name == nil && !p.Is("]") {
		r.Pairs = parsing.List(p.Stream, "a pair such as new/old", p.maybeRenaming)
	}
	p.Expect("]")
	return r
}

func (p parser) maybeRenaming() *renaming {
	renamed := p.maybeAction()
	if renamed == nil {
		return nil
	}
	p.Expect("/")
	return &renaming{New: renamed, Old: parsing.Need(p.Stream, wantedAction, p.maybeAction)}
}
