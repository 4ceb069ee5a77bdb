package main

import (
	"fmt"
	"math/rand/v2"
)

// A link joins a sender to a receiver by a simulated network, which delays and loses packets but keeps their order.
type link struct {
	sender   sender
	receiver receiver
	frames   []frame
	acks     []int
	random   *rand.Rand
}

func newLink(c config, seed uint64) *link {
	return &link{sender: sender{config: c}, receiver: receiver{config: c, arrived: map[int]int{}}, random: rand.New(rand.NewPCG(seed, 0))}
}

// tick lets one packet be sent or arrive. A third of those that are sent are lost.
func (l *link) tick() {
	const capacity = 2
	isLost := l.random.IntN(3) == 0
	switch turn := l.random.IntN(4); {
	case turn == 0 && len(l.sender.waiting) > 0 && len(l.frames) < capacity && !isLost:
		l.frames = append(l.frames, l.sender.frame(l.random.IntN(len(l.sender.waiting))))
	case turn == 1 && len(l.frames) > 0:
		l.receiver.receive(l.frames[0])
		l.frames = l.frames[1:]
	case turn == 2 && len(l.acks) < capacity && !isLost:
		l.acks = append(l.acks, l.receiver.acknowledgement())
	case turn == 3 && len(l.acks) > 0:
		l.sender.acknowledge(l.acks[0])
		l.acks = l.acks[1:]
	}
}

// These give the model's labels for what a user of the link sees.
func accepted(data int) string  { return fmt.Sprintf("in(%d)", data) }
func delivered(data int) string { return fmt.Sprintf("'out(%d)", data) }

// run passes random bits through the link for some ticks. It logs each event, and stops at the log's first error.
func (l *link) run(ticks int, log func(label string) error) error {
	for range ticks {
		l.tick()
		var err error
		switch l.random.IntN(8) {
		case 0:
			if data := l.random.IntN(2); l.sender.accept(data) {
				err = log(accepted(data))
			}
		case 1:
			if data, has := l.receiver.deliver(); has {
				err = log(delivered(data))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
