package compose

// A network as finite automata, for counting events. All that can meet on one message at one composition share a channel.

import (
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
	"ccscheck/internal/solve/counting"
	"ccscheck/lts"
)

type channelKey struct {
	portKey
	message term.Message
}

type automata struct {
	counting.Network
	channels map[channelKey]int
	joined   map[joining]bool
	listed   map[counting.Transition]bool
}

type joining struct {
	end     *end
	channel int
}

// Automata gives the components of t, without their names, and the term of each of their states.
func Automata(store *term.Store, t term.Term, maxStates int) (*counting.Network, []term.Term, error) {
	a := &automata{channels: map[channelKey]int{}, joined: map[joining]bool{}, listed: map[counting.Transition]bool{}}
	s := newSplitter(store, maxStates)
	s.meet = func(at portKey, ends [2]waiting) { a.meet(s, at, ends) }
	s.outward, s.sharesChannels = store.Label, true
	type step struct {
		owner    int
		from, to lts.State
		meeting
	}
	var steps []step
	s.add = func(owner int, from lts.State, m meeting, to lts.State) {
		steps = append(steps, step{owner, from, to, m})
	}
	if t == 0 {
		return &a.Network, nil, nil
	} else if err := s.explore(t); err != nil {
		return nil, nil, err
	}
	var terms []term.Term
	for i, c := range s.components {
		a.Components = append(a.Components, counting.Component{Start: len(terms)})
		terms = append(terms, c.terms...)
		for _, local := range c.terms {
			a.States = append(a.States, counting.State{Component: i, Ended: local == 0})
		}
	}
	for _, step := range steps {
		first := a.Components[step.owner].Start
		t := counting.Transition{From: first + int(step.from), To: first + int(step.to), Label: step.label, Channel: counting.Alone}
		if step.label == "" {
			t.Channel, t.Output, t.Part = step.channel, step.output, step.part
		}
		if !a.listed[t] {
			a.listed[t], a.Transitions = true, append(a.Transitions, t)
		}
	}
	return &a.Network, terms, nil
}

func (a *automata) meet(s *splitter, at portKey, ends [2]waiting) {
	message := ends[1].message
	key := channelKey{at, message}
	channel, known := a.channels[key]
	if !known {
		channel, a.channels[key] = len(a.Channels), len(a.Channels)
		a.Channels = append(a.Channels, s.store.Label(term.Action{Name: at.name, Message: message, Arity: at.arity, Direction: program.Input}))
	}
	for side, e := range ends {
		if !a.joined[joining{e.end, channel}] {
			a.joined[joining{e.end, channel}] = true
			s.introduce(e.end, meeting{message: message, channel: channel, output: side == 1, part: e.part})
		}
	}
}
