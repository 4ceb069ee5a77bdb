package term

// Most closures can be seen to be new states without building their forms. It is enough that the form has a
// witness: a prefix that holds all the agent's arguments, and is like no other prefix in the model. A closure
// with the same form would have that prefix too, with the same data, and so would be the same call or lead to it.

import (
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// isIdentified reports whether a call unfolds to a form that has a witness. It stops at the first.
func (s *Store) isIdentified(agent *program.Agent, env program.Env) bool {
	return agent.MayHaveWitness && s.hasWitness(agent.Body.Proc, env)
}

func (s *Store) hasWitness(proc program.Proc, env program.Env) bool {
	switch p := s.decide(proc, env).(type) {
	case *program.Prefix:
		return p.IsWitness(len(s.points))
	case *program.Compose:
		if p.MayHaveWitness {
			for _, part := range p.Parts {
				if s.hasWitness(part, env) {
					return true
				}
			}
		}
	case *program.Over:
		return p.MayHaveWitness && s.sumHasWitness(p, p.Binders, env)
	}
	return false
}

func (s *Store) sumHasWitness(p *program.Over, binders []program.Binder, env program.Env) (found bool) {
	if len(binders) == 0 {
		return s.hasWitness(p.Body, env)
	}
	var over value.Cursor
	loose := s.heap.Loose()
	s.machine.Over(&binders[0], env, &over)
	for !found && over.Next(s.heap) {
		s.machine.Work(1)
		found = binders[0].Bind(s.machine, env, over.Value) && s.sumHasWitness(p, binders[1:], env)
	}
	s.heap.Release(loose, 0)
	return found
}
