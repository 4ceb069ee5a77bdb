package translate

// Statements as graphs.

import (
	"cmp"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/front/svl"
)

// A builder adds to the graph of one routine.
type builder struct {
	*system
	routine *routine
	// identity is the indices of the routine's signals.
	identity []*svl.Expr
	// at is the node, still without a next, to which code is added. pos is where that code comes from.
	at  *node
	pos diag.Pos
	// held says that the code is inside an atomic section, and borrowed that a par has begun since.
	held, borrowed, overseeing bool
	signals                    int // so far
	// carried holds the probed signals of the overseers that are running.
	carried []carried
}

func (s *system) newBuilder(name string, thread *svl.Thread, pos diag.Pos) *builder {
	b := &builder{system: s, pos: pos}
	b.at = b.label()
	b.routine = &routine{name: name, thread: thread, start: b.at}
	s.routines = append(s.routines, b.routine)
	if thread != nil {
		b.identity = []*svl.Expr{text(thread.Text)}
		for _, param := range thread.Params {
			b.identity = append(b.identity, ref(param))
		}
	}
	return b
}

func (b *builder) label() *node { return &node{pos: b.pos} }

// jump goes on at another node. What is added next cannot be reached, unless at is set first.
func (b *builder) jump(to *node) { b.at.next, b.at = []*node{to}, b.label() }

// add adds a node. If it has no next, the code goes on after it.
func (b *builder) add(n *node) {
	b.spend(b.pos)
	n.pos = b.pos
	if b.jump(n); n.next == nil && n.kind != halt {
		n.next = []*node{b.at}
	}
}

func (b *builder) act(channel string, indices ...*svl.Expr) {
	b.add(&node{kind: action, channel: channel, indices: indices})
}

func (b *builder) set(v *svl.Variable, value *svl.Expr) {
	b.note(v)
	b.add(&node{kind: assign, variable: v, value: value})
}

func (b *builder) halt(where string) { b.add(&node{kind: halt, where: where}) }

// fork goes to the first node if a test holds, and otherwise to the second.
func (b *builder) fork(test *svl.Expr, yes, no *node) {
	switch {
	case test.Op != svl.Number:
		b.add(&node{kind: branch, value: test, next: []*node{yes, no}})
	case test.Value != 0:
		b.jump(yes)
	default:
		b.jump(no)
	}
}

// stop stops the thread with a mark. It does not leave an atomic section.
func (b *builder) stop(mark, reason string) {
	b.add(&node{kind: action, channel: mark, indices: append(slices.Clip(b.identity), text(quoted(reason))), inSection: b.held})
	b.halt("stopped")
}

func (b *builder) stmt(s *svl.Stmt) {
	b.pos = s.Pos
	b.spend(s.Pos)
	for _, k := range b.delayed[s] {
		b.act("sync!", number(k+1))
	}
	switch s.Kind {
	case svl.Seq:
		for _, part := range s.Body {
			b.stmt(part)
		}
	case svl.Par:
		b.par(s)
	case svl.Assign:
		e := b.evaluation()
		index := e.index(s.Target)
		b.store(s.Target.Variable, index, e.value(s.Expr), s.Pos)
	case svl.If:
		branches, after := []*node{b.label(), b.label()}, b.label()
		b.evaluation().test(s.Expr, branches[0], branches[1])
		for i, start := range branches {
			if b.at = start; s.Expr.Op != svl.Number || (s.Expr.Value == 0) == (i == 1) {
				b.stmt(s.Body[i])
			}
			b.jump(after)
		}
		b.at = after
	case svl.While:
		b.loop(s)
	case svl.Atomic:
		if b.borrowed {
			b.fail(s.Pos, "an atomic section cannot be inside a par that is itself inside one")
		}
		b.section("'enter!", "'leave!", func() { b.stmt(s.Body[0]) })
	case svl.Signal:
		b.signal(s)
	case svl.Assert:
		holds, fails := b.label(), b.label()
		b.evaluation().test(s.Expr, holds, fails)
		b.at, b.pos = fails, s.Pos
		b.stop(svl.Error, "a failed assertion")
		b.at = holds
	case svl.Declare:
		b.declare(s.Target.Variable)
	}
	for _, k := range b.delaying[s] {
		b.act("'sync!", number(k))
	}
}

func (b *builder) loop(s *svl.Stmt) {
	head, body, after, signals := b.at, b.label(), b.label(), b.signals
	b.evaluation().test(s.Expr, body, after)
	b.at = body
	b.stmt(s.Body[0])
	b.pos = s.Pos
	if !b.showsSignals() && b.signals > signals && reachesFreely(head, b.at) {
		b.act("tau") // in place of the signals, which are all that a round may do
	}
	b.jump(head)
	b.at = after
}

// section runs some code with the other threads excluded.
func (b *builder) section(enter, leave string, code func()) {
	if b.held {
		code()
		return
	}
	pos := b.pos
	b.act(enter)
	b.held, b.locks = true, true
	code()
	b.held, b.pos = false, pos
	b.act(leave)
}

func (b *builder) declare(v *svl.Variable) {
	switch {
	case b.isShared(v):
		for i, c := range v.Cells() {
			b.access("'write!", v, number(c.Index), &node{value: number(v.Initial[i])})
		}
	case v.Indices == nil:
		b.set(v, number(v.Initial[0]))
	default:
		b.set(v, list(slices.Repeat([]*svl.Expr{number(v.Initial[0])}, len(v.Initial))...))
	}
}

// store assigns a value. The index is in range.
func (b *builder) store(v *svl.Variable, index, value *svl.Expr, pos diag.Pos) {
	if b.pos = pos; v.Wraps && within(value, *v.Values).Value == 0 {
		low := number(v.Values.Low)
		value = offset(svl.Add, compose(svl.Remainder, offset(svl.Subtract, value, low), number(v.Values.Size())), low)
	} else if v.Values != nil {
		b.require(within(value, *v.Values), svl.Overflow, "an overflow of "+v.Text)
	}
	switch {
	case v.Dirty:
		b.access("'begin!", v, index, &node{value: value})
		b.write("'end!", v, index, value)
	case b.isShared(v):
		b.write("'write!", v, index, value)
	case v.Indices == nil:
		b.set(v, value)
	default:
		b.set(v, &svl.Expr{Op: updated, Args: []*svl.Expr{ref(v), offset(svl.Subtract, index, number(v.Indices.Low)), value}})
	}
}

// write takes the last step of a write, and runs the overseers that it wakes.
func (b *builder) write(channel string, v *svl.Variable, index, value *svl.Expr) {
	woken := slices.DeleteFunc(slices.Clone(b.program.Overseers), func(o *svl.Overseer) bool { return b.overseeing || !slices.Contains(o.Watched, v) })
	if len(woken) == 0 {
		b.access(channel, v, index, &node{value: value})
		return
	}
	b.carrying(woken, func() {
		b.section("'hold!", "'release!", func() {
			b.access(channel, v, index, &node{value: value})
			b.overseeing = true
			for _, o := range woken {
				b.stmt(o.Body)
			}
			b.overseeing = false
		})
	})
}

// access adds an action on a cell. The node has what is sent or received.
func (b *builder) access(channel string, v *svl.Variable, index *svl.Expr, n *node) {
	n.kind, n.channel, n.indices, n.accessed = action, channel, []*svl.Expr{b.key(v, index)}, v
	b.accesses = append(b.accesses, heldAccess{n, index, b.held})
	b.add(n)
	for _, c := range b.carried {
		b.set(c.given, number(0))
	}
}

// require stops the thread unless a test holds.
func (b *builder) require(test *svl.Expr, mark, reason string) {
	holds, fails := b.label(), b.label()
	b.fork(test, holds, fails)
	b.at = fails
	b.stop(mark, reason)
	b.at = holds
}

// par gives each branch a routine, which waits to be started and says when it is done.
func (b *builder) par(s *svl.Stmt) {
	var signs []int64
	for _, part := range s.Body {
		k := b.newSync()
		signs = append(signs, k)
		name := ""
		part.Walk(func(s *svl.Stmt) { name = cmp.Or(name, s.Label) })
		if name == "" {
			name = "branch " + itoa(int64(len(b.routines)))
		}
		child := b.newBuilder(name, nil, part.Pos)
		child.held, child.borrowed, child.overseeing = b.held, b.held, b.overseeing
		again := child.at
		child.act("sync!", number(k))
		child.stmt(part)
		child.pos = part.Pos
		child.act("'sync!", number(k+1))
		child.jump(again)
		b.act("'sync!", number(k))
	}
	for _, k := range signs {
		b.act("sync!", number(k+1))
	}
}
