package translate

// A fragment in its context. The context is one routine, which names each of its accesses in a visible action.
// Only it has visible actions, so it makes no difference to the traces that the name comes just before or after the access.

import "ccscheck/internal/front/svl"

// The phases of a context.
const beforeStart, running, afterEnd = 0, 1, 2

type surroundings struct {
	*builder
	*svl.Context
	phase *svl.Variable
	// writing holds, for each write to a dirty cell, whether it has begun, and with which value.
	writing map[int][2]*svl.Variable
}

func (s *system) fragment(code *svl.Stmt, context *svl.Context) {
	s.code = append(s.code, code)
	k := s.newSync()
	f := s.newBuilder("fragment", nil, code.Pos)
	f.act("sync!", number(k))
	f.stmt(code)
	f.act("'sync!", number(k+1))
	f.halt("ended")

	c := surroundings{s.newBuilder("context", nil, context.Pos), context, s.temporary("", nil), map[int][2]*svl.Variable{}}
	c.routine.announces = true
	c.set(c.phase, number(beforeStart))
	mayStart := compose(svl.Equal, ref(c.phase), number(beforeStart))
	writes := map[*svl.Variable]int{}
	for i, a := range c.Accesses {
		if a.Writes && a.Cell.Variable.Dirty {
			writes[a.Cell.Variable]++
			s.overlaps = max(s.overlaps, writes[a.Cell.Variable])
			c.writing[i] = [2]*svl.Variable{c.temporary("", nil), c.temporary("", nil)}
			c.set(c.writing[i][0], number(0))
			if c.set(c.writing[i][1], number(0)); !a.During {
				mayStart = compose(svl.And, mayStart, compose(svl.Not, ref(c.writing[i][0])))
			}
		}
	}
	outside := c.hub()
	c.option(outside, mayStart, func() {
		c.act("start!")
		c.act("'sync!", number(k))
		c.set(c.phase, number(running))
	})
	c.option(outside, number(1), func() {
		c.act("sync!", number(k+1))
		c.act("finish!")
		c.set(c.phase, number(afterEnd))
	})
	if c.Atomic {
		c.option(outside, number(1), func() {
			c.section("'enter!", "'leave!", func() {
				c.act("open!")
				inside := c.hub()
				c.at, c.pos = c.label(), c.Pos
				inside.next = append(inside.next, c.at)
				c.act("close!")
			})
		})
	}
}

// hub adds a choice among the accesses, to which each returns.
func (c surroundings) hub() *node {
	hub := &node{kind: choice, next: []*node{}}
	c.add(hub)
	for i, a := range c.Accesses {
		v, index, allowed := a.Cell.Variable, number(a.Cell.Index), number(1)
		if c.pos = a.Pos; !a.During {
			allowed = compose(svl.Unequal, ref(c.phase), number(running))
		}
		value := c.temporary("", &a.Values)
		tell := func(channel string, value *svl.Variable) {
			c.add(&node{kind: action, channel: channel, indices: []*svl.Expr{c.key(v, index)}, value: ref(value)})
		}
		switch begun, pending := c.writing[i][0], c.writing[i][1]; {
		case !a.Writes:
			c.option(hub, allowed, func() {
				c.access("read?", v, index, &node{variable: value})
				tell("'reads!", value)
			})
		case !v.Dirty:
			c.option(hub, allowed, func() {
				c.add(&node{kind: pick, variable: value})
				tell("'writes!", value)
				c.write("'write!", v, index, ref(value))
			})
		default:
			c.option(hub, compose(svl.And, allowed, compose(svl.Not, ref(begun))), func() {
				c.add(&node{kind: pick, variable: value})
				tell("'begins!", value)
				c.access("'begin!", v, index, &node{value: ref(value)})
				c.set(begun, number(1))
				c.set(pending, ref(value))
			})
			c.option(hub, ref(begun), func() {
				tell("'ends!", pending)
				c.write("'end!", v, index, ref(pending))
				c.set(begun, number(0))
				c.set(pending, number(0))
			})
		}
	}
	c.pos = c.Pos
	return hub
}

func (c surroundings) option(hub *node, allowed *svl.Expr, code func()) {
	yes, no := c.label(), c.label()
	c.at = c.label()
	hub.next = append(hub.next, c.at)
	c.fork(allowed, yes, no)
	c.at = no
	c.halt("")
	c.at = yes
	code()
	c.jump(hub)
}
