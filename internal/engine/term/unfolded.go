package term

// Which observed calls a process unfolds on the way to its next prefixes. Closures are shared between all who reach them,
// so this is found by a walk of its own. That enters each call once, and only if an observed one may be behind it.

import (
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

type callKey struct {
	agent *program.Agent
	args  value.Value
}

// noteCalls adds the observed calls to those unfolded, and reports whether there was any call at all.
func (s *Store) noteCalls(proc program.Proc, env program.Env) (calls bool) {
	switch p := s.decide(proc, env).(type) {
	case *program.Call:
		s.noteCall(p, env)
		return true
	case *program.Filtered:
		return s.noteCalls(p.Body, env)
	case *program.Compose:
		s.machine.Descend(p.Pos, 1)
		for _, part := range p.Parts {
			calls = s.noteCalls(part, env) || calls
		}
		s.machine.Ascend(1)
	case *program.Over:
		s.machine.Descend(p.Pos, 1)
		_, err := s.machine.Each(p.Binders, env, func() (bool, error) {
			calls = s.noteCalls(p.Body, env) || calls
			return true, nil
		})
		program.Check(err)
		s.machine.Ascend(1)
	}
	return calls
}

func (s *Store) noteCall(p *program.Call, env program.Env) {
	if _, isObserved := s.observed.sightOf[p.Agent]; isObserved || s.leadsToSight(p.Agent) {
		callee := s.arguments(p, env)
		s.noteCallWith(p, callee)
		s.machine.PopEnv(callee)
	}
}

func (s *Store) noteCallWith(p *program.Call, callee program.Env) {
	args, leads := callee[:len(p.Args)], s.leadsToSight(p.Agent)
	if !s.meetFirst(p.Agent, args, leads) {
		return
	}
	if _, isObserved := s.observed.sightOf[p.Agent]; isObserved {
		s.unfoldedArgs = append(s.unfoldedArgs, args...)
		s.unfolded = append(s.unfolded, call{p, s.unfoldedArgs[len(s.unfoldedArgs)-len(args):]})
	}
	if leads {
		s.enter(p, args)
		s.noteCalls(p.Agent.Body.Proc, callee)
		s.leave()
	}
}

// meetFirst reports whether a call is new to this walk. Most walks meet one call that leads no further, and need no table.
func (s *Store) meetFirst(agent *program.Agent, args []value.Value, leads bool) bool {
	if len(s.unfolded) == 0 && !leads {
		return true
	}
	if s.met == nil {
		s.met = map[callKey]bool{}
	}
	if len(s.unfolded) > 0 {
		first := s.unfolded[0]
		s.met[callKey{first.written.Agent, s.heap.Tuple(first.args)}] = true
	}
	key := callKey{agent, s.heap.Tuple(args)}
	isNew := !s.met[key]
	s.met[key] = true
	return isNew
}

// leadsToSight reports whether the text of an agent has a way to an observed call with no prefix on it.
func (s *Store) leadsToSight(agent *program.Agent) bool {
	leads, known := s.leads[agent]
	if known || len(s.observed.sights) == 0 {
		return leads
	}
	seen := map[*program.Agent]bool{agent: true}
	for stack := []program.Proc{agent.Body.Proc}; len(stack) > 0 && !leads; {
		proc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		s.machine.Work(1)
		switch p := proc.(type) {
		case *program.If:
			stack = append(stack, p.Then, p.Else)
		case *program.Compose:
			stack = append(stack, p.Parts...)
		case *program.Over:
			stack = append(stack, p.Body)
		case *program.Filtered:
			stack = append(stack, p.Body)
		case *program.Call:
			_, leads = s.observed.sightOf[p.Agent]
			if !seen[p.Agent] {
				seen[p.Agent], stack = true, append(stack, p.Agent.Body.Proc)
			}
		}
	}
	if s.leads == nil {
		s.leads = map[*program.Agent]bool{}
	}
	s.leads[agent] = leads
	return leads
}

// isComposition reports whether a process that is known to unfold is a composition, of however few parts.
func (s *Store) isComposition(proc program.Proc, env program.Env) bool {
	switch p := s.decide(proc, env).(type) {
	case *program.Call:
		callee := s.arguments(p, env)
		is := s.isComposition(p.Agent.Body.Proc, callee)
		s.machine.PopEnv(callee)
		return is
	case *program.Filtered:
		return s.isComposition(p.Body, env)
	case *program.Compose:
		return p.Parallel
	case *program.Over:
		return p.Parallel
	}
	return false
}
