package term

// A claim may ask which calls a process is in, and which process takes a step. A plain state says neither: it drops
// dead parameters, and merges bodies of one shape. So a store that observes wraps each component in its marks: the
// observed calls that it is in, and its owner, which is the starting process that it is part of.
//
// Take `Job(i) = begin.work.Done(i); Done(i) = 0;`, with both agents observed. Job(1) is marked {Job(1)}. Its step begin
// unfolds no call, so work.Done(1) carries those marks on. The step work unfolds Done(1), so what is left is 0 marked {Done(1)}.
//
// Marks lie under a component's filter, so that stacked filters still merge.

import (
	"slices"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// The words of a marked term. Each call is the index of its sight, and then its arguments.
const (
	bareWord = iota
	ownerWord
	firstCallWord
)

// observing is what the forks of a store know of its sights.
type observing struct {
	sights  []program.Sight
	sightOf map[*program.Agent]int
	// hasOwners says that components are told apart by their owners.
	hasOwners bool
}

// marking is the scratch space for finding marks.
type marking struct {
	unfolded     []call
	unfoldedArgs []value.Value
	met          map[callKey]bool
	// leads holds, for each agent, whether its body may unfold an observed call before any prefix.
	leads     map[*program.Agent]bool
	markWords []value.Value
}

// Observe makes the terms of s carry marks. It must come before any term is made.
func (s *Store) Observe(sights []program.Sight, owners bool) {
	s.observed = &observing{sights, map[*program.Agent]int{}, owners}
	for i, sight := range sights {
		s.observed.sightOf[sight.Agent] = i
	}
}

// Sights gives those of a store that observes.
func (s *Store) Sights() []program.Sight { return s.observed.sights }

// HasOwners reports whether components are told apart by their owners.
func (s *Store) HasOwners() bool { return s.observed != nil && s.observed.hasOwners }

// resolveProcess is resolve for all that a process becomes in a step. If that unfolds calls, it is marked with them.
func (s *Store) resolveProcess(proc program.Proc, env program.Env) Term {
	t := s.resolve(proc, env)
	if !s.startMarking(t) || !s.noteCalls(proc, env) {
		return t
	}
	return s.markUnfolded(t, proc, env)
}

// resolveCall is resolveProcess for a call whose environment has been pushed.
func (s *Store) resolveCall(p *program.Call, callee program.Env) Term {
	t := s.called(p, callee)
	if !s.startMarking(t) {
		return t
	}
	s.noteCallWith(p, callee)
	return s.markUnfolded(t, p.Agent.Body.Proc, callee)
}

// startMarking reports whether t lacks marks. The parts of a composition have their own, even if only one is left.
func (s *Store) startMarking(t Term) bool {
	if s.observed == nil || s.IsNetwork(t) || s.marked(t) != 0 {
		return false
	}
	s.unfolded, s.unfoldedArgs = s.unfolded[:0], s.unfoldedArgs[:0]
	clear(s.met)
	return true
}

// markUnfolded takes the term of a process that has unfolded some calls.
func (s *Store) markUnfolded(t Term, proc program.Proc, env program.Env) Term {
	if t == 0 && (len(s.unfolded) == 0 || s.isComposition(proc, env)) {
		return 0
	}
	return s.mark(t, 0, s.callWords())
}

// resolvePart is resolveProcess for a process that is new, and so has no marks to carry on.
func (s *Store) resolvePart(proc program.Proc, env program.Env) Term {
	t := s.resolveProcess(proc, env)
	if s.observed == nil || t == 0 || s.IsNetwork(t) || s.marked(t) != 0 {
		return t
	}
	return s.mark(t, 0, nil)
}

// carry takes what the bare term of a marked one has become. It hands on the owner, and the calls if no others were unfolded.
func (s *Store) carry(from, t Term) Term {
	if from == 0 || t == 0 {
		return t
	}
	words := s.words(from)
	if !s.IsNetwork(t) && s.marked(t) == 0 {
		return s.mark(t, words[ownerWord], words[firstCallWord:])
	}
	if words[ownerWord] == 0 {
		return t
	}
	return s.MapComponents(t, func(c Term) Term { return s.own(c, words[ownerWord]) })
}

// withOwners numbers the components of a first state.
func (s *Store) withOwners(t Term) Term {
	if t == 0 || !s.HasOwners() {
		return t
	}
	var next value.Value
	return s.MapComponents(t, func(c Term) Term {
		next++
		return s.own(c, next-1)
	})
}

func (s *Store) own(component Term, owner value.Value) Term {
	return s.mark(s.unmark(component), owner, s.words(s.marked(component))[firstCallWord:])
}

// marked gives the marked term of a component, or 0.
func (s *Store) marked(component Term) Term {
	if _, t := s.Unfilter(component); s.Kind(t) == Marked {
		return t
	}
	return 0
}

// bare splits a term that has no filter into itself, if it is marked, and what is under its marks.
func (s *Store) bare(t Term) (marked, bare Term) {
	if s.Kind(t) != Marked {
		return 0, t
	}
	return t, Term(s.words(t)[bareWord])
}

// mark takes a component that has no marks.
func (s *Store) mark(component Term, owner value.Value, calls []value.Value) Term {
	filter, t := s.Unfilter(component)
	words := append(append(s.flatParts[:0], value.Value(s.Canonical(t)), owner), calls...)
	s.flatParts = words
	marked := s.intern(tagOf(Marked, 0), words, 0, 1)
	if t != s.Canonical(t) {
		words[bareWord] = value.Value(t)
		marked = s.intern(tagOf(Marked, 0), words, marked, 1)
	}
	return s.underFilter(filter, component, marked)
}

func (s *Store) unmark(component Term) Term {
	filter, t := s.Unfilter(component)
	_, t = s.bare(t)
	return s.underFilter(filter, component, t)
}

// underFilter gives a component with another term under its filter, which may be nil.
func (s *Store) underFilter(filter *Filter, component, t Term) Term {
	if filter == nil {
		return t
	}
	return s.filtered(filter, t, Term(s.words(component)[1]))
}

// Plain gives t without marks, and so without the components that have ended.
func (s *Store) Plain(t Term) Term {
	if s.observed == nil {
		return t
	}
	return s.MapComponents(t, s.unmark)
}

// Owner gives the place, in the first state, of the process that a component is part of. It is 0 in a store without owners.
func (s *Store) Owner(component Term) int {
	if marked := s.marked(component); marked != 0 {
		return int(s.words(marked)[ownerWord])
	}
	return 0
}

// EachCall visits the observed calls that a component is in. The arguments must not be changed.
func (s *Store) EachCall(component Term, visit func(sight int, args []value.Value)) {
	marked := s.marked(component)
	if marked == 0 {
		return
	}
	for words := s.words(marked)[firstCallWord:]; len(words) > 0; {
		sight := int(words[0])
		end := 1 + s.observed.sights[sight].Agent.Params
		visit(sight, words[1:end])
		words = words[end:]
	}
}

// callWords writes the calls that were unfolded, without the arguments that nothing reads, in an order that depends on nothing else.
func (s *Store) callWords() []value.Value {
	for _, c := range s.unfolded {
		for i, isRead := range s.observed.sights[s.observed.sightOf[c.written.Agent]].Reads {
			if !isRead {
				c.args[i] = 0
			}
		}
	}
	slices.SortFunc(s.unfolded, func(a, b call) int {
		if order := s.observed.sightOf[a.written.Agent] - s.observed.sightOf[b.written.Agent]; order != 0 {
			return order
		}
		return slices.Compare(a.args, b.args)
	})
	s.markWords = s.markWords[:0]
	for _, c := range s.unfolded {
		s.markWords = append(append(s.markWords, value.Value(s.observed.sightOf[c.written.Agent])), c.args...)
	}
	return s.markWords
}
