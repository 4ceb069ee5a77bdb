package linda

// This file makes a run follow a history.
//
// Each instance is held at its next step. The history's next line either belongs to the space (a
// start or an answer) and happens at once, or waits for its instance's step and must equal it.
// Instances share nothing but the space, so a deterministic one then repeats itself. The history is
// read as it is needed. After LeBlanc and Mellor-Crummey's Instant Replay (1987), with one total order.

import (
	"errors"
	"io"
	"slices"
)

type replayer struct {
	*run
	named map[Instance]*instance // the live ones
	next  Event                  // Kind is 0 when it has still to be read
	spent bool
}

func (p *replayer) hold(i *instance, s step) {
	i.owed, i.held = true, &s
	p.advance()
}

// advance follows the history as far as the held steps allow.
func (p *replayer) advance() {
	for !p.over && !p.spent {
		if p.next.Kind == 0 {
			var err error
			if p.next, err = p.Replay.Read(); errors.Is(err, io.EOF) {
				p.spent = true
				break
			} else if err != nil {
				p.finish(err)
				return
			}
		}
		if !p.follow(p.next) {
			return
		}
		p.next = Event{}
	}
	if !p.over {
		p.finishIfHeld()
	}
}

// follow makes e happen, if it can yet. The reader has checked that e fits its instance's life.
func (p *replayer) follow(e Event) bool {
	i := p.named[e.Instance]
	switch e.Kind {
	case Start:
		p.named[e.Instance] = p.spawn(e.Instance)
	case Return:
		p.record(e)
		p.put(i, e.Tuple)
	case Got, None, Cancel:
		if e.Kind == Got {
			if _, found := p.match(e.Tuple, i.waitsOn.Kind.takes()); !found {
				p.depart(Departure{Recorded: e})
				return false
			}
		}
		i.waitsOn = Event{}
		p.record(e)
		i.reply(answer{kind: e.Kind, tuple: e.Tuple})
	default:
		return p.followStep(i, e)
	}
	return true
}

func (p *replayer) followStep(i *instance, e Event) bool {
	s := i.held
	switch {
	case i.waitsOn.Kind != 0: // it crashed while it waited, so it was killed from outside
		s = &step{Event: Event{Instance: i.id, Kind: Crash}, cause: errKilled}
		if i.follower != nil { // the instance waits, and so leaves its follower alone
			s.broken = i.follower.Observe(s.Event)
		}
		p.perform(i, s)
		i.reply(answer{err: errKilled})
		delete(p.named, i.id)
		return true
	case s == nil:
		return false
	case s.Kind != e.Kind || !slices.Equal(s.Tuple, e.Tuple):
		if s.Kind == Crash {
			p.result.Crashes = append(p.result.Crashes, Failure{i.id, s.cause})
		}
		s.Tuple = slices.Clone(s.Tuple)
		p.depart(Departure{Recorded: e, Actual: s.Event})
		return false
	}
	i.held, s.Refused = nil, e.Refused
	if a, done := p.perform(i, s); done {
		i.reply(a)
	} else {
		i.waitsOn, i.timed = s.Event, s.timed
	}
	if i.gone != nil {
		delete(p.named, i.id)
	}
	return true
}

var errKilled = errors.New("the history has it crash while it waits")

func (p *replayer) depart(d Departure) {
	p.result.Departure = &d
	p.finish(nil)
}

// finishIfHeld ends a replay that has run out of history, once no instance is still computing.
func (p *replayer) finishIfHeld() {
	for i := range p.live {
		if !i.owed {
			return
		}
	}
	for i := range p.live {
		if i.held != nil || !i.waitsOn.Kind.waits() || i.timed {
			p.result.Unfinished = true
		} else if _, found := p.match(i.waitsOn.Tuple, false); found {
			p.result.Unfinished = true
		}
	}
	if !p.result.Unfinished {
		p.listWaiting()
	}
	p.finish(nil)
}
