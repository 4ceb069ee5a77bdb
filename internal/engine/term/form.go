package term

// A form is a tree of choices whose leaves are prefixes and terms. It lies in postfix order
// on a stack. A choice has at least two parts, none of them twice, and keeps their order.
//
// The hash of a node depends only on its state, so a closure has the same hash whether it is
// a leaf or is written out. A hash only ever proposes that two forms are equal. They are then
// compared, which unfolds a closure again. Building a form is linear in its size, apart
// from sorting the hashes of a wide choice.

import (
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/intern"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

type nodeKind uint8

const (
	prefixNode nodeKind = iota
	choiceNode
	termNode
)

type node struct {
	kind nodeKind
	// inlined marks the whole of a call that was unfolded in place.
	inlined bool
	hash    uint32
	// number is the point of a prefix, the parts of a choice, or a term.
	number uint32
	// size counts the nodes of the tree that ends here.
	size uint32
	// at is where the data of a prefix starts: its indices, its values, and what it captures.
	at int
}

type form struct {
	nodes  []node
	data   []value.Value
	hashes []uint32 // of the parts of the choice that is being closed
}

type extent struct{ nodes, data int }

func (f *form) extent() extent    { return extent{len(f.nodes), len(f.data)} }
func (f *form) truncate(e extent) { f.nodes, f.data = f.nodes[:e.nodes], f.data[:e.data] }
func (f *form) root() *node       { return &f.nodes[len(f.nodes)-1] }

func (s *Store) prefixAt(point uint32) *program.Prefix { return s.points[point].Proc.(*program.Prefix) }

// gatherWhole is gather for all that a closure does. A call there is never unfolded in place.
func (s *Store) gatherWhole(proc program.Proc, env program.Env) {
	proc = s.decide(proc, env)
	if _, isCall := proc.(*program.Call); isCall {
		s.pushTerm(s.resolve(proc, env))
		return
	}
	s.gather(proc, env)
}

// gatherAgain pushes the form of a sequential term.
func (s *Store) gatherAgain(t Term) {
	point := s.points[s.number(t)]
	env := s.machine.PushEnv(point.Slots())
	point.Restore(env, s.words(t))
	s.gather(point.Proc, env)
	s.machine.PopEnv(env)
}

// gather pushes the form of a process, unless that is 0. It gives the number of trees that it pushed.
func (s *Store) gather(proc program.Proc, env program.Env) int {
	for {
		switch p := proc.(type) {
		case *program.If:
			proc = p.Else
			if p.Test(s.machine, env) {
				proc = p.Then
			}
			continue
		case program.Nil:
			return 0
		case *program.Prefix:
			s.pushPrefix(p, env)
			return 1
		case *program.Compose:
			if !p.Parallel {
				return s.gatherChoice(p, env)
			}
		case *program.Over:
			if !p.Parallel {
				return s.closeChoice(s.gatherSum(p, p.Binders, env, 0))
			}
		case *program.Call:
			if s.inlines > 0 || s.comparing {
				return s.gatherCall(p, env)
			}
		}
		return s.pushTerm(s.resolve(proc, env))
	}
}

func (s *Store) gatherChoice(p *program.Compose, env program.Env) int {
	s.machine.Descend(p.Pos, 1)
	parts := 0
	for _, part := range p.Parts {
		parts += s.gather(part, env)
	}
	s.machine.Ascend(1)
	return s.closeChoice(parts)
}

// gatherSum pushes the body of a sum for every assignment of some binders, and adds to the count of its parts.
func (s *Store) gatherSum(p *program.Over, binders []program.Binder, env program.Env, parts int) int {
	b, loose := &binders[0], s.heap.Loose()
	s.machine.Descend(p.Pos, 1)
	var over value.Cursor
	s.machine.Over(b, env, &over)
	for over.Next(s.heap) {
		s.machine.Work(1)
		if !b.Bind(s.machine, env, over.Value) {
			continue
		}
		if len(binders) > 1 {
			parts = s.gatherSum(p, binders[1:], env, parts)
		} else {
			parts += s.gather(p.Body, env)
		}
		if parts > value.MaxItems {
			program.FailAt(p.Pos, value.ErrTooLarge)
		}
	}
	s.machine.Ascend(1)
	s.heap.Release(loose, 0)
	return parts
}

func (s *Store) gatherCall(p *program.Call, env program.Env) int {
	s.inlines--
	callee := s.arguments(p, env)
	args := callee[:len(p.Args)]
	if s.comparing {
		tag := tagOf(Sequential, p.Agent.Start.Number)
		if known := s.records.Find(intern.Hash(tag, args), tag, args); known != 0 {
			s.machine.PopEnv(callee)
			return s.pushTerm(s.shownAs(Term(known)))
		}
	}
	s.enter(p, args)
	trees := s.gather(p.Agent.Body.Proc, callee)
	s.leave()
	s.machine.PopEnv(callee)
	if trees > 0 {
		s.root().inlined = true
	}
	return trees
}

func (s *Store) pushPrefix(p *program.Prefix, env program.Env) {
	at := len(s.data)
	s.pushAction(p, env)
	captures := len(s.data)
	s.data = slices.Grow(s.data, len(p.Captures))[:captures+len(p.Captures)]
	captured := s.data[captures:][:len(p.Captures)]
	for i, slot := range p.Captures {
		captured[i] = env[slot]
	}
	s.nodes = append(s.nodes, node{kind: prefixNode, hash: intern.Hash(s.shapeOf(p), s.data[at:]), number: p.Point.Number, size: 1, at: at})
}

// pushAction pushes the indices and the values of a prefix.
func (s *Store) pushAction(p *program.Prefix, env program.Env) {
	for i := range p.Port.Indices {
		v := s.machine.Value(&p.Port.Indices[i], env)
		s.data = append(s.data, v)
	}
	for i := range p.Values {
		v := s.machine.Value(&p.Values[i], env)
		s.data = append(s.data, v)
	}
	if p.Declared != nil {
		s.checkDomains(p, s.data[len(s.data)-len(p.Values):])
	}
}

func (s *Store) checkDomains(p *program.Prefix, values []value.Value) {
	for i, v := range values {
		domain := s.machine.Value(&p.Declared.Domains[i], nil)
		if s.heap.Count(domain, v) == 0 {
			program.Fail(diag.Errorf(p.Values[i].Pos, "the output %s is outside the domain %s of the channel %s",
				s.heap.Brief(v), s.heap.Brief(domain), p.Port.Channel).Also(p.Declared.Pos, "it is declared here"))
		}
	}
}

func (s *Store) pushTerm(t Term) int {
	if t == 0 {
		return 0
	}
	canonical := s.Canonical(t)
	hash := uint32(intern.Mix(0, uint64(canonical), 0))
	if s.Kind(t) == Sequential {
		hash = s.hashOfForm(canonical)
	}
	s.nodes = append(s.nodes, node{kind: termNode, hash: hash, number: uint32(t), size: 1})
	return 1
}

func (s *Store) hashOfForm(canonical Term) uint32 {
	_, hash := s.note(canonical)
	if hash == 0 {
		before := s.extent()
		s.gatherAgain(canonical)
		hash = s.root().hash
		s.truncate(before)
	}
	return hash
}

// closeChoice makes one tree of the last few, if there are any.
func (s *Store) closeChoice(parts int) int {
	if parts < 2 {
		return parts
	}
	choice, mayRepeat := s.choiceOf(parts)
	if mayRepeat {
		parts = s.dropRepeats(parts)
		if parts == 1 {
			return 1
		}
		choice, _ = s.choiceOf(parts)
	}
	s.nodes = append(s.nodes, choice)
	return 1
}

// choiceOf gives the node that joins the last few trees, and whether two of them have the same hash.
func (s *Store) choiceOf(parts int) (choice node, mayRepeat bool) {
	const narrow = 48
	var hash, seen uint64
	hashes, end := s.hashes[:0], len(s.nodes)
	for range parts {
		part := &s.nodes[end-1]
		bit := uint64(1) << (part.hash & 63)
		if seen&bit != 0 && parts <= narrow && slices.Contains(hashes, part.hash) {
			mayRepeat = true
		}
		seen |= bit
		hashes = append(hashes, part.hash)
		hash = (hash<<23 | hash>>41 + uint64(part.hash)) * 0x9e3779b97f4a7c15
		end -= int(part.size)
	}
	if parts > narrow {
		slices.Sort(hashes)
		mayRepeat = len(slices.Compact(hashes)) < parts
	}
	s.hashes = hashes
	return node{kind: choiceNode, hash: uint32(hash >> 32), number: uint32(parts), size: uint32(len(s.nodes)-end) + 1}, mayRepeat
}

// roots gives the last nodes of some trees that end just before a place, from left to right.
func (s *Store) roots(end, trees int) []int {
	roots := make([]int, trees)
	for i := trees - 1; i >= 0; i-- {
		roots[i] = end - 1
		end -= int(s.nodes[end-1].size)
	}
	return roots
}

// dropRepeats keeps the first of each set of equal trees among the last few, and gives how many are left.
func (s *Store) dropRepeats(parts int) int {
	roots := s.roots(len(s.nodes), parts)
	end := roots[0] + 1 // of the trees that are kept
	kept := map[uint32][]int{s.nodes[roots[0]].hash: {roots[0]}}
	for _, root := range roots[1:] {
		n := s.nodes[root]
		if slices.ContainsFunc(kept[n.hash], func(earlier int) bool { return s.sameForm(earlier, root) }) {
			parts--
			continue
		}
		end += copy(s.nodes[end:], s.nodes[root+1-int(n.size):root+1])
		kept[n.hash] = append(kept[n.hash], end-1)
	}
	s.nodes = s.nodes[:end]
	return parts
}

// sameForm reports whether the trees that end at two nodes are the same state.
func (s *Store) sameForm(i, j int) bool {
	a, b := s.nodes[i], s.nodes[j]
	switch {
	case a.hash != b.hash:
		return false
	case a.kind == termNode && b.kind == termNode:
		return s.Canonical(Term(a.number)) == s.Canonical(Term(b.number))
	case a.kind == termNode:
		return s.hasForm(Term(a.number), j)
	case b.kind == termNode:
		return s.hasForm(Term(b.number), i)
	case a.kind != b.kind:
		return false
	case a.kind == prefixNode:
		p, q := s.prefixAt(a.number), s.prefixAt(b.number)
		words := len(p.Port.Indices) + len(p.Values) + len(p.Captures)
		return s.shapeOf(p) == s.shapeOf(q) && slices.Equal(s.data[a.at:a.at+words], s.data[b.at:b.at+words])
	case a.number != b.number:
		return false
	}
	i, j = i-1, j-1
	for range a.number {
		if !s.sameForm(i, j) {
			return false
		}
		i -= int(s.nodes[i].size)
		j -= int(s.nodes[j].size)
	}
	return true
}

// hasForm reports whether t unfolds to the prefix or the choice that ends at a node.
func (s *Store) hasForm(t Term, root int) bool {
	if s.Kind(t) != Sequential {
		return false
	}
	before, outer := s.extent(), s.recursion
	s.recursion = recursion{calls: outer.calls[len(outer.calls):], nextSearch: firstSearch, comparing: true}
	s.gatherAgain(t)
	same := s.sameForm(root, len(s.nodes)-1)
	s.recursion = outer
	s.truncate(before)
	return same
}

// identify sets the note of a new closure, whose form is on top of the stack.
func (s *Store) identify(closure Term) {
	record, hash := intern.Ref(closure), s.root().hash
	s.records.SetNote(record, noteOf(closure, hash))
	// Unfolding may use the index, so each rival is compared outside its lock.
	var different []intern.Ref
	for {
		rival := s.forms.Insert(hash, record, func(other intern.Ref) bool { return !slices.Contains(different, other) })
		if rival == record {
			return
		}
		if s.hasForm(Term(rival), len(s.nodes)-1) {
			s.records.SetNote(record, noteOf(Term(rival), uint32(closure)))
			return
		}
		different = append(different, rival)
	}
}

// eachLeaf visits the prefixes of a sequential term, and its parts that are not sequential, from left to right.
// The data of the prefixes stays on the stack. A term that is a part several times counts once.
func (s *Store) eachLeaf(t Term, seen map[Term]bool, visit func(owner Term, leaf node)) {
	start := len(s.nodes)
	s.gatherAgain(t)
	for i, end := start, len(s.nodes); i < end; i++ {
		leaf := s.nodes[i]
		if leaf.kind == prefixNode {
			visit(t, leaf)
			continue
		}
		part := Term(leaf.number)
		if leaf.kind == choiceNode || seen[s.Canonical(part)] {
			continue
		}
		if seen == nil {
			seen = map[Term]bool{}
		}
		seen[s.Canonical(part)] = true
		if s.Kind(part) == Sequential {
			s.eachLeaf(part, seen, visit)
		} else {
			visit(t, leaf)
		}
	}
	s.nodes = s.nodes[:start]
}
