package term

// The transitions of a whole term, when nothing is around it.

import "ccscheck/internal/lang/program"

// A Step is a transition. Its action has its message, and a silent one has nothing.
type Step struct {
	Action Action
	To     Term
}

// Steps holds the transitions of one term.
type Steps struct {
	List []Step
	// Failed says, after an error, that it was met on taking the last step of the list, which has no target.
	Failed bool

	offers   Offers
	messages []Message
	sources  []int // the offer of each step
}

// Steps sets steps to the transitions of t, with canonical targets, and uses its arrays again.
func (s *Store) Steps(t Term, steps *Steps) (err error) {
	taken := -1
	defer func() {
		steps.Failed = err != nil && taken >= 0
		if err != nil {
			steps.List = steps.List[:taken+1]
		}
	}()
	defer s.machine.Catch(s.begin(), &err)
	o := &steps.offers
	s.offers(t, o)
	s.listSteps(steps)
	for taken = 0; taken < len(steps.List); taken++ {
		step := &steps.List[taken]
		s.inlines = mostInlines
		step.To = s.take(o, &o.List[steps.sources[taken]], step.Action.Message)
	}
	return nil
}

// listSteps gives each offer a step for each of its messages.
func (s *Store) listSteps(steps *Steps) {
	o := &steps.offers
	steps.List, steps.sources = steps.List[:0], steps.sources[:0]
	for i := range o.List {
		offer := &o.List[i]
		switch {
		case offer.Direction == program.Silent:
			steps.add(Action{}, i)
		case offer.Direction == program.Output || offer.Arity == 0:
			steps.add(offer.Action, i)
		default:
			steps.messages = s.appendMessages(steps.messages[:0], offer.Action, s.prefixOf(o, offer))
			for _, message := range steps.messages {
				steps.add(offer.Receiving(message), i)
			}
		}
	}
}

func (steps *Steps) add(action Action, offer int) {
	steps.List = append(steps.List, Step{Action: action})
	steps.sources = append(steps.sources, offer)
}
