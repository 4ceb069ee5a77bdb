package limit

import (
	"context"
	"runtime"
	"runtime/debug"
	"unsafe"
)

// large is the size from which an array is weighed against the bound and put on huge pages.
const large = 1 << 20

// pieceBytes is how much of an array is resident twice while it moves.
const pieceBytes = 4 << 20

// Make allocates n zeroed elements if they fit under the memory bound.
// T must hold no pointers.
func Make[T any](ctx context.Context, n int) ([]T, error) {
	return allocate[T](ctx, n, n)
}

// Grow makes room for extra more elements, at least doubling the capacity when it
// has to move s. No other slice may share s's array. T must hold no pointers.
func Grow[T any](ctx context.Context, s []T, extra int) ([]T, error) {
	if len(s)+extra <= cap(s) {
		return s, nil
	}
	bigger, err := allocate[T](ctx, extra, max(len(s)+extra, 2*cap(s), 16))
	if err != nil {
		return s, err
	}
	// Move piece by piece, so that both copies are never resident at once.
	bigger = bigger[:len(s)]
	piece := max(1, pieceBytes/int(unsafe.Sizeof(s[0])))
	for at := 0; at < len(s); at += piece {
		part := s[at:min(at+piece, len(s))]
		copy(bigger[at:], part)
		Free(part[:len(part):len(part)])
	}
	return bigger, nil
}

// Free hands the pages of a large array back to the system without waiting for
// the collector. The array must not be used again. T must hold no pointers.
func Free[T any](s []T) {
	if b := bytesOf(s); len(b) >= large {
		release(b)
	}
}

func allocate[T any](ctx context.Context, n, capacity int) ([]T, error) {
	var zero T
	size := uint64(unsafe.Sizeof(zero))
	if uint64(capacity)*size < large {
		return make([]T, n, capacity), nil
	}
	if err := reserve(ctx, uint64(capacity)*size, uint64(n)*size); err != nil {
		return nil, err
	}
	b := zeroPages(capacity * int(size))
	preferHugePages(b)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), capacity)[:n], nil
}

func bytesOf[T any](s []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), cap(s)*int(unsafe.Sizeof(zero)))
}

// An Arena allocates the arrays of one computation, remembers the first
// failure, and frees them together.
type Arena struct {
	ctx    context.Context
	err    error
	arrays [][]byte
}

// NewArena returns an empty arena under the bound of ctx.
func NewArena(ctx context.Context) *Arena { return &Arena{ctx: ctx} }

// Array is Make for an arena. It returns nil once an allocation has failed.
func Array[T any](a *Arena, n int) []T {
	if a.err != nil {
		return nil
	}
	var s []T
	s, a.err = Make[T](a.ctx, n)
	// Untouched pages are not counted as in use, so the next array would not see this one.
	touch(bytesOf(s))
	a.arrays = append(a.arrays, bytesOf(s))
	return s
}

func touch(b []byte) {
	const page = 4096
	for i := 0; i < len(b); i += page {
		b[i] = 0
	}
}

// Err gives the first failure to allocate.
func (a *Arena) Err() error { return a.err }

// Free frees every array of the arena.
func (a *Arena) Free() {
	for _, b := range a.arrays {
		Free(b)
	}
	a.arrays = nil
}

// Extend is [Grow] for a T that may hold pointers. The old array stays until it is
// collected, and the runtime may write all of the new one, so both must fit.
func Extend[T any](ctx context.Context, s []T, extra int) ([]T, error) {
	if len(s)+extra <= cap(s) {
		return s, nil
	}
	capacity := len(s) + max(extra, len(s)/2, 16)
	if size := uint64(capacity) * uint64(unsafe.Sizeof(s[0])); size >= large {
		if err := Reserve(ctx, size); err != nil {
			return s, err
		}
	}
	return append(make([]T, 0, capacity), s...), nil
}

// Append is append that doubles. The built-in grows a long slice by a quarter,
// and so writes five times its size in fresh pages. T may hold pointers.
// It does not heed the bound, so an array that may be a large share of it needs [Grow] or [Extend].
func Append[T any](s []T, items ...T) []T {
	if len(s)+len(items) > cap(s) && cap(s) > 1<<10 {
		bigger := make([]T, len(s), 2*len(s)+len(items))
		OnHugePages(bigger)
		copy(bigger, s)
		s = bigger
	}
	return append(s, items...)
}

// OnHugePages asks for huge pages under a large array that is about to be filled.
func OnHugePages[T any](s []T) {
	if b := bytesOf(s); len(b) >= large {
		preferHugePages(b)
	}
}

// DelayFirstCollection lets the heap of a new process grow to five times Go's usual 4 MB before it is first collected.
// Collections would otherwise take a tenth of the time of a small model.
func DelayFirstCollection() {
	percent := debug.SetGCPercent(-1)
	debug.SetGCPercent(5 * percent)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, percent)
}
