package term

// Taking a prefix. An input stays a function of the message that it will receive.

import (
	"fmt"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
)

// A prefix is one as it was written, with the values that its continuation captures.
type prefix struct {
	written  *program.Prefix
	captured []value.Value
}

// pushEnv pushes the environment of the body after a prefix.
func (s *Store) pushEnv(p prefix) program.Env {
	env := s.machine.PushEnv(p.written.Next.Slots)
	for i, slot := range p.written.Next.Captured {
		env[slot] = p.captured[i]
	}
	return env
}

// after gives the term that follows a prefix.
func (s *Store) after(p prefix, received Message) Term {
	env := s.pushEnv(p)
	s.receive(p.written, env, received)
	t := s.resolveProcess(p.written.Next.Proc, env)
	s.machine.PopEnv(env)
	return t
}

// receive gives the variables of a prefix their values, from a message that it accepts. The captured ones must have theirs.
func (s *Store) receive(p *program.Prefix, env program.Env, message Message) {
	unpack(s.heap, env[:len(p.Variables)], message)
	if p.HasPatterns {
		for i := range p.Variables {
			p.Variables[i].Matches(s.machine, env, env[i])
		}
	}
}

// accepts reports whether a message is within the inline domains of an input, and matches its patterns.
func (s *Store) accepts(p prefix, message Message) bool {
	s.machine.Work(1)
	if p.written == nil { // a stored term has no values
		return true
	}
	env := s.pushEnv(p)
	unpack(s.heap, env[:len(p.written.Variables)], message)
	accepted := true
	for i := 0; accepted && i < len(p.written.Variables); i++ {
		v := &p.written.Variables[i]
		inDomain := v.Domain == nil || s.heap.Count(s.machine.Collection(v.Domain, env), env[i]) > 0
		accepted = inDomain && v.Matches(s.machine, env, env[i])
	}
	s.machine.PopEnv(env)
	return accepted
}

// appendMessages appends all that the environment can give to an action. For any but an input that is the one empty message.
func (s *Store) appendMessages(messages []Message, a Action, p prefix) []Message {
	if a.Direction != program.Input || a.Arity == 0 {
		return append(messages, 0)
	}
	binders, start := domains(p.written), len(messages)
	env := s.pushEnv(p)
	_, err := s.machine.Each(binders, env, func() (bool, error) {
		if len(messages)-start == value.MaxItems {
			return false, diag.Errorf(p.written.Pos, "%v", value.ErrTooLarge)
		}
		messages = append(messages, s.message(env[:a.Arity]))
		return true, nil
	})
	program.Check(err)
	s.machine.PopEnv(env)
	return messages
}

// domains gives what each variable of an input ranges over when no partner gives it a value.
func domains(input *program.Prefix) []program.Binder {
	binders := make([]program.Binder, len(input.Variables))
	for i, v := range input.Variables {
		switch {
		case v.Domain != nil:
			binders[i] = v.Binder(i, *v.Domain)
		case input.Declared != nil:
			binders[i] = v.Binder(i, input.Declared.Domains[i])
			binders[i].Over.Pos = input.Pos
		default:
			example := fmt.Sprintf("chan %s: %s0..1;", input.Port.Channel, strings.Repeat("0..1, ", len(binders)-1))
			program.Fail(diag.Errorf(input.Pos, "the input on %s is visible or hidden, so %s needs a domain: declare `%s` or write %s: 0..1 in the prefix",
				input.Port.Channel, v.Name, example, v.Name))
		}
	}
	return binders
}
