package follow

// The steps of an agent. A state is a row of numbers: that of its outermost filter, and that of each part of the composition under it.
// Most parts of a state are those of many others, so what a part does is evaluated once, and a step only changes one or two numbers.

import (
	"context"
	"errors"

	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/lts"
)

type agent struct {
	*parts
	program *program.Program
	caveat  func(lts.Action) string
	start   state
	note    string // of the last mark that was met

	// event is the awaited one. If the model lacks its data, it is silent, and lack says why.
	event term.Action
	lack  error

	// bytes is the memory as it was when the work was sampledAt. Past tidyAt, the store is renewed.
	bytes, sampledAt, tidyAt int

	// The state that is being expanded, and scratch space:
	from   state
	filter *term.Filter
	row    []*part
	inputs []input
	to     state
}

// An input is an offer of the part at some place in a row.
type input struct {
	name         term.Name
	arity        int32
	place, offer int
}

// Agent gives the system of a term, and takes over its store.
// An action that has a caveat is only a mark: it is taken silently, and a refusal mentions it.
func Agent(p *program.Program, store *term.Store, start term.Term, caveat func(lts.Action) string) System {
	a := &agent{parts: newParts(store), program: p, caveat: caveat, tidyAt: leastTidied}
	a.start = a.appendRow(nil, start)
	return a
}

func (a *agent) within(ctx context.Context) { a.store.Within(ctx) }
func (a *agent) initial() state             { return a.start }

func (a *agent) await(e Event) (err error) {
	a.lack = nil
	a.event, err = a.store.ActionOf(a.program, e.Action)
	if lack, lacks := errors.AsType[*program.NoValueError](err); lacks {
		a.lack = lack
		return nil
	}
	return err
}

func (a *agent) effort() int {
	const sampleEvery, bytesPerUnit = 1 << 10, 4
	spent := a.store.Spent()
	if spent < a.sampledAt || spent-a.sampledAt > sampleEvery {
		a.bytes, a.sampledAt = a.size(), spent
	}
	return spent + a.bytes/bytesPerUnit
}

// open makes a state the one that is being expanded.
func (a *agent) open(s state) error {
	a.from, a.filter, a.row = s, a.filters[s[0]], a.row[:0]
	for _, number := range s[1:] {
		p := a.list[number]
		if err := a.learn(p); err != nil {
			return err
		}
		a.row = append(a.row, p)
	}
	return nil
}

func (a *agent) expand(s state, silent, after *set) error {
	if err := a.open(s); err != nil {
		return err
	}
	a.inputs = a.inputs[:0]
	offers := 0
	for place, p := range a.row {
		for _, o := range a.passages(p) {
			if err := a.stepAlone(place, o, silent, after); err != nil {
				return err
			}
		}
		for at := range p.offers.List {
			if o := &p.offers.List[at]; o.Direction == program.Input {
				a.inputs = append(a.inputs, input{o.Name, o.Arity, place, at})
			}
		}
		offers += len(p.offers.List)
	}
	for place := 0; place < len(a.row) && len(a.row) > 1; place++ {
		if err := a.send(place, silent); err != nil {
			return err
		}
	}
	return a.store.Spend(1 + len(a.row) + offers)
}

// passages gives the offers of a part of the open state that its filter does not block.
func (a *agent) passages(p *part) []passage {
	if p.hasAlone && p.aloneUnder == a.filter {
		return p.alone
	}
	p.alone, p.aloneUnder, p.hasAlone = p.alone[:0], a.filter, true
	for at, o := range p.offers.List {
		seen := passage{o.Action, term.Hidden, at}
		if o.Direction != program.Silent {
			seen.fate, seen.Name = a.store.Apply(a.filter, o.Name)
		}
		if seen.fate == term.Passed && a.isMark(seen.Name) {
			seen.fate = term.Hidden
		}
		if seen.fate != term.Blocked {
			p.alone = append(p.alone, seen)
		}
	}
	return p.alone
}

// isMark also notes the caveat of a mark.
func (a *agent) isMark(name term.Name) bool {
	caveat, isKnown := a.caveats[name]
	if !isKnown {
		caveat = a.caveat(a.store.Offered(term.Action{Name: name, Direction: program.Input}))
		a.caveats[name] = caveat
	}
	if caveat != "" {
		a.note = "on a run that was followed, " + caveat
	}
	return caveat != ""
}

// stepAlone takes an offer without a partner, if it is silent, hidden, or the event.
func (a *agent) stepAlone(place int, o passage, silent, after *set) error {
	into, p := silent, a.row[place]
	switch {
	case o.fate == term.Hidden && o.Direction == program.Input:
		messages, err := a.store.AppendMessages(nil, &p.offers, o.offer)
		for i := 0; err == nil && i < len(messages); i++ {
			err = a.receiveAlone(place, o.offer, messages[i], silent)
		}
		return err
	case o.fate == term.Hidden:
	case o.Name != a.event.Name || o.Direction != a.event.Direction || o.Arity != a.event.Arity:
		return nil
	case o.Direction == program.Input:
		declared, err := a.store.Declares(&p.offers, o.offer, a.event.Message)
		if !declared {
			return err
		}
		return a.receiveAlone(place, o.offer, a.event.Message, after)
	case o.Message != a.event.Message:
		return nil
	default:
		into = after
	}
	next, err := a.take(p, o.offer)
	if err != nil {
		return err
	}
	return a.reach(into, change{place, next})
}

func (a *agent) receiveAlone(place, offer int, message term.Message, into *set) error {
	next, err := a.receive(a.row[place], offer, message)
	if next == nil {
		return err
	}
	return a.reach(into, change{place, next})
}

// send takes the handshakes in which the part at a place is the sender.
func (a *agent) send(place int, silent *set) error {
	p := a.row[place]
	for at := range p.offers.List {
		out := &p.offers.List[at]
		if out.Direction != program.Output {
			continue
		}
		for i := range a.inputs {
			if in := &a.inputs[i]; in.name == out.Name && in.arity == out.Arity && in.place != place {
				if err := a.shakeHands(place, at, in, silent); err != nil {
					return err
				}
			}
		}
	}
	return a.store.Spend(len(p.offers.List) * len(a.inputs) / 16)
}

func (a *agent) shakeHands(place, offer int, in *input, silent *set) error {
	receiver, err := a.receive(a.row[in.place], in.offer, a.row[place].offers.List[offer].Message)
	if receiver == nil {
		return err
	}
	sender, err := a.take(a.row[place], offer)
	if err != nil {
		return err
	}
	return a.reach(silent, change{place, sender}, change{in.place, receiver})
}

type change struct {
	place int
	to    *part
}

// reach adds the state after some changes to a set.
func (a *agent) reach(into *set, changes ...change) error {
	a.to = append(a.to[:0], a.from...)
	for _, c := range changes {
		if c.to.ends || c.to.forks || len(a.row) == 1 && a.store.IsNetwork(c.to.term) {
			a.to = a.appendRow(a.to[:0], a.rebuilt(changes))
			break
		}
		a.to[1+c.place] = c.to.number
	}
	into.add(a.to)
	return a.store.Spend(2 + len(a.to)/4)
}

// rebuilt gives the whole term after some changes. The store drops a part that has ended, and flattens one that has forked.
func (a *agent) rebuilt(changes []change) term.Term {
	terms := make([]term.Term, len(a.row))
	for i, p := range a.row {
		terms[i] = p.term
	}
	for _, c := range changes {
		terms[c.place] = c.to.term
	}
	return a.store.Filtered(a.filter, a.store.Parallel(terms))
}
