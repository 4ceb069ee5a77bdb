// Package limit lets long computations notice cancellation and the memory bound,
// and allocates their large arrays within that bound.
package limit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// The bounds that can stop a computation, beside the errors of its context.
var (
	ErrStates   = errors.New("the bound on states was reached")
	ErrMemory   = errors.New("the bound on memory was reached")
	ErrCapacity = errors.New("the problem outgrew 32-bit indices")
	ErrWalks    = errors.New("random search found no run that settles the claim")
)

// ErrClaimTime is a deadline that is one claim's own.
var ErrClaimTime = fmt.Errorf("the time for one claim ran out: %w", context.DeadlineExceeded)

// ErrAddresses is ErrMemory when the cause is the system's limit on the process, and not the bound.
var ErrAddresses = fmt.Errorf("%w: the process may map no more", ErrMemory)

// Reached reports whether err means "stopped early" and not "the input is wrong".
func Reached(err error) bool {
	for _, stop := range []error{ErrStates, ErrMemory, ErrCapacity, ErrWalks, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, stop) {
			return true
		}
	}
	return false
}

type memoryKey struct{}

// WithMemory bounds the memory of the whole process for work done under the result.
func WithMemory(ctx context.Context, bytes uint64) context.Context {
	return context.WithValue(ctx, memoryKey{}, bytes)
}

// Unbounded gives a context that never stops any work. It is for work that is known to be small.
func Unbounded() context.Context { return unbounded }

var unbounded = WithMemory(context.Background(), 1<<63)

// Memory gives the bound that holds under ctx.
func Memory(ctx context.Context) uint64 {
	if bytes, ok := ctx.Value(memoryKey{}).(uint64); ok && bytes > 0 {
		return bytes
	}
	return defaultMemory()
}

// defaultMemory is half of what the machine or the container has.
var defaultMemory = sync.OnceValue(func() uint64 {
	least := uint64(math.MaxUint64)
	for _, ask := range []func() (uint64, error){memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := ask(); err == nil && bytes > 0 {
			least = min(least, bytes)
		}
	}
	return least / 2
})

// measureEvery spaces the measurements of memory, which cost some microseconds each.
const measureEvery = 2 * time.Millisecond

var (
	started      = time.Now()
	lastMeasured atomic.Int64 // nanoseconds since started
)

// Check returns an error if ctx is done or the memory bound is passed.
func Check(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	now := int64(time.Since(started))
	if now-lastMeasured.Load() < int64(measureEvery) {
		return nil
	}
	err := Reserve(ctx, 0)
	if err == nil {
		lastMeasured.Store(now)
	}
	return err
}

// Reserve returns ErrMemory unless the given number of bytes still fits.
func Reserve(ctx context.Context, bytes uint64) error {
	return reserve(ctx, bytes, bytes)
}

// reserve asks for some address space, of which a part is written at once.
func reserve(ctx context.Context, mapped, written uint64) error {
	bound := Memory(ctx)
	bound -= headroom(bound)
	if !fits(written, bound) {
		// Go on only if a collection wins real room, or each step would need another.
		if debug.FreeOSMemory(); !fits(written, bound-bound/8) {
			return ErrMemory
		}
	}
	if mapped >= AddressesLeft() {
		debug.FreeOSMemory()
		return ErrAddresses
	}
	return nil
}

func fits(more, bound uint64) bool {
	return more <= bound && inUse() <= bound-more
}

// headroom is kept free under a bound, for what is written between two measurements: a
// piece of an array that moves, a huge page at the end of each that grows, and small objects.
func headroom(bound uint64) uint64 { return min(bound/4, 16<<20+bound/32) }

// runtimeMemory is what the Go runtime holds and has not handed back.
func runtimeMemory() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}

// A Poller spreads calls of Check over a loop. It belongs to one goroutine.
type Poller struct {
	ctx  context.Context
	work int // since the last check
	past int // before it
	// reportFrom, unless 0, is the work from which each check is also a report.
	reportFrom int
}

// NewPoller returns a poller for ctx.
func NewPoller(ctx context.Context) *Poller { return &Poller{ctx: ctx} }

// Context gives the context that p watches.
func (p *Poller) Context() context.Context { return p.ctx }

// pollEvery is the work between checks. A unit is some tens of nanoseconds.
const pollEvery = 1 << 12

// Spend records work, and checks the limits when enough has been done.
func (p *Poller) Spend(work int) error {
	if p.work += work; p.work < pollEvery {
		return nil
	}
	return p.check()
}

// Due records work, and reports whether the next Spend will check the limits. Unlike Spend, it is inlined.
func (p *Poller) Due(work int) bool {
	p.work += work
	return p.work >= pollEvery
}

// Spent gives all the work that has been recorded.
func (p *Poller) Spent() int { return p.past + p.work }

func (p *Poller) check() error {
	err := Check(p.ctx)
	if err == nil && p.reportFrom > 0 && p.Spent() > p.reportFrom {
		err = Report(p.ctx, Stride{Work: p.work})
	}
	if err == nil {
		p.work, p.past = 0, p.past+p.work
	}
	return err
}
