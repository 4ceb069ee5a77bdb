package term

// Unfolding evaluates a process up to its next prefixes. A closure is unfolded once when it is
// new, to find its canonical term, and again whenever its offers are needed.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// unfolding is the scratch space of a store.
type unfolding struct {
	form
	recursion
	flatParts []value.Value
}

type recursion struct {
	// calls lists those that are being unfolded, outermost first. It is searched for a cycle when it has nextSearch of them.
	calls      []call
	nextSearch int
	// inlines counts the calls that may still be unfolded in place. Later ones get closures of their own,
	// so that a call that is made over and over is unfolded once. The form is the same either way.
	inlines int
	// comparing says that a known closure is being unfolded to be compared with a new one. A call that has no
	// closure is then always unfolded in place, since it may be the very one whose closure is being made.
	comparing bool
}

type call struct {
	written *program.Call
	args    []value.Value
}

const (
	mostInlines = 1024
	firstSearch = 32
)

// begin starts an operation that may fail. The caller defers a Catch at the level that it gives.
func (s *Store) begin() program.Level {
	s.truncate(extent{})
	s.recursion = recursion{calls: s.calls[:0], nextSearch: firstSearch, inlines: mostInlines}
	return s.machine.Level()
}

// Unfold gives the term of a closed process.
func (s *Store) Unfold(body *program.Body) (t Term, err error) {
	defer s.machine.Catch(s.begin(), &err)
	return s.withOwners(s.resolvePart(body.Proc, make(program.Env, body.Slots))), nil
}

// decide gives the process that is left when the conditions at the top of one have been tested.
func (s *Store) decide(proc program.Proc, env program.Env) program.Proc {
	for {
		choice, isIf := proc.(*program.If)
		switch {
		case !isIf:
			return proc
		case choice.Test(s.machine, env):
			proc = choice.Then
		default:
			proc = choice.Else
		}
	}
}

// resolve gives the term of a process.
func (s *Store) resolve(proc program.Proc, env program.Env) Term {
	switch p := s.decide(proc, env).(type) {
	case *program.Call:
		callee := s.arguments(p, env)
		t := s.called(p, callee)
		s.machine.PopEnv(callee)
		return t
	case *program.Prefix:
		return s.closure(&p.Point, env)
	case *program.Compose:
		if p.Parallel {
			return s.resolveParts(p, env)
		}
		return s.closure(&p.Point, env)
	case *program.Over:
		if p.Parallel {
			return s.resolvePar(p, env)
		}
		return s.closure(&p.Point, env)
	case *program.Filtered:
		return s.resolveFiltered(p, env)
	}
	return 0
}

// arguments pushes the environment of a call.
func (s *Store) arguments(p *program.Call, env program.Env) program.Env {
	callee := s.machine.PushEnv(p.Agent.Body.Slots)
	for i := range p.Args {
		callee[i] = s.machine.Value(&p.Args[i], env)
	}
	return callee
}

func (s *Store) called(p *program.Call, callee program.Env) Term {
	tag, args := tagOf(Sequential, p.Agent.Start.Number), callee[:len(p.Args)]
	hash := intern.Hash(tag, args)
	closure := Term(s.records.Find(hash, tag, args))
	if closure == 0 {
		closure = s.newCall(p, callee, hash)
	}
	return s.shownAs(closure)
}

func (s *Store) newCall(p *program.Call, callee program.Env, hash uint32) Term {
	args := callee[:len(p.Args)]
	s.enter(p, args)
	closure := s.records.Publish(hash, s.newClosure(&p.Agent.Start, args, callee))
	s.leave()
	return Term(closure)
}

func (s *Store) closure(point *program.Point, env program.Env) Term {
	before := s.extent()
	s.data = point.Save(s.data, env)
	saved := s.data[before.data:]
	tag := tagOf(Sequential, point.Number)
	hash := intern.Hash(tag, saved)
	record := s.records.Find(hash, tag, saved)
	if record == 0 {
		record = s.records.Publish(hash, s.newClosure(point, saved, env))
	}
	s.truncate(before)
	return s.shownAs(Term(record))
}

// shownAs gives the term that a closure stands for. That is itself, unless it only leads to another term.
func (s *Store) shownAs(closure Term) Term {
	canonical, shown := s.note(closure)
	if canonical == closure {
		return closure
	}
	return Term(shown)
}

// newClosure writes a closure, with its note, but does not publish it.
func (s *Store) newClosure(point *program.Point, data []value.Value, env program.Env) intern.Ref {
	if s.records.Full() {
		program.Fail(limit.ErrCapacity)
	}
	if s.defersFaults && point.Agent != nil && s.isIdentified(point.Agent, env) {
		closure := s.pen.Write(tagOf(Sequential, point.Number), 0, data)
		s.records.SetNote(closure, noteOf(Term(closure), 0))
		return closure
	}
	before := s.extent()
	s.gatherWhole(point.Proc, env)
	if len(s.nodes) > before.nodes && s.root().inlined {
		// All that is left is one call, so the closure is to be shown as that.
		s.truncate(before)
		inlines := s.inlines
		s.inlines = 0
		s.gatherWhole(point.Proc, env)
		s.inlines = inlines
	}
	closure := Term(s.pen.Write(tagOf(Sequential, point.Number), 0, data))
	switch {
	case len(s.nodes) == before.nodes:
	case s.root().kind == termNode:
		shown := s.named(Term(s.root().number), closure, point)
		s.records.SetNote(intern.Ref(closure), noteOf(s.Canonical(shown), uint32(shown)))
	default:
		s.identify(closure)
	}
	s.truncate(before)
	return intern.Ref(closure)
}

// named lets a filtered component be shown as the call that it came from.
func (s *Store) named(t, closure Term, point *program.Point) Term {
	if point.Agent == nil || s.Kind(t) != Filtered || s.IsNetwork(t) || s.words(t)[1] != 0 {
		return t
	}
	filter, part := s.Unfilter(t)
	return s.filtered(filter, part, closure)
}

func (s *Store) enter(p *program.Call, args []value.Value) {
	s.machine.Descend(p.Pos, 1)
	s.calls = append(s.calls, call{p, args})
	if s.Covers() {
		s.noteEntry(p.Agent)
	}
	if len(s.calls) >= s.nextSearch {
		s.searchForCycle()
	}
}

func (s *Store) leave() {
	s.calls = s.calls[:len(s.calls)-1]
	s.machine.Ascend(1)
}

// searchForCycle fails if a call is being unfolded within itself, or if there are too many.
func (s *Store) searchForCycle() {
	first := make(map[callKey]int, len(s.calls))
	for i, c := range s.calls {
		key := callKey{c.written.Agent, s.heap.Tuple(c.args)}
		if start, met := first[key]; met {
			program.Fail(s.unguarded(s.calls[start:i], c.written.Pos))
		}
		first[key] = i
	}
	if len(s.calls) > program.MaxCalls {
		last := s.calls[len(s.calls)-1]
		program.Fail(diag.RunawayErrorf(last.written.Pos, "unguarded recursion: %s is past the limit of 100,000 calls before any prefix", s.briefCall(last)))
	}
	s.nextSearch = min(2*len(s.calls), program.MaxCalls+1)
}

func (s *Store) briefCall(c call) string {
	return diag.Shorten(s.callText(c.written.Agent, c.args), 60)
}

func (s *Store) unguarded(cycle []call, at diag.Pos) error {
	const shown = 12
	var texts []string
	for _, c := range cycle[:min(len(cycle), shown)] {
		texts = append(texts, s.briefCall(c))
	}
	if len(cycle) > shown {
		texts = append(texts, "…")
	}
	return diag.RunawayErrorf(at, "unguarded recursion: %s -> %s, with no prefix in between", strings.Join(texts, " -> "), texts[0])
}

func (s *Store) resolveParts(p *program.Compose, env program.Env) Term {
	s.machine.Descend(p.Pos, 1)
	parts := make([]Term, len(p.Parts))
	for i, part := range p.Parts {
		parts[i] = s.resolvePart(part, env)
	}
	s.machine.Ascend(1)
	return s.combine(p.Pos, parts)
}

func (s *Store) resolvePar(p *program.Over, env program.Env) Term {
	return s.combine(p.Pos, s.appendPar(nil, p, p.Binders, env))
}

func (s *Store) appendPar(parts []Term, p *program.Over, binders []program.Binder, env program.Env) []Term {
	if len(binders) == 0 {
		t := s.resolvePart(p.Body, env)
		if t == 0 {
			return parts
		}
		if len(parts) == MaxComponents {
			program.Fail(tooManyComponents(p.Pos))
		}
		return append(parts, t)
	}
	b, loose := &binders[0], s.heap.Loose()
	var over value.Cursor
	s.machine.Over(b, env, &over)
	for over.Next(s.heap) {
		s.machine.Descend(b.Over.Pos, 1)
		if b.Bind(s.machine, env, over.Value) {
			parts = s.appendPar(parts, p, binders[1:], env)
		}
		s.machine.Ascend(1)
	}
	s.heap.Release(loose, 0)
	return parts
}

func tooManyComponents(pos diag.Pos) error {
	return diag.Errorf(pos, "the state has more than the limit of 1,000,000 components")
}

// combine is Parallel within the limits.
func (s *Store) combine(pos diag.Pos, parts []Term) Term {
	components := s.countAll(parts)
	if components > MaxComponents {
		program.Fail(tooManyComponents(pos))
	}
	if s.records.Full() {
		program.Fail(limit.ErrCapacity)
	}
	s.machine.Work(components / 4)
	return s.Parallel(parts)
}

// values evaluates some expressions into a new slice.
func (s *Store) values(exprs []program.Expr, env program.Env) []value.Value {
	values := slices.Grow([]value.Value(nil), len(exprs))
	for i := range exprs {
		values = append(values, s.machine.Value(&exprs[i], env))
	}
	return values
}
