package network

import (
	"context"
	"errors"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/explore"
	"ccscheck/lts"
)

// An expander computes successors for one goroutine.
type expander struct {
	*Network
	learn bool
	poll  *limit.Poller

	// The state being expanded:
	frame  *frame
	vector opened
	locals []uint32

	active, calls []uint32
	moved         []uint32
	packed        []uint64
	memo          memo
}

// errUnlearned ends the expansion of a state that needs the network to change when it may not.
var errUnlearned = errors.New("network: not learned yet")

// Expand implements [explore.Expander].
func (x *expander) Expand(ctx context.Context, states []explore.Key, out *explore.Batch, learn bool) error {
	if x.poll == nil || x.poll.Context() != ctx {
		x.poll = limit.NewPoller(ctx)
	}
	if x.learn = learn; learn {
		x.store.Within(ctx)
	}
	for _, key := range states {
		before := len(out.Targets)
		var err error
		if !x.memo.awake() || !x.expandByGroups(key, out) {
			if x.unpack(key); key&compressed != 0 || !x.expandWord(key, out) {
				err = x.expandState(out)
			}
		}
		if err == nil {
			err = x.poll.Spend(1 + (len(out.Targets)-before+len(x.locals))/8)
		}
		if err != nil {
			if out.Truncate(len(out.Ends)); errors.Is(err, errUnlearned) {
				break
			}
			return err
		}
		out.EndRow()
	}
	if x.vectors.full.Load() {
		return limit.ErrCapacity
	}
	return nil
}

func (x *expander) unpack(key explore.Key) {
	x.vectors.open(key, &x.vector)
	x.frame = x.frames[frameNumber(x.vector.words[0])]
	x.locals = slices.Grow(x.locals[:0], len(x.frame.slots))[:len(x.frame.slots)]
	x.frame.unpack(x.vector.words, x.locals)
}

// expandWord is the hot loop, for a vector of one word. It writes every candidate
// and keeps those that are enabled, since a branch on that is hard to predict.
// If an enabled rule is special, it adds nothing and returns false.
func (x *expander) expandWord(key explore.Key, out *explore.Batch) bool {
	locals, deltas := x.locals, x.replyDeltas
	n := len(out.Targets)
	targets, labels := out.Targets[:cap(out.Targets)], out.Labels[:cap(out.Labels)]
	var flags uint64
	for _, slot := range x.callers() {
		rules := x.frame.rules[slot][locals[slot]]
		if n+len(rules) > min(len(targets), len(labels)) {
			targets, labels = slices.Grow(targets[:n], len(rules)), slices.Grow(labels[:n], len(rules))
			targets, labels = targets[:cap(targets)], labels[:cap(labels)]
		}
		for i := range rules {
			r := &rules[i]
			answer := r.link.lookUp(locals)
			delta := r.delta | deltas[answer]
			targets[n], labels[n] = key^delta, r.label
			enabled := uint64(min(answer, 1))
			flags |= delta & -enabled
			n += int(enabled)
		}
	}
	if flags&special != 0 {
		n = len(out.Targets)
	}
	out.Targets, out.Labels = targets[:n], labels[:n]
	return flags&special == 0
}

// callers lists the slots that may have an enabled rule. It spares those whose outputs nobody waits for,
// as is true of most variables in a program of threads.
func (x *expander) callers() []uint32 {
	x.active, x.calls = slices.Grow(x.active[:0], len(x.locals)), slices.Grow(x.calls[:0], len(x.locals))
	active, calls, heard := x.active[:len(x.locals)], x.calls[:len(x.locals)], uint32(alone)
	for slot, local := range x.locals {
		s := x.frame.signs[slot][local]
		calls[slot], heard = s.calls, heard|s.hears
	}
	n := 0
	for slot, called := range calls {
		active[n] = uint32(slot)
		n += int(min(called&heard, 1))
	}
	return active[:n]
}

// expandState handles any state, and learns what is missing if it may.
func (x *expander) expandState(out *explore.Batch) error {
	f := x.frame
	if err := x.prepare(); err != nil {
		return after(err)
	}
	for slot, local := range x.locals {
		rules := f.rules[slot][local]
		for i := range rules {
			r := &rules[i]
			answer := r.link.lookUp(x.locals)
			if answer == noReply {
				continue
			}
			if delta := x.replyDeltas[answer]; (r.delta|delta)&special == 0 {
				out.Add(r.label, x.vectors.changed(&x.vector, change{f.fields[slot].word, r.delta}, change{f.fields[r.link.slot].word, delta}))
			} else if err := x.fire(slot, rules, i, answer, out); err != nil {
				return after(err, x.labels[r.label])
			}
		}
	}
	return nil
}

// after notes on a fault the steps from the state being expanded to the fault.
func after(err error, steps ...string) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		fault.Trace = steps
	}
	return err
}

// prepare compiles the local states. All must listen first, so that each output finds its partners.
func (x *expander) prepare() error {
	f := x.frame
	ready := true
	for slot, local := range x.locals {
		ready = ready && f.slots[slot].locals[local].ready
	}
	if ready {
		return nil
	}
	if !x.learn {
		return errUnlearned
	}
	f.revision++
	for _, pass := range []func(int, uint32) error{f.listen, f.compile} {
		for slot, local := range x.locals {
			if err := pass(slot, local); err != nil {
				return err
			}
		}
	}
	return nil
}

// fire adds the transitions of a special rule.
func (x *expander) fire(slot int, rules []rule, at int, answer reply, out *explore.Batch) (err error) {
	f, r := x.frame, &rules[at]
	if answer == askReply {
		answer = r.link.recall(x.locals[r.link.slot])
	}
	if answer == askReply && x.learn {
		answer, err = f.learnReply(r.link, x.locals[r.link.slot])
	}
	if err == nil && answer != noReply && !r.step.known && x.learn {
		err = f.learnStep(slot, x.locals[slot], rules, at)
	}
	switch {
	case err != nil || answer == noReply:
		return err
	case answer == askReply || !r.step.known:
		return errUnlearned
	case answer == soloReply && r.step.dest.onlyCopies && x.equalsLeft(slot):
		return nil // the component on its left has given the same transition
	case answer == soloReply:
		return x.emit(r.label, [2]int{slot, slot}, [2]dest{r.step.dest, {local: r.step.dest.local}}, out)
	}
	for _, d := range x.replyDests[answer] {
		if err := x.emit(r.label, [2]int{slot, r.link.slot}, [2]dest{r.step.dest, d}, out); err != nil {
			return err
		}
	}
	return nil
}

// equalsLeft reports whether a component has an equal one just before it in the same composition.
func (x *expander) equalsLeft(slot int) bool {
	slots := x.frame.slots
	return slot > 0 && slots[slot-1].parent == slots[slot].parent &&
		slots[slot-1].locals[x.locals[slot-1]].term == slots[slot].locals[x.locals[slot]].term
}

// emit adds the transition that takes two slots, or one slot twice, to their destinations.
func (x *expander) emit(label lts.Label, slots [2]int, dests [2]dest, out *explore.Batch) error {
	before := [2]uint32{x.locals[slots[0]], x.locals[slots[1]]}
	defer func() { x.locals[slots[0]], x.locals[slots[1]] = before[0], before[1] }()
	var replacements planKey
	for i, d := range dests {
		if x.locals[slots[i]] = d.local; d.reshapes != nil {
			replacements[i] = replacement{slots[i], d.reshapes}
		}
	}
	if replacements == (planKey{}) {
		x.packed = x.frame.pack(x.packed, x.locals)
		out.Add(label, x.vectors.key(x.packed))
	} else if key, ok := x.reshape(x.locals, replacements); ok {
		out.Add(label, key)
	} else {
		return errUnlearned
	}
	return x.poll.Spend(len(x.locals) / 2)
}
