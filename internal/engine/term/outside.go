package term

// Actions that come from outside the model, as the events of a log do. An event brings its own values, so no domain is listed for it.

import (
	"strings"

	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// ActionOf undoes [Action.Structure] for an input or an output. It fails with a [program.NoValueError] if p has no such data.
func (s *Store) ActionOf(p *program.Program, structure lts.Action) (a Action, err error) {
	defer s.machine.Catch(s.begin(), &err)
	indices, values := p.ValuesOf(s.machine, structure.Indices), p.ValuesOf(s.machine, structure.Values)
	a = Action{s.name(s.heap.String(structure.Channel), indices), s.message(values), int32(len(values)), program.Input}
	if structure.Direction == lts.Output {
		a.Direction = program.Output
	}
	return a, nil
}

// Declares reports whether a message is within the domains that an input has from the declaration of its channel.
// With [Store.Admits], that is whether [Store.AppendMessages] would list it. A value without any domain may be anything.
func (s *Store) Declares(o *Offers, at int, message Message) (declared bool, err error) {
	defer s.machine.Catch(s.begin(), &err)
	input := s.prefixOf(o, &o.List[at]).written
	if input.Declared == nil {
		return true, nil
	}
	values := make([]value.Value, len(input.Variables))
	unpack(s.heap, values, message)
	for i, v := range input.Variables {
		if v.Domain == nil && s.heap.Count(s.machine.Value(&input.Declared.Domains[i], nil), values[i]) == 0 {
			return false, nil
		}
	}
	return true, nil
}

// Labels gives the labels of an offer that the outside sees under some name. An input that takes more than
// a few messages gets one text, with its variables and their domains, as in put(x: 0..999).
func (s *Store) Labels(o *Offers, at int, name Name) (labels []string, err error) {
	defer s.machine.Catch(s.begin(), &err)
	action := o.List[at].Action
	action.Name = name
	if action.Direction != program.Input || action.Arity == 0 {
		return []string{s.Label(action)}, nil
	}
	p := s.prefixOf(o, &o.List[at])
	messages, areFew := s.fewMessages(p)
	if !areFew {
		return []string{s.Offered(action).String() + "(" + s.variablesText(p) + ")"}, nil
	}
	for _, message := range messages {
		labels = append(labels, s.Label(action.Receiving(message)))
	}
	return labels, nil
}

// fewMessages lists those of an input, if that is quick and they are few.
func (s *Store) fewMessages(p prefix) (messages []Message, areFew bool) {
	const few, mostTried = 16, 1 << 12
	for _, v := range p.written.Variables {
		if v.Domain == nil && p.written.Declared == nil {
			return nil, false
		}
	}
	binders, env, tried := domains(p.written), s.pushEnv(p), 0
	defer s.machine.PopEnv(env)
	var list func(at int) bool
	list = func(at int) bool {
		if at == len(binders) {
			messages = append(messages, s.message(env[:at]))
			return len(messages) <= few
		}
		for domain := s.heap.Elements(s.machine.Collection(&binders[at].Over, env)); domain.Next(s.heap); {
			if tried++; tried > mostTried || binders[at].Bind(s.machine, env, domain.Value) && !list(at+1) {
				return false
			}
		}
		return true
	}
	areFew = list(0)
	return messages, areFew
}

func (s *Store) variablesText(p prefix) string {
	texts := make([]string, len(p.written.Variables))
	for i, v := range p.written.Variables {
		texts[i] = p.written.Next.VariableText(s.heap, v, p.captured)
		if v.Domain == nil && p.written.Declared != nil {
			texts[i] += ": " + s.heap.Brief(s.machine.Value(&p.written.Declared.Domains[i], nil))
		}
	}
	return strings.Join(texts, ", ")
}
