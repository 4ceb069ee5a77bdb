package swarm

// The one state that a walker is in, and how a step changes it.

import (
	"context"
	"math/rand/v2"
	"slices"
	"unsafe"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/engine/term"
	"ccscheck/mucalc"
)

type walker struct {
	store *term.Store
	start term.Term

	hubs     map[hubKey]*hub
	replies  map[delivery]reply
	offers   term.Offers    // scratch space for learning
	learning local          // likewise
	messages []term.Message // likewise

	// The present state is the outline with its components replaced by those of the slots, of which some may have ended.
	outline term.Term
	slots   []slot
	// moved lists the slots whose inputs are not yet at their ports.
	moved []int
	marks mucalc.Marks
	// steps is the run that has led here. After a fault, the last may be one that could not be taken.
	steps []step
	// wantsFault says that the run which was found ends in a fault.
	wantsFault bool

	watcher
	chooser
	// work and held are the effort and the bytes that the store does not count.
	work, held int
}

// A slot holds one component.
type slot struct {
	*local
	lane        lane
	isListening bool
}

// A lane names a component for as long as it runs, whatever the others do.
type lane uint64

func (l lane) part(index int) lane { return lane(intern.Mix(0, uint64(l), uint64(index))) }

// A port is a channel at one hub, with the inputs that the present state has on it.
type port struct{ listeners []listener }

type listener struct {
	slot  int
	input *move
	via   *hub
}

// meets reports whether an output of a slot, at a stop of its route, comes from another part of that hub than l does.
func (l *listener) meets(slot int, at stop) bool {
	return l.slot != slot && (at.via == nil || at.via != l.via)
}

// A step is a move alone, or an output with an input.
type step struct {
	move, input *move
	by, with    lane
}

func newWalker(ctx context.Context, store *term.Store, start term.Term, f *mucalc.Formula, random *rand.Rand) *walker {
	store.DeferFaults()
	return &walker{
		store: store, start: start, hubs: map[hubKey]*hub{}, replies: map[delivery]reply{},
		watcher: newWatcher(ctx, store, f), chooser: chooser{random: random, prefixes: map[uint32]int32{}}, work: walkerWork,
	}
}

// The costs of making a walker, of a step beside its moves, and of putting a component in a slot.
const walkerWork, stepWork, slotWork = 2000, 5, 3

func (w *walker) spent() int { return w.work + w.store.Spent() }

func (w *walker) bytes() int {
	return w.held + entryBytes*len(w.replies) + len(w.steps)*int(unsafe.Sizeof(step{})) + w.store.Bytes()
}

// leave takes the inputs of all slots from their ports.
func (w *walker) leave() {
	for i := range w.slots {
		w.stopListening(i)
	}
}

// restart goes back to the first state.
func (w *walker) restart() {
	w.leave()
	w.marks, w.steps = mucalc.FirstMarks, w.steps[:0]
	w.enter(w.store.Canonical(w.start))
	for i := range w.slots {
		w.slots[i].lane = lane(0).part(i)
	}
}

// enter makes a term the present state. The caller gives the slots their lanes.
func (w *walker) enter(t term.Term) {
	w.outline, w.slots, w.moved = t, w.slots[:0], w.moved[:0]
	if w.store.IsNetwork(t) {
		w.addHub(t, nil, 0)
	} else if t != 0 {
		w.addSlot(w.hub(hubKey{}), t)
		w.slots[0].hub.live = 1
	}
	w.work += stepWork + slotWork*len(w.slots)
}

func (w *walker) addHub(t term.Term, parent *hub, rank int) {
	filter, t := w.store.Unfilter(t)
	h, parts, inner := w.hub(hubKey{parent, rank, filter}), w.store.Parts(t), 0
	h.live = len(parts)
	for _, part := range parts {
		if w.store.IsNetwork(part) {
			w.addHub(part, h, inner)
			inner++
		} else {
			w.addSlot(h, part)
		}
	}
}

func (w *walker) addSlot(h *hub, t term.Term) {
	w.moved = append(w.moved, len(w.slots))
	w.slots = append(w.slots, slot{local: w.local(h, t)})
}

// state gives the canonical term of the present state.
func (w *walker) state() term.Term {
	if len(w.slots) == 0 {
		return 0
	}
	w.work += slotWork * len(w.slots)
	next := 0
	return w.store.Canonical(w.store.MapComponents(w.outline, func(term.Term) term.Term {
		next++
		return w.slots[next-1].term
	}))
}

// listen learns what the slots that have moved can do, and puts their inputs at their ports.
func (w *walker) listen() error {
	for _, i := range w.moved {
		s := &w.slots[i]
		if !s.isLearned {
			if err := w.learn(s.local); err != nil {
				return err
			}
		}
		s.isListening = true
		for j := range s.inputs {
			input := &s.inputs[j]
			for _, at := range input.route.stops {
				at.port.listeners = append(at.port.listeners, listener{i, input, at.via})
			}
			w.work += len(input.route.stops)
		}
	}
	w.moved = w.moved[:0]
	return nil
}

func (w *walker) stopListening(i int) {
	s := &w.slots[i]
	if !s.isListening {
		return
	}
	s.isListening = false
	for j := range s.inputs {
		input := &s.inputs[j]
		for _, at := range input.route.stops {
			p, last := at.port, len(at.port.listeners)-1
			place := slices.IndexFunc(p.listeners, func(l listener) bool { return l.slot == i && l.input == input })
			p.listeners[place] = p.listeners[last]
			p.listeners = p.listeners[:last]
			w.work += place / 16
		}
	}
}

// A choice is a step of the present state: the move of a slot, and the listener for it if it is a handshake.
type choice struct {
	slot    int
	move    *move
	partner listener
}

// record adds a choice to the steps.
func (w *walker) record(c choice) {
	s := step{move: c.move, input: c.partner.input, by: w.slots[c.slot].lane}
	if s.input != nil {
		s.with = w.slots[c.partner.slot].lane
	}
	w.steps = append(w.steps, s)
}

// take takes a step. After a fault, the state is as it was.
func (w *walker) take(c choice) error {
	w.record(c)
	to, err := w.target(c.move)
	if err != nil {
		return err
	}
	keepsShape := true
	if c.partner.input != nil {
		reached, err := w.receive(delivery{c.partner.input, c.move.message})
		if err != nil {
			return err
		}
		keepsShape = w.put(c.partner.slot, reached)
	}
	if !w.put(c.slot, to) || !keepsShape {
		w.reshape()
	}
	w.marks = w.tracker.After(c.move.label)
	w.work += stepWork
	return nil
}

// put gives a slot its next component, and reports whether the hubs stay as they are.
func (w *walker) put(i int, l *local) bool {
	w.stopListening(i)
	w.slots[i].local, w.moved = l, append(w.moved, i)
	if l.term == 0 {
		l.hub.live--
		return l.hub.live >= 2
	}
	return l.isLearned || !w.store.IsNetwork(l.term)
}

// reshape finds the hubs again, after a component has forked or a composition has ended.
func (w *walker) reshape() {
	var lanes []lane
	for _, s := range w.slots {
		switch count := w.store.Count(s.term); {
		case s.term == 0:
		case count == 1:
			lanes = append(lanes, s.lane)
		default:
			for i := range count {
				lanes = append(lanes, s.lane.part(i))
			}
		}
	}
	w.leave()
	w.enter(w.state())
	for i := range w.slots {
		w.slots[i].lane = lanes[i]
	}
}
