package main

// The two ends of a selective-repeat sliding window. Neither knows the network, or the model.

// A config is what both ends must agree on.
type config struct {
	// window is how many frames may be on their way.
	window int
	// numbers is how many sequence numbers there are. With fewer than twice the window, an old frame can pass for a new one.
	numbers int
}

// ahead gives how far a sequence number is ahead of a base.
func (c config) ahead(number, base int) int { return (number - base + c.numbers) % c.numbers }

type frame struct{ number, data int }

// A sender keeps data until it is acknowledged.
type sender struct {
	config
	base    int // the number of the first that waits
	waiting []int
}

// accept takes some data, unless the window is full.
func (s *sender) accept(data int) bool {
	if len(s.waiting) == s.window {
		return false
	}
	s.waiting = append(s.waiting, data)
	return true
}

// frame gives that of some data that waits. It may be sent any number of times.
func (s *sender) frame(place int) frame {
	return frame{(s.base + place) % s.numbers, s.waiting[place]}
}

// acknowledge takes the number of the first frame that the receiver lacks.
func (s *sender) acknowledge(number int) {
	if arrived := s.ahead(number, s.base); arrived <= len(s.waiting) {
		s.base, s.waiting = number, s.waiting[arrived:]
	}
}

// A receiver puts frames in order.
type receiver struct {
	config
	next    int         // the number of the next to be delivered
	arrived map[int]int // by number
}

func (r *receiver) receive(f frame) {
	if r.ahead(f.number, r.next) < r.window {
		r.arrived[f.number] = f.data
	}
}

// acknowledgement gives the number of the first frame that is missing.
func (r *receiver) acknowledgement() int {
	number := r.next
	for range r.window {
		if _, has := r.arrived[number]; !has {
			break
		}
		number = (number + 1) % r.numbers
	}
	return number
}

// deliver gives the next data, if that has arrived.
func (r *receiver) deliver() (data int, has bool) {
	if data, has = r.arrived[r.next]; has {
		delete(r.arrived, r.next)
		r.next = (r.next + 1) % r.numbers
	}
	return data, has
}
