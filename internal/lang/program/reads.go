package program

// Which variables an expression reads, and which variables the indices of channels depend on.

import "slices"

// eachChild visits the expressions directly inside n.
func (n *node) eachChild(visit func(*node)) {
	children := slices.Clip(n.parts)
	for _, b := range n.binders {
		children = append(append(children, b.over), b.pinned...)
	}
	if n.test != nil {
		children = append(children, n.test)
	}
	if n.binding != nil {
		children = append(children, n.binding.pinned...)
	}
	for _, child := range children {
		visit(child)
	}
}

// freeSlots lists the slots that some expressions read, apart from those that they bind. No two variables of a body share a slot.
func freeSlots(trees ...*node) (slots []int) {
	bound := map[int]bool{}
	for stack := slices.Clone(trees); len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n == nil {
			continue
		}
		if n.op == opVariable {
			slots = append(slots, n.slot)
		}
		for _, b := range n.binders {
			for _, name := range b.Names {
				bound[name.Slot] = true
			}
		}
		if n.binding != nil {
			for _, v := range n.binding.variables {
				bound[v.slot] = true
			}
		}
		n.eachChild(func(child *node) { stack = append(stack, child) })
	}
	return slices.DeleteFunc(slots, func(slot int) bool { return bound[slot] })
}

// reads lists the slots that a test needs. A let may read its own variables, and does not need those.
func (p *If) reads() []int {
	return slices.DeleteFunc(freeSlots(p.trees...), func(slot int) bool {
		return slices.ContainsFunc(p.binds, func(v *variable) bool { return v.slot == slot })
	})
}

// reads lists the slots that a binder needs.
func (b *Binder) reads() []int {
	return slices.DeleteFunc(freeSlots(append([]*node{b.Over.tree}, b.pinned...)...), func(slot int) bool {
		return slices.ContainsFunc(b.Names, func(name Name) bool { return name.Slot == slot })
	})
}

// A place is one variable.
type place struct {
	body *Body
	slot int
}

// A flow has, for each variable, those that its value is made from.
type flow struct {
	sources map[place][]place
	indices []place
}

// addressing gives the variables whose values may reach an index of a channel.
func addressing(points []*Point) map[place]bool {
	f := flow{sources: map[place][]place{}}
	for _, point := range points {
		if point.Agent != nil {
			f.walk(point.Agent.Body, point.Agent.Body.Proc)
		} else if p, isPrefix := point.Proc.(*Prefix); isPrefix {
			f.walk(p.Next, p.Next.Proc)
		}
	}
	found := map[place]bool{}
	for stack := f.indices; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !found[v] {
			found[v], stack = true, append(stack, f.sources[v]...)
		}
	}
	return found
}

func (f *flow) add(to place, from *Body, slots []int) {
	for _, slot := range slots {
		f.sources[to] = append(f.sources[to], place{from, slot})
	}
}

// walk goes through a process up to its prefixes.
func (f *flow) walk(body *Body, proc Proc) {
	switch p := proc.(type) {
	case *Prefix:
		for _, index := range p.Port.Indices {
			for _, slot := range freeSlots(index.tree) {
				f.indices = append(f.indices, place{body, slot})
			}
		}
		for i, slot := range p.Next.Captured {
			f.add(place{p.Next, slot}, body, p.Captures[i:i+1])
		}
	case *Call:
		for i, arg := range p.Args {
			f.add(place{p.Agent.Body, i}, body, freeSlots(arg.tree))
		}
	case *If:
		for _, v := range p.binds {
			f.add(place{body, v.slot}, body, p.reads())
		}
		f.walk(body, p.Then)
		f.walk(body, p.Else)
	case *Over:
		for i := range p.Binders {
			for _, name := range p.Binders[i].Names {
				f.add(place{body, name.Slot}, body, p.Binders[i].reads())
			}
		}
		f.walk(body, p.Body)
	case *Compose:
		for _, part := range p.Parts {
			f.walk(body, part)
		}
	case *Filtered:
		f.walk(body, p.Body)
	}
}
