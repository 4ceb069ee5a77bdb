package limit

// A search reports its work as it goes, in counts that depend on neither the machine nor the number of workers.
// Whoever started it can then let other work have a turn, or stop it, at the same point in every run.

import "context"

// A Stride is some work that has been done.
type Stride struct {
	// Work is in units of about 20 ns of one core.
	Work int
	// If it was that of a breadth-first search, Total is all the work of that search, and Levels what that was at the end of each level.
	Total  int
	Levels []int
}

type pacerKey struct{}

// WithPacer has pace called for each stride of the work under the result. An error stops that work.
func WithPacer(ctx context.Context, pace func(Stride) error) context.Context {
	return context.WithValue(ctx, pacerKey{}, pace)
}

// Report passes a stride to the pacer, if there is one. It must be called on the goroutine that was given ctx.
func Report(ctx context.Context, s Stride) error {
	if pace, ok := ctx.Value(pacerKey{}).(func(Stride) error); ok {
		return pace(s)
	}
	return nil
}

// longTask is the work after which a task reports.
const longTask = 1 << 16

// StartTask has p report its work, once that proves long, until EndTask. It is for data that the model itself may never
// evaluate, whose cost must not hold up other work. Until then, p must be used on the goroutine that was given its context.
func (p *Poller) StartTask() { p.reportFrom = p.Spent() + longTask }

// EndTask ends what StartTask began.
func (p *Poller) EndTask() { p.reportFrom = 0 }
