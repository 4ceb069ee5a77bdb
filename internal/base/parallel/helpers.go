package parallel

// Waking a core that has gone to sleep can take as long as a short loop does. So a goroutine that has
// helped with one loop stays awake for a moment in case there is another, and so does the one that waits for it.

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a goroutine stays awake with nothing to do.
const patience = 200 * time.Microsecond

// A share is one helper's part in a loop.
type share struct {
	do     func(worker int)
	worker int
	done   chan struct{}
}

// A helper is a goroutine that is waiting for its next share.
type helper struct{ next atomic.Pointer[share] }

// gone is the next share of a helper that has stopped waiting.
var gone share

var idle struct {
	sync.Mutex
	helpers []*helper
}

// spread runs do on the calling goroutine and on width-1 more, and waits for all.
func spread(width int, do func(worker int)) {
	shares := make([]share, width-1)
	for i := range shares {
		shares[i] = share{do, i + 1, make(chan struct{}, 1)}
		if !handOver(&shares[i]) {
			go help(&shares[i])
		}
	}
	do(0)
	for _, s := range shares {
		awaitBriefly(func() bool { return len(s.done) > 0 })
		<-s.done
	}
}

// handOver reports whether an idle helper has taken a share.
func handOver(s *share) bool {
	idle.Lock()
	defer idle.Unlock()
	for len(idle.helpers) > 0 {
		h := idle.helpers[len(idle.helpers)-1]
		idle.helpers = idle.helpers[:len(idle.helpers)-1]
		if h.next.CompareAndSwap(nil, s) {
			return true
		}
	}
	return false
}

func help(s *share) {
	for s != nil {
		s.do(s.worker)
		h := new(helper)
		idle.Lock()
		idle.helpers = append(idle.helpers, h)
		idle.Unlock()
		s.done <- struct{}{}
		awaitBriefly(func() bool { return h.next.Load() != nil })
		s = h.next.Swap(&gone)
	}
}

// awaitBriefly returns when a condition holds, or when patience has run out.
func awaitBriefly(holds func() bool) {
	for start := time.Now(); !holds() && time.Since(start) < patience; {
		runtime.Gosched()
	}
}
