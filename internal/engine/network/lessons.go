package network

// Learning local states: their offers are evaluated on all cores, and then made into rules, in order.

import (
	"slices"

	"ccscheck/internal/base/intern"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/engine/term"
	"ccscheck/internal/lang/program"
)

// tasks holds the wishes that are being granted, each once.
type tasks struct {
	lessons  []uint32 // that need rules
	moves    []moveTask
	messages []term.Message
}

// taskChunk is how many tasks a worker takes at a time.
const taskChunk = 16

// spreadTasks is spread for many small tasks, each of about the given work.
func (n *Network) spreadTasks(count, work int, do func(w *worker, task int)) {
	n.spread((count+taskChunk-1)/taskChunk, count*work, func(w *worker, chunk int) {
		for task := chunk * taskChunk; task < min(count, (chunk+1)*taskChunk); task++ {
			do(w, task)
		}
	})
}

// learn grants the wishes of the jobs, in their order. It gives how many jobs are not finished.
func (n *Network) learn(jobs []*job) (open int, err error) {
	n.lessons, n.moves = n.lessons[:0], n.moves[:0]
	firstNew := len(n.cache.lessons)
	for _, j := range jobs {
		if j == nil {
			continue
		}
		open++
		if err == nil {
			err = j.bound
		}
		if err == nil {
			err = n.fillGaps(j)
		}
		n.takeLessonWishes(j)
		n.takeMoveWishes(j)
	}
	if open > 0 && err == nil {
		err = n.learnLessons(firstNew)
	}
	if open > 0 && err == nil {
		err = n.learnMoves()
	}
	if err != nil {
		n.dropCache() // it has lessons that were cut short
	}
	return open, err
}

func (n *Network) takeLessonWishes(j *job) {
	c := &n.cache
	for _, wish := range j.lessonWishes {
		at := &wish.slot.lessons[wish.local]
		if *at == forgotten {
			c.relearned++
		}
		if *at == 0 || *at == forgotten {
			*at = uint32(len(c.lessons))
			c.lessons = limit.Append(c.lessons, lesson{slot: wish.slot, local: wish.local})
		}
		if l := &c.lessons[*at]; !l.wished {
			l.wished = true
			n.lessons = append(n.lessons, *at)
		}
	}
	j.lessonWishes = j.lessonWishes[:0]
}

// learnLessons evaluates the lessons from firstNew on, and makes the rules of all that were wished for.
// All must listen first, so that each output finds its partners.
func (n *Network) learnLessons(firstNew int) error {
	const lessonWork = 32
	fresh := n.cache.lessons[firstNew:]
	n.spreadTasks(len(fresh), lessonWork, func(w *worker, i int) {
		l := &fresh[i]
		l.fault = w.store.Offers(l.slot.terms[l.local], &w.offers)
		if l.fault == nil {
			l.offers = w.offers.Clone()
		}
	})
	for i := range fresh {
		if limit.Reached(fresh[i].fault) {
			return fresh[i].fault
		}
		if err := n.listen(&fresh[i]); err != nil {
			return err
		}
	}
	for _, at := range n.lessons {
		l := &n.cache.lessons[at]
		l.wished = false
		if l.fault == nil {
			l.fault = n.makeRules(at)
		}
		if limit.Reached(l.fault) {
			return l.fault
		}
	}
	return nil
}

// listen makes the inputs of a local state known to its frame.
func (n *Network) listen(l *lesson) error {
	c, hears := &n.cache, uint64(unready)
	l.firstInput = uint32(len(c.inputs))
	for i := range l.offers.List {
		if offer := &l.offers.List[i]; offer.Direction == program.Input {
			listener := n.listener(l, i)
			hears |= 1 << n.wiring.listeners[listener].bit
			c.inputs = limit.Append(c.inputs, uint64(listener)<<32|uint64(i))
		}
	}
	l.endInput = uint32(len(c.inputs))
	slices.Sort(c.inputs[l.firstInput:])
	l.sign().hears = hears
	c.offerBytes += l.offers.Bytes()
	n.work += 2 * len(l.offers.List)
	return n.store.Spend(len(l.offers.List))
}

func (n *Network) makeRules(at uint32) error {
	c := &n.cache
	l, first := &c.lessons[at], len(c.rules)
	for i := range l.offers.List {
		before := len(c.rules)
		if err := n.addRules(at, i); err != nil {
			return err
		}
		if err := n.store.Spend(1 + len(c.rules) - before); err != nil {
			return err
		}
		if len(c.rules) > int(indexMask) {
			return limit.ErrCapacity
		}
	}
	s := l.sign()
	*s = sign{hears: s.hears &^ unready, span: span{uint32(first), uint32(len(c.rules) - first)}}
	for _, bit := range c.bits[first:] {
		s.calls |= 1 << bit
	}
	return nil
}

// addRules adds the rules of one offer: one for each listener that it can meet, and then those that it has alone.
func (n *Network) addRules(lesson uint32, offer int) (err error) {
	c := &n.cache
	l := &c.lessons[lesson]
	action, own := l.offers.List[offer].Action, step{lesson: lesson, offer: uint32(offer), firstRule: uint32(len(c.rules))}
	var r *route
	if action.Direction != program.Silent {
		r = n.route(l.slot, action)
		if action.Direction == program.Output {
			n.addHandshakes(own, r, action)
		}
		if r.fate == term.Blocked {
			return nil
		}
	}
	n.messages, err = n.store.AppendMessages(n.messages[:0], &l.offers, offer)
	for _, message := range n.messages {
		if action.Direction == program.Input {
			own.firstRule, own.received = uint32(len(c.rules)), message
		}
		c.addRule(rule{label: n.labelAlone(l, offer, message, r)}, aloneBit, own)
	}
	return err
}

func (n *Network) addHandshakes(own step, r *route, output term.Action) {
	for _, at := range r.stops {
		at.port.addSender(own.lesson, n.cache.generation)
		for _, to := range at.port.receivers {
			if to.part != at.part {
				handshake := rule{link: n.cache.link(to.listener, output.Message), partner: uint32(to.slot) + 1}
				handshake.label = n.labelHandshake(n.cache.lessons[own.lesson].slot, to.slot, at.name, output)
				if n.store.Covers() {
					handshake.label = n.coveredHandshake(own, to.listener)
				}
				n.cache.addRule(handshake, n.wiring.listeners[to.listener].bit, own)
			}
		}
	}
}

// addRule adds a rule whose step is not known. The first rule of a step adds that too.
func (c *cache) addRule(r rule, bit uint8, own step) {
	if int(own.firstRule) == len(c.rules) {
		c.steps = limit.Append(c.steps, own)
	}
	r.step = unknown | effect(len(c.steps)-1)
	c.rules = limit.Append(c.rules, r)
	c.bits = limit.Append(c.bits, bit)
}

func (c *cache) link(listener uint32, message term.Message) uint32 {
	key := linkKey{uint64(listener), message}
	hash := uint32(intern.Mix(0, key.listener, uint64(message)))
	number := c.linkOf.get(hash, key)
	if number == 0 {
		number = uint32(len(c.links))
		c.links = limit.Append(c.links, link{listener, message})
		c.linkOf.set(hash, key, number)
	}
	return number
}
