package program

// Resolves processes.

import (
	"maps"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
	"ccscheck/internal/lang/syntax"
)

// maxPrefixes bounds the length of a chain of prefixes.
const maxPrefixes = 100_000

type agentDefinition struct{ Agent }

func (l *loader) declareAgent(u *unit, a *syntax.Agent) {
	definition := &agentDefinition{Agent{Name: a.Name.Text, Params: len(a.Params), pos: u.Pos(a.Name.Pos)}}
	for _, param := range a.Params {
		definition.ParamNames = append(definition.ParamNames, param.Text)
	}
	if first := l.agents[a.Name.Text]; first != nil {
		l.twice("agent", a.Name.Text, first.pos, definition.pos)
	}
	l.agents[a.Name.Text] = definition
	l.declareCalls(definition)
	l.define = append(l.define, func() {
		w := l.newWalker(u)
		w.agent, w.params = definition, w.bindAll(a.Params)
		definition.Body = w.body(a.Body)
		definition.Start = Point{Number: uint32(len(l.points)), Proc: definition.Body.Proc, Agent: &definition.Agent, body: definition.Body}
		l.points = append(l.points, &definition.Start)
		definition.MayHaveWitness = markWitnesses(definition.Body.Proc, definition.Params)
	})
}

func (w *walker) body(process *syntax.Process) *Body {
	return w.closeBody(w.process(process), len(w.params), process.Pos.Offset, process.EndPos.Offset)
}

func (w *walker) process(p *syntax.Process) Proc {
	choices := make([]Proc, len(p.Choices))
	for i, choice := range p.Choices {
		parts := make([]Proc, len(choice.Parts))
		for j, part := range choice.Parts {
			parts[j] = w.prefixed(part, 0)
		}
		choices[i] = w.compose(w.unit.Pos(choice.Parts[0].Pos), "|", parts)
	}
	return w.compose(w.unit.Pos(p.Pos), "+", choices)
}

func (w *walker) compose(pos diag.Pos, op string, parts []Proc) Proc {
	if len(parts) == 1 {
		return parts[0]
	}
	w.note("compose"+op, len(parts))
	composed := &Compose{Pos: pos, Parallel: op == "|", Parts: parts}
	w.mark(&composed.Point, composed)
	return composed
}

// prefixed resolves p from one of its prefixes on.
func (w *walker) prefixed(p *syntax.Prefixed, from int) Proc {
	if w.halted(0) {
		return Nil{}
	}
	if from == len(p.Prefixes) {
		return w.operand(p.Rest)
	}
	first := p.Prefixes[from]
	if w.prefixes >= maxPrefixes {
		w.refuse(diag.Errorf(w.unit.Pos(first.Pos), "the chain of prefixes is longer than the limit of 100,000"))
		return Nil{}
	}
	w.prefixes++
	defer func() { w.prefixes-- }()
	if from > 0 && (p.Prefixes[from-1].Lets != nil || p.Prefixes[from-1].Over != "") {
		w.checkMisspeltField(first)
	}
	if first.Lets != nil {
		return w.let(p, from)
	}
	if first.Over == "" {
		return w.action(p, from)
	}
	return w.over(p, from)
}

func (w *walker) over(p *syntax.Prefixed, at int) Proc {
	written := p.Prefixes[at]
	over := &Over{Pos: w.unit.Pos(written.Pos), Parallel: written.Over == "par"}
	w.mark(&over.Point, over)
	binders, variables := w.binderNodes(written.Binders)
	over.Binders = w.compileBinders(binders, surroundings{})
	over.Body = w.within(variables, p, at+1)
	w.note(written.Over, len(over.Binders))
	return over
}

// let gives a conditional whose test binds the variables, and is true unless it fails.
func (w *walker) let(p *syntax.Prefixed, at int) Proc {
	nodes, variables := w.letNodes(p.Prefixes[at].Lets)
	binders := w.compileLets(nodes)
	test := func(m *Machine, env Env) bool {
		m.let(binders, env)
		return true
	}
	body := w.within(variables, p, at+1)
	w.note("end of let")
	let := &If{Test: test, Then: body, Else: Nil{}, binds: variables, isLet: true}
	for _, n := range nodes {
		let.trees = append(append(let.trees, n.over), n.binding.pinned...)
	}
	return let
}

// within is [walker.prefixed] in the scope of some variables, which ends with it.
func (w *walker) within(variables []*variable, p *syntax.Prefixed, from int) Proc {
	defer w.unbind(variables)
	defer w.keep(variables)()
	return w.prefixed(p, from)
}

func (w *walker) action(p *syntax.Prefixed, at int) Proc {
	written := p.Prefixes[at]
	prefix := &Prefix{Pos: w.unit.Pos(written.Pos)}
	w.mark(&prefix.Point, prefix)
	var received []*syntax.Variable
	switch {
	case written.Output != nil:
		prefix.Direction, prefix.Port = Output, w.port(written.Output.Port)
		prefix.Values = w.exprs(written.Output.Values)
	case written.Input != nil:
		prefix.Direction, prefix.Port = Input, w.port(written.Input.Port)
		received = written.Input.Variables
	}
	if prefix.Declared = w.channels[prefix.Port.Channel]; prefix.Declared != nil {
		w.arity(written.Pos, "channel "+prefix.Port.Channel, "value", len(prefix.Declared.Domains), len(prefix.Values)+len(received), prefix.Declared.Pos)
	}

	w.scope = &scope{parent: w.scope, slots: len(received), body: new(Body)}
	variables, inPatterns := w.receive(prefix, received)
	w.keep(inPatterns) // until the scope ends
	start := p.Rest.Pos
	if at+1 < len(p.Prefixes) {
		start = p.Prefixes[at+1].Pos
	}
	prefix.Next = w.closeBody(w.prefixed(p, at+1), len(received), start.Offset, p.EndPos.Offset)
	w.unbind(variables)
	prefix.Captures, w.scope = w.scope.outer, w.scope.parent

	w.note("prefix", append([]int{int(prefix.Direction), prefix.Next.Shape}, prefix.Captures...)...)
	w.giveShape(prefix)
	return prefix
}

// receive gives the values of an input the first slots. A domain or a pattern sees the variables before its own.
func (w *walker) receive(prefix *Prefix, received []*syntax.Variable) (all, inPatterns []*variable) {
	b := new(binding)
	for i, written := range received {
		p := written.Pattern
		v := Variable{patternText: span{w.unit, p.Pos.Offset, p.EndPos.Offset}}
		v.Name = w.unit.Text(p.Pos.Offset, p.EndPos.Offset, nil)
		if written.Domain != nil {
			v.Domain = new(w.expr(written.Domain))
			v.domainText = span{w.unit, written.Domain.Pos.Offset, written.EndPos.Offset}
		}
		w.note("receive")
		if isVariable(p) {
			w.warnOfSymbol(p.Name)
			whole := &variable{name: v.Name, home: w.scope, slot: i, offset: p.Pos.Offset}
			w.refer(p.Pos, whole)
			w.show(whole)
			b.variables, b.names = append(b.variables, whole), append(b.names, p.Name)
		} else {
			before, pinnedBefore := len(b.variables), len(b.pinned)
			v.match, prefix.HasPatterns = w.pattern(p, b), true
			inPatterns, v.pinned = append(inPatterns, b.variables[before:]...), b.pinned[pinnedBefore:]
			w.note("received pattern")
		}
		prefix.Variables = append(prefix.Variables, v)
	}
	w.distinct(b.names)
	return b.variables, inPatterns
}

func (w *walker) port(p *syntax.Port) Port {
	w.note(p.Channel.Text)
	w.mentionShared(p.Channel.Pos, survey.Channel, p.Channel.Text)
	name := w.compile(constantNode(w.unit.Pos(p.Channel.Pos), w.stringConstant(p.Channel.Text)))
	return Port{p.Channel.Text, name, w.exprs(p.Indices)}
}

func (w *walker) operand(o *syntax.Operand) Proc {
	var proc Proc = Nil{}
	switch {
	case o.If != nil:
		test := w.tree(o.If)
		w.reveal(test.bound)
		choice := &If{Test: w.condition(test), Then: w.within(test.bound, o.Then, 0), Else: proc, trees: []*node{test}, binds: test.bound}
		if o.Else != nil {
			choice.Else = w.prefixed(o.Else, 0)
		} else {
			w.note("0")
		}
		w.note("if")
		return choice
	case o.Group != nil:
		proc = w.process(o.Group)
	case o.Agent != nil:
		proc = w.callAgent(o)
	default:
		w.note("0")
	}
	if len(o.Postfix) == 0 {
		return proc
	}
	filtered := &Filtered{Body: proc}
	for _, postfix := range o.Postfix {
		filtered.Filters = append(filtered.Filters, w.filter(postfix))
	}
	return filtered
}

func (w *walker) callAgent(o *syntax.Operand) Proc {
	name := o.Agent.Text
	agent := w.agents[name]
	if lack, ok := w.unfinished[name]; ok && agent == nil {
		w.errorf(o.Pos, "%s cannot be used, because of %s: %s", name, lack.Pos.Place(), lack.Message)
		return Nil{}
	}
	if agent == nil && w.templates[name] {
		w.errorf(o.Pos, "only its Workbench script can give arguments to %s; define an agent there that does", name)
		return Nil{}
	}
	var args []Expr
	if o.Named != nil && agent != nil {
		args = w.namedArguments(o, agent)
	} else {
		args = w.exprs(o.Args)
	}
	w.note(name)
	if agent == nil {
		w.errorf(o.Pos, "unknown agent %s%s", name, w.suggest(name, maps.Keys(w.agents)))
		return Nil{}
	}
	w.mentionCall(o)
	w.arity(o.Pos, "agent "+name, "argument", agent.Params, len(args), agent.pos)
	return &Call{w.unit.Pos(o.Pos), &agent.Agent, args}
}

func (w *walker) filter(p *syntax.Postfix) Filter {
	filter := Filter{Pos: w.unit.Pos(p.Pos)}
	switch {
	case p.Restrict != nil:
		filter.Restrict = w.actionSet(p.Restrict)
		w.note("restrict")
	case p.Hide != nil:
		filter.Hide = w.actionSet(p.Hide)
		w.note("hide")
	}
	for _, pair := range p.Relabel {
		renaming := Renaming{Old: w.port(pair.Old)}
		if pair.Tau {
			w.note("tau")
		} else {
			renaming.New = new(w.port(pair.New))
		}
		filter.Relabel = append(filter.Relabel, renaming)
	}
	w.note("filter", len(p.Relabel))
	return filter
}
