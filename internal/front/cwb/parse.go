package cwb

// The productions of files, commands and agents.

import (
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

// script = [command] {";" [command]}
func parseScript(s *parsing.Stream) *script {
	p, all := parser{s}, &script{}
	for {
		c := p.maybeCommand()
		if c != nil {
			all.Commands = append(all.Commands, c)
		}
		if p.Accept(";") {
			continue
		}
		if c != nil {
			p.ExpectEnd(wantedCommandEnd)
		}
		return all
	}
}

func (p parser) maybeCommand() *command {
	c := &command{Pos: p.Here()}
	switch {
	case p.AcceptIf(p.Is("agent", "bi", "pi")):
		c.Agent = &agentCommand{Name: p.name(), Params: p.parameters()}
		if p.Accept("=") {
			c.Agent.Body = p.process()
		}
	case p.AcceptIf(p.Is("set", "bsi", "psi")):
		c.Set = &setCommand{Name: p.name()}
		if p.Accept("=") {
			c.Set.Body = p.actions()
		}
	case p.Accept("relabel"):
		c.Relabel = &relabelCommand{Name: p.name()}
		if p.Accept("=") {
			c.Relabel.Body = p.relabelling()
		}
	case p.AcceptIf(p.Is("prop", "bpi", "ppi")):
		c.Prop = &propCommand{Name: p.name(), Params: p.parameters()}
		if p.Accept("=") {
			c.Prop.Body = p.formula()
		}
	case p.AcceptIf(p.Is("checkprop", "cp")):
		c.Subject = p.firstArgument()
		c.Formula = p.formula()
		p.Expect(")")
	case relations[p.Token.Text] != "":
		c.Relation = p.Next().Text
		c.Sides = []*process{p.firstArgument(), p.process()}
		p.Expect(")")
	case p.Accept("input"):
		if p.Token.Kind != parsing.String {
			p.Unexpected("a file name in double quotes")
		}
		c.Input = p.Next().Text
	case p.Accept("min"):
		p.Expect("(")
		c.Minimised = p.name()
		p.Expect(",")
		p.skipArguments()
	case p.Token.Kind == foreign.Lower:
		c.Other = p.Next().Text
		p.skipArguments()
	default:
		return nil
	}
	c.EndPos = p.Here()
	return c
}

// firstArgument reads the agent that a query starts with, between its bracket and its comma.
func (p parser) firstArgument() *process {
	p.Expect("(")
	first := p.process()
	p.Expect(",")
	return first
}

// skipArguments passes over the rest of a command that is not run. An "=" there is a slip.
func (p parser) skipArguments() {
	for p.Token.Kind != parsing.End && !p.Is(";", "=") {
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

// prefixed = {action "."} operand {postfix}
func (p parser) maybePrefixed() *prefixed {
	t := &prefixed{}
	for p.Token.Kind == foreign.Leading {
		t.Prefixes = append(t.Prefixes, &prefix{p.Here(), p.Next().Text})
		p.Expect(".")
	}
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

// relabelling = "[" (Name | action "/" action {"," action "/" action}) "]"
func (p parser) relabelling() *relabelling {
	p.Expect("[")
	r := &relabelling{Name: p.maybeName()}
	if r.Name == nil {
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
