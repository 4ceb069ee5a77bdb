package term

// Terms in the user's own words.

import (
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/lang/value"
	"ccscheck/lts"
)

// maxText bounds the text of a term, which sharing can make exponentially long.
const maxText = 1 << 16

// The operators, loosest first.
const (
	choiceLevel = iota
	parallelLevel
	prefixLevel
	filterLevel
)

type writer struct {
	*Store
	text strings.Builder
}

// Text gives t as a process expression. A component that a call unfolded to is shown as that call.
func (s *Store) Text(t Term) string {
	defer s.Within(s.machine.Context())
	s.Within(limit.Unbounded()) // a state is also shown after a bound has ended the work
	w := writer{Store: s}
	if err := w.writeAll(t); err != nil {
		w.text.WriteString("…")
	}
	return diag.Shorten(w.text.String(), maxText)
}

func (w *writer) writeAll(t Term) (err error) {
	defer w.machine.Catch(w.begin(), &err)
	w.inlines = 0
	w.term(t, choiceLevel)
	return nil
}

// callOf gives the call that a component is shown as. The agent is nil if there is none.
func (s *Store) callOf(t Term) (*program.Agent, []value.Value) {
	if s.Kind(t) == Filtered {
		t = Term(s.words(t)[1])
	}
	_, t = s.bare(t)
	if s.Kind(t) != Sequential {
		return nil, nil
	}
	return s.points[s.number(t)].Agent, s.words(t)
}

// Agent gives the name of the agent whose call unfolded to a component, or "" if none did.
func (s *Store) Agent(t Term) string {
	agent, _ := s.callOf(t)
	if agent == nil {
		return ""
	}
	return agent.Name
}

// Args gives the arguments of that call.
func (s *Store) Args(t Term) []lts.Value {
	agent, args := s.callOf(t)
	if agent == nil {
		return nil
	}
	return s.heap.Trees(args)
}

func (s *Store) callText(agent *program.Agent, args []value.Value) string {
	return lts.Action{Direction: lts.Input, Channel: agent.Name, Values: s.heap.Trees(args)}.String()
}

func (w *writer) isFull() bool { return w.text.Len() > 4*maxText }

// bracket writes an operator's text, in parentheses if it is looser than those that need none.
func (w *writer) bracket(own, loosest int, write func()) {
	if own >= loosest {
		write()
		return
	}
	w.text.WriteString("(")
	write()
	w.text.WriteString(")")
}

func (w *writer) term(t Term, loosest int) {
	if w.isFull() {
		return
	}
	if agent, args := w.callOf(t); agent != nil {
		w.text.WriteString(w.callText(agent, args))
		return
	}
	switch w.Kind(t) {
	case Sequential:
		before := w.extent()
		w.gatherAgain(t)
		w.node(len(w.nodes)-1, loosest)
		w.truncate(before)
	case Filtered:
		filter, part := w.Unfilter(t)
		w.term(part, filterLevel)
		w.spelling(filter)
	case Marked:
		if _, bare := w.bare(t); bare != 0 {
			w.term(bare, loosest)
		} else {
			w.ended(t, loosest)
		}
	case Parallel:
		parts := w.Parts(t)
		w.joined(parallelLevel, loosest, " | ", len(parts), func(i int) { w.term(parts[i], parallelLevel) })
	default:
		w.text.WriteString("0")
	}
}

// ended writes a process that has ended as the observed calls that it is in, with _ for what was not kept.
func (w *writer) ended(t Term, loosest int) {
	var calls []string
	w.EachCall(t, func(number int, args []value.Value) {
		sight, shown := w.observed.sights[number], w.heap.Trees(args)
		for i, isRead := range sight.Reads {
			if !isRead {
				shown[i] = lts.Value{Kind: lts.KindAny}
			}
		}
		calls = append(calls, lts.Action{Direction: lts.Input, Channel: sight.Agent.Name, Values: shown}.String())
	})
	slices.Sort(calls)
	if len(calls) == 1 {
		loosest = choiceLevel
	}
	w.joined(choiceLevel, loosest, " + ", len(calls), func(i int) { w.text.WriteString(calls[i]) })
}

func (w *writer) joined(own, loosest int, operator string, parts int, write func(part int)) {
	w.bracket(own, loosest, func() {
		for i := 0; i < parts && !w.isFull(); i++ {
			if i > 0 {
				w.text.WriteString(operator)
			}
			write(i)
		}
	})
}

func (w *writer) node(at, loosest int) {
	switch n := w.nodes[at]; n.kind {
	case termNode:
		w.term(Term(n.number), loosest)
	case choiceNode:
		parts := w.roots(at, int(n.number))
		w.joined(choiceLevel, loosest, " + ", len(parts), func(i int) { w.node(parts[i], choiceLevel) })
	case prefixNode:
		w.bracket(prefixLevel, loosest, func() { w.prefix(w.prefixAt(n.number), w.data[n.at:]) })
	}
}

func (w *writer) prefix(p *program.Prefix, data []value.Value) {
	action, captured := w.actionOf(p, data)
	w.text.WriteString(w.Offered(action).String())
	var variables []string
	for _, v := range p.Variables {
		variables = append(variables, p.Next.VariableText(w.heap, v, captured))
	}
	if variables != nil {
		w.text.WriteString("(" + strings.Join(variables, ", ") + ")")
	}
	w.text.WriteString("." + p.Next.Text(w.heap, captured))
}

func (w *writer) spelling(f *Filter) {
	w.text.WriteString(f.text)
	if f.inner != nil && !w.isFull() {
		w.spelling(f.inner)
		w.spelling(f.outer)
	}
}
