package program

// Finds which parameters of an agent a condition reads. The others are left out of the states, and are _ in its bags.
//
// That must change no value. It keeps the size of a bag, since binders go by multiplicity, and the fields that are read.
// It changes which calls are equal, so a call that is used as a whole is read as a whole. It also changes their
// order, so a list or a map that is built from a bag reads each parameter before the last one that it needs.

import (
	"maps"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/value"
)

// A needs is what one condition takes from its environment.
type needs struct {
	*walker
	bags []Bag
	// calls holds, by slot, the variables that range over the calls of an agent, each with what is read through it.
	calls     map[int]Sight
	used, own map[int]bool
}

// needsOf gives the bags that a condition reads, and the slots of its free variables.
func (w *walker) needsOf(n *node) (bags []Bag, free []int) {
	s := &needs{walker: w, calls: map[int]Sight{}, used: map[int]bool{}, own: map[int]bool{}}
	s.visit(n, "")
	maps.DeleteFunc(s.used, func(slot int, _ bool) bool { return s.own[slot] })
	return s.bags, slices.Sorted(maps.Keys(s.used))
}

// readsOf gives what is read so far of a bag.
func (s *needs) readsOf(bag *node) []bool {
	at := slices.IndexFunc(s.bags, func(b Bag) bool { return b.Agent == bag.agent })
	if at < 0 {
		at, s.bags = len(s.bags), append(s.bags, Bag{Sight{bag.agent, make([]bool, bag.agent.Params)}, bag.slot})
	}
	return s.bags[at].Reads
}

func readAll(reads []bool) {
	for i := range reads {
		reads[i] = true
	}
}

// visit goes through n. If that is the only argument of a built-in function, taker names it.
func (s *needs) visit(n *node, taker string) {
	switch {
	case n.agent != nil:
		if reads := s.readsOf(n); taker != "size" {
			readAll(reads)
		}
	case n.op == opVariable:
		s.used[n.slot] = true
		readAll(s.calls[n.slot].Reads)
	case n.op == opField && s.isCall(n.parts[0]):
		s.readField(s.calls[n.parts[0].slot], &n.fields[0])
	case n.op == opIn:
		reads := s.readsOf(n.parts[0])
		for i, arg := range n.parts[1:] {
			reads[i] = reads[i] || !arg.isWildcard()
			s.visit(arg, "")
		}
	case n.op == opBuiltin && len(n.parts) == 1:
		s.visit(n.parts[0], n.name)
	case n.op == opQuantifier || n.op == opComprehension:
		s.visitLoop(n, taker)
	default:
		for _, b := range n.binders {
			s.visit(b.over, "")
			s.visitBinding(b.binding)
		}
		s.visitAll(n.parts)
		if n.binding != nil {
			s.visitBinding(n.binding)
		}
	}
}

func (s *needs) visitAll(nodes []*node) {
	for _, n := range nodes {
		s.visit(n, "")
	}
}

func (s *needs) visitBinding(b *binding) {
	for _, v := range b.variables {
		s.own[v.slot] = true
	}
	s.visitAll(b.pinned)
}

func (s *needs) isCall(n *node) bool { return n.op == opVariable && s.calls[n.slot].Agent != nil }

func (s *needs) readField(call Sight, f *fieldName) {
	at := slices.Index(call.Agent.ParamNames, f.name)
	switch {
	case at >= 0:
		call.Reads[at] = true
		f.uses = []fieldUse{{call.Agent.calls.Constructor, at, call.Agent.calls}}
	case !f.unknown:
		s.fault(diag.Errorf(f.pos, "the agent %s has no parameter %s%s", call.Agent.Name, f.name, s.suggest(f.name, slices.Values(call.Agent.ParamNames))))
	}
}

func (s *needs) visitLoop(n *node, taker string) {
	for _, b := range n.binders {
		if agent := b.over.agent; agent != nil && b.match == nil {
			s.calls[b.Slot] = Sight{agent, make([]bool, agent.Params)}
		} else {
			s.visit(b.over, "")
		}
		s.visitBinding(b.binding)
	}
	if n.test != nil {
		s.visit(n.test, "")
	}
	builds := n.op == opComprehension
	keepsRepeats := builds && (n.kind == value.KindList || n.kind == value.KindBag)
	if onlyCounted := keepsRepeats && taker == "size" && s.isCall(n.parts[0]); !onlyCounted {
		s.visitAll(n.parts)
	}
	ordered := builds && (n.kind == value.KindMap || n.kind == value.KindList && !slices.Contains([]string{"size", "total", "min", "max"}, taker))
	for _, b := range n.binders {
		if call, ranges := s.calls[b.Slot]; ranges {
			reads, later := s.readsOf(b.over), false
			for i, read := range slices.Backward(call.Reads) {
				later = later || read
				reads[i] = reads[i] || read || ordered && later
			}
		}
	}
}
