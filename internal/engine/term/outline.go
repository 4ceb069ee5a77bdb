package term

// What is needed to show a term component by component.

import "ccscheck/internal/base/limit"

// Params gives the names of the parameters for which [Store.Args] gives the values.
func (s *Store) Params(t Term) []string {
	agent, _ := s.callOf(t)
	if agent == nil {
		return nil
	}
	return agent.ParamNames
}

// Around gives the text of t without its components: what comes before, between and after them.
// It gives nil if t cannot be written.
func (s *Store) Around(t Term) []string {
	if t == 0 {
		return []string{"0"}
	}
	defer s.Within(s.machine.Context())
	s.Within(limit.Unbounded())
	o := outliner{writer: writer{Store: s}}
	if err := o.writeAll(t); err != nil {
		return nil
	}
	return append(o.pieces, o.text.String())
}

type outliner struct {
	writer
	pieces []string
}

func (o *outliner) writeAll(t Term) (err error) {
	defer o.machine.Catch(o.begin(), &err)
	o.inlines = 0
	o.outline(t, choiceLevel)
	return nil
}

func (o *outliner) outline(t Term, loosest int) {
	switch {
	case !o.IsNetwork(t):
		o.bracket(o.levelOf(t), loosest, func() {
			o.pieces = append(o.pieces, o.text.String())
			o.text.Reset()
		})
	case o.Kind(t) == Filtered:
		filter, part := o.Unfilter(t)
		o.outline(part, filterLevel)
		o.spelling(filter)
	default:
		parts := o.Parts(t)
		o.joined(parallelLevel, loosest, " | ", len(parts), func(i int) { o.outline(parts[i], parallelLevel) })
	}
}

// levelOf tells a component that is written as a choice, which needs parentheses in a composition, from the others.
func (o *outliner) levelOf(component Term) int {
	if agent, _ := o.callOf(component); agent != nil || o.Kind(component) != Sequential {
		return prefixLevel
	}
	defer o.truncate(o.extent())
	o.gatherAgain(component)
	if o.root().kind == choiceNode {
		return choiceLevel
	}
	return prefixLevel
}
