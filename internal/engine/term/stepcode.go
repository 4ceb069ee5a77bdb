package term

// A stepper compiles each point that it meets to closures, as package program does with data.

import (
	"ccscheck/internal/base/hot"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// A stepCode adds the steps of a process. That of 0 is nil.
type stepCode func(program.Env)

func (x *Stepper) codeAt(point *program.Point) stepCode {
	if x.last.code != nil && x.last.point == point.Number {
		return x.last.code
	}
	code := x.codes[point.Number]
	if code == nil {
		code = x.compile(point.Proc)
		if code == nil {
			code = func(program.Env) {}
		}
		x.codes[point.Number] = code
	}
	x.last.point, x.last.code = point.Number, code
	return code
}

func (x *Stepper) compile(proc program.Proc) stepCode {
	switch p := proc.(type) {
	case program.Nil:
		return nil
	case *program.If:
		return x.compileIf(p)
	case *program.Prefix:
		return x.compilePrefix(p).add
	case *program.Call:
		return func(env program.Env) { x.addCall(p, env) }
	case *program.Compose:
		if !p.Parallel {
			return x.compileChoice(p)
		}
	case *program.Over:
		if !p.Parallel {
			return x.compileSum(p, p.Binders)
		}
	}
	return func(env program.Env) { x.addPart(x.store.resolve(proc, env)) }
}

func (x *Stepper) compileIf(p *program.If) stepCode {
	m, test, then, otherwise := x.store.machine, p.Test, x.compile(p.Then), x.compile(p.Else)
	return func(env program.Env) {
		branch := otherwise
		if test(m, env) {
			branch = then
		}
		if branch != nil {
			branch(env)
		}
	}
}

func (x *Stepper) compileChoice(p *program.Compose) stepCode {
	var parts []stepCode
	for _, part := range p.Parts {
		if code := x.compile(part); code != nil {
			parts = append(parts, code)
		}
	}
	return func(env program.Env) {
		for _, part := range parts {
			part(env)
		}
	}
}

func (x *Stepper) compileSum(p *program.Over, binders []program.Binder) stepCode {
	if len(binders) == 0 {
		return x.compile(p.Body)
	}
	m, b, body := x.store.machine, &binders[0], x.compileSum(p, binders[1:])
	if body == nil {
		body = func(program.Env) {}
	}
	return func(env program.Env) {
		before := len(x.List)
		m.ForEach(b, env, body)
		if len(x.List)-before > value.MaxItems {
			program.FailAt(p.Pos, value.ErrTooLarge)
		}
	}
}

func (x *Stepper) addCall(p *program.Call, env program.Env) {
	s := x.store
	s.machine.Descend(p.Pos, 1)
	if s.inlines > 0 {
		s.inlines--
		callee := s.arguments(p, env)
		x.codeAt(&p.Agent.Start)(callee)
		s.machine.PopEnv(callee)
	} else {
		x.addPart(s.resolve(p, env))
	}
	s.machine.Ascend(1)
}

// A prefixCode takes one prefix.
type prefixCode struct {
	*Stepper
	written *program.Prefix
	// next is the environment of its continuation, and carried says what goes there.
	next    program.Env
	carried []copying
	// direct is set if the continuation is a call, which then needs next only for the arguments that it computes.
	direct *callCode
	others map[*program.Call]*callCode
	// parts are the indices and values. If they are few, the fates of the actions that they gave lately are remembered.
	parts    []*program.Expr
	memories []actionMemory
}

type copying struct{ to, from int }

// A callCode puts a call off.
type callCode struct {
	site, tag uint32
	args      int
	copied    []copying // to an argument, from the environment of the prefix
	computed  []computing
}

type computing struct {
	to   int
	expr *program.Expr
}

const rememberedParts, mostMemories = 3, 256

type actionMemory struct {
	parts [rememberedParts]value.Value
	// filter is 0 for an empty entry, 1 for no filter, and else 2 more than its number.
	filter uint32
	label  lts.Label
}

func (x *Stepper) compilePrefix(p *program.Prefix) *prefixCode {
	c := &prefixCode{Stepper: x, written: p, next: make(program.Env, p.Next.Slots)}
	for i, slot := range p.Next.Captured {
		c.carried = append(c.carried, copying{slot, p.Captures[i]})
	}
	if call, isCall := p.Next.Proc.(*program.Call); isCall {
		c.direct = c.compileCall(call)
	}
	for _, list := range [][]program.Expr{p.Port.Indices, p.Values} {
		for i := range list {
			c.parts = append(c.parts, &list[i])
		}
	}
	if len(c.parts) <= rememberedParts && len(p.Variables) == 0 {
		c.memories = make([]actionMemory, 1)
	}
	return c
}

func (c *prefixCode) compileCall(call *program.Call) *callCode {
	code := &callCode{site: uint32(len(c.sites)), tag: tagOf(Sequential, call.Agent.Start.Number), args: len(call.Args)}
	if c.store.observed != nil {
		code.tag = tagOf(entry, call.Agent.Start.Number)
	}
	c.sites = append(c.sites, call)
	from := map[int]int{}
	for _, pair := range c.carried {
		from[pair.to] = pair.from
	}
	for i := range call.Args {
		slot, isVariable := call.Args[i].Slot()
		if outer, isCarried := from[slot]; isVariable && isCarried {
			code.copied = append(code.copied, copying{i, outer})
		} else {
			code.computed = append(code.computed, computing{i, &call.Args[i]})
		}
	}
	return code
}

func (c *prefixCode) add(env program.Env) {
	if c.memories == nil {
		c.addSlowly(env, nil)
		return
	}
	key := actionMemory{filter: 1}
	if c.filter != nil {
		key.filter = c.filter.number + 2
	}
	var hash uint64
	for i, part := range c.parts {
		v := c.store.machine.Value(part, env)
		key.parts[i%rememberedParts] = v
		hash = (hash + uint64(v)) * 0x9e3779b97f4a7c15
	}
	memory := &c.memories[(hash>>56)&uint64(len(c.memories)-1)]
	if memory.filter != key.filter || memory.parts[0] != key.parts[0] || memory.parts[1] != key.parts[1] || memory.parts[2] != key.parts[2] {
		if c.addSlowly(env, &key.label) {
			c.remember(hash, key)
		}
		return
	}
	c.List = append(c.List, Step{Label: memory.label})
	c.follow(env)
}

func (c *prefixCode) remember(hash uint64, memory actionMemory) {
	if c.memories[(hash>>56)&uint64(len(c.memories)-1)].filter != 0 && len(c.memories) < mostMemories {
		c.memories = make([]actionMemory, 4*len(c.memories))
	}
	c.memories[(hash>>56)&uint64(len(c.memories)-1)] = memory
}

// addSlowly takes any prefix. If it had just one step, and that has its label, it gives true and may set label.
func (c *prefixCode) addSlowly(env program.Env, label *lts.Label) bool {
	s, p := c.store, c.written
	var captured []value.Value
	if len(p.Variables) > 0 {
		for _, slot := range p.Captures {
			captured = append(captured, env[slot])
		}
	}
	action, messages := c.outside(s.evaluateAction(p, env), prefix{p, captured})
	if p.HasPatterns { // they may read what is captured
		for _, pair := range c.carried {
			c.next[pair.to] = env[pair.from]
		}
	}
	labelled := false
	for _, message := range messages {
		s.receive(p, c.next, message)
		labelled = c.addStep(action.Receiving(message))
		if label != nil {
			*label = c.List[len(c.List)-1].Label
		}
		c.follow(env)
	}
	return labelled
}

// follow gives the last step its target, now or later.
func (c *prefixCode) follow(env program.Env) {
	call, next := c.direct, c.next
	if call == nil || len(call.computed) > 0 {
		to, from := hot.Of(next), hot.Of(env)
		for _, pair := range c.carried {
			*to.At(pair.to) = *from.At(pair.from)
		}
	}
	if call == nil {
		call = c.decide()
		if call == nil {
			return
		}
	}
	late := lateCall{step: uint32(len(c.List) - 1), site: call.site}
	if c.filter != nil {
		late.filter = c.filter.number + 1
	}
	c.late = append(c.late, late)
	args := c.calls.Add(call.tag, call.args)
	to, from := hot.Of(args), hot.Of(env)
	for _, pair := range call.copied {
		*to.At(pair.to) = *from.At(pair.from)
	}
	for _, arg := range call.computed {
		*to.At(arg.to) = c.store.machine.Value(arg.expr, next)
	}
}

// decide tests the conditions of the continuation, and gives the call that is left. For any other process it sets the target.
func (c *prefixCode) decide() *callCode {
	proc := c.store.decide(c.written.Next.Proc, c.next)
	call, isCall := proc.(*program.Call)
	if !isCall {
		c.reach(len(c.List)-1, c.filter, c.store.resolveProcess(proc, c.next))
		return nil
	}
	if c.others[call] == nil {
		if c.others == nil {
			c.others = map[*program.Call]*callCode{}
		}
		c.others[call] = c.compileCall(call)
	}
	return c.others[call]
}
