package program

// What a formula says of one state, with @.
//
// A `val` that has @ is taken apart as far as its connectives go, and those of its quantifiers that need no state:
//
//	val(forall i in S . i > 0 => @A(i) or size(@B) < i)   is   forall i in S . val(i > 0) => @A(i) or val(size(@B) < i)
//
// So what is known early is decided early. Each part that is left is an [In] or a [Reading].

import (
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/syntax"
	"ccscheck/internal/lang/value"
)

// A Sight is what a formula reads of the calls of one agent.
type Sight struct {
	Agent *Agent
	// Reads says, by parameter, whether its value can matter.
	Reads []bool
}

// In says that some process is in a call of an agent.
type In struct {
	Pos diag.Pos
	Sight
	// Args may have wildcards. It is nil if any call will do.
	Args []Expr
}

// A Reading is a condition that needs the bags of some calls. It says that its body holds
// for All values of its binders, or for some. It may have no binders.
type Reading struct {
	// Source has its text as data, and Written as a formula.
	Source  Part
	Written Source
	// Bags lists the slots that must hold bags of calls, and Free those of the variables from around it.
	Bags []Bag
	Free []int
	// Slots is the size of its environment.
	Slots int
	// Ranges, if not nil, has the agents of the first one or two binders. Each of those ranges over
	// just the calls of its agent, and nothing else in the reading needs the state.
	Ranges []*Agent

	All     bool
	Binders []Binder
	body    Condition
}

// A Bag is the slot for the calls of an agent.
type Bag struct {
	Sight
	Slot int
}

func (*In) formula()      {}
func (*Reading) formula() {}

// Holds evaluates r, or fails. If one value of each binder decides it, env is left with those.
func (r *Reading) Holds(m *Machine, env Env) bool { return r.HoldsOf(m, env, nil) }

// HoldsOf is like Holds, but the first binders take just the given values.
func (r *Reading) HoldsOf(m *Machine, env Env, first []value.Value) bool {
	for i, v := range first {
		if !r.Binders[i].Bind(m, env, v) {
			return r.All
		}
	}
	if rest := r.Binders[len(first):]; len(rest) > 0 {
		return m.finds(rest, env, r.body, !r.All) != r.All
	}
	return r.body(m, env)
}

// declareCalls makes an agent the constructor of its calls, as values.
func (l *loader) declareCalls(a *agentDefinition) {
	a.symbol = l.heap.NewSymbol(a.Name)
	if a.Params == 0 {
		return
	}
	a.calls = &constructor{Constructor: value.ConstructorOf(a.symbol), name: a.Name, pos: a.pos, fields: make([]field, a.Params)}
	for i, name := range a.ParamNames {
		l.callFields[name] = append(l.callFields[name], fieldUse{a.calls.Constructor, i, a.calls})
	}
}

// CallValue gives the call of a whose arguments have been pushed from start on, or fails.
func (a *Agent) CallValue(m *Machine, start int) value.Value {
	if a.calls == nil {
		return a.symbol
	}
	return a.calls.finish(m, a.calls.pos, start)
}

// observedAgent resolves the name and the arguments after @. It gives nil for a fault.
func (w *walker) observedAgent(o *syntax.Observed) (*Agent, []*node) {
	args, agent := w.elements(o.Args, true), w.agents[o.Agent]
	w.mentionObserved(o)
	switch {
	case agent == nil && w.templates[o.Agent]:
		w.errorf(o.Pos, "@ cannot name %s, whose parameters are not data", o.Agent)
	case agent == nil && w.prop(w.unit, o.Agent) != nil:
		w.errorf(o.Pos, "%s is a prop, and @ takes an agent; leave the @ out", o.Agent)
	case agent == nil:
		w.errorf(o.Pos, "unknown agent %s%s", o.Agent, w.suggest(o.Agent, maps.Keys(w.agents)))
	case agent.Params == 0 && w.sortPrinting(o.Agent) != nil:
		w.errorf(o.Pos, "a call of %s would print like a value of the symmetric set %s; give the agent another name", o.Agent, w.sortPrinting(o.Agent).Name)
	case len(args) > 0 && len(args) != agent.Params:
		w.arity(o.Pos, "agent "+o.Agent, "argument", agent.Params, len(args), agent.pos)
	default:
		w.formulas.property.Observes = true
		return &agent.Agent, args
	}
	return nil, nil
}

// observed resolves @ in a formula.
func (w *walker) observed(o *syntax.Observed) Formula {
	agent, args := w.observedAgent(o)
	if agent == nil {
		return Constant(false)
	}
	return w.in(w.unit.Pos(o.Pos), agent, args)
}

func (w *walker) in(pos diag.Pos, agent *Agent, args []*node) *In {
	in := &In{Pos: pos, Sight: Sight{agent, make([]bool, agent.Params)}}
	for i, arg := range args {
		in.Reads[i] = !arg.isWildcard()
		in.Args = append(in.Args, w.compile(arg))
	}
	return in
}

// observedData resolves @ in data. The bag of an agent's calls is a variable that no text binds.
func (w *walker) observedData(o *syntax.Observed) *node {
	if w.bags == nil {
		return w.errorf(o.Pos, "in data, @ stands only under val in a formula, as in val(size(@%s) <= 1)", o.Agent)
	}
	agent, args := w.observedAgent(o)
	if agent == nil {
		return faulty()
	}
	if _, known := w.bags[agent]; !known {
		w.bags[agent] = w.scope.slots
		w.scope.slots++
	}
	bag := newNode(opVariable, w.unit.Pos(o.Pos))
	bag.slot, bag.agent, bag.oldest, bag.observes = w.bags[agent], agent, neverClosed, true
	if len(args) == 0 {
		return bag
	}
	n := newNode(opIn, bag.pos, append([]*node{bag}, args...)...)
	n.wild = false
	n.cost += loopCost
	return n
}

func (p *Program) inCode(n *node, inner surroundings) Condition {
	bag, args := n.parts[0].slot, p.operands(n.parts[1:], inner)
	return func(m *Machine, env Env) bool {
		patterns, calls := m.PushEnv(len(args)), m.Heap.Items(env[bag])
		for i, arg := range args {
			patterns[i] = m.Heap.Settle(arg.eval(m, env))
		}
		m.Work(len(calls))
		found := slices.ContainsFunc(calls, func(call value.Value) bool {
			return slices.EqualFunc(patterns, m.Heap.Fields(call), m.Heap.Matches)
		})
		m.PopEnv(patterns)
		return found
	}
}

// val resolves a condition on data.
func (w *walker) val(e *syntax.Expr) Formula {
	w.bags = map[*Agent]int{}
	n := w.tree(e)
	w.bags = nil
	return w.lift(n).Formula
}

// lift gives a condition as a formula.
func (w *walker) lift(n *node) Part {
	part := Part{text: span{w.unit, n.from, n.to}}
	switch {
	case !n.observes:
		part.Formula = &Val{w.compile(n), w.sourceOf(n)}
	case n.agent != nil:
		w.fault(diag.Errorf(n.at, "under val, @%s is a bag of calls, not a condition; write size(@%[1]s) > 0", n.agent.Name))
		part.Formula = Constant(false)
	case n.op == opIn && !slices.ContainsFunc(n.parts[1:], (*node).needsState):
		part.Formula = w.in(n.at, n.parts[0].agent, n.parts[1:])
	case n.op == opNot:
		part.Formula = &Not{w.lift(n.parts[0]).Formula}
	case (n.op == opAnd || n.op == opOr || n.op == opImplies) && n.parts[0].bound == nil:
		part.Formula = w.liftJunction(n)
	case n.op == opQuantifier && !n.binders[0].needsState():
		part.Formula = w.liftQuantifier(n)
	default:
		part.Formula = w.reading(n, part)
	}
	return part
}

func (w *walker) sourceOf(n *node) Source { return Source{span{w.unit, n.from, n.to}, true} }

func (w *walker) liftJunction(n *node) Formula {
	and, left := n.op == opAnd, w.lift(n.parts[0])
	if n.op == opImplies {
		left.Formula = &Not{left.Formula}
	}
	parts := []Part{left}
	if chain, ok := left.Formula.(*Junction); ok && chain.And == and {
		parts = chain.Parts
	}
	return &Junction{and, append(parts, w.lift(n.parts[1])), w.sourceOf(n)}
}

// liftQuantifier takes one whose first binder needs no state. Those from the first that does stay in data.
func (w *walker) liftQuantifier(n *node) Formula {
	early, body := n.binders, n.parts[0]
	if at := slices.IndexFunc(n.binders, binderNode.needsState); at >= 0 {
		rest := *n
		early, rest.binders, body = n.binders[:at], n.binders[at:], &rest
	}
	return &Quantifier{n.name == "forall", w.compileBinders(early, surroundings{}), w.lift(body), w.sourceOf(n)}
}

func (w *walker) reading(n *node, source Part) *Reading {
	r := &Reading{Source: source, Written: w.sourceOf(n), All: n.op != opQuantifier || n.name == "forall", Slots: w.scope.slots}
	r.Bags, r.Free = w.needsOf(n)
	var binders []binderNode
	for ; n.op == opQuantifier && (n.name == "forall") == r.All; n = n.parts[0] {
		binders = append(binders, n.binders...)
	}
	for _, b := range binders[:min(len(binders), 2)] {
		if b.over.agent == nil || slices.ContainsFunc(b.binding.pinned, (*node).needsState) {
			break
		}
		r.Ranges = append(r.Ranges, b.over.agent)
	}
	if n.observes || slices.ContainsFunc(binders[len(r.Ranges):], binderNode.needsState) {
		r.Ranges = nil
	}
	inner := surroundings{depth: len(binders)}
	r.Binders, r.body = w.compileBinders(binders, inner), w.test(n, inner)
	return r
}

func (n *node) needsState() bool { return n.observes }

func (b binderNode) needsState() bool {
	return b.over.observes || slices.ContainsFunc(b.binding.pinned, (*node).needsState)
}
