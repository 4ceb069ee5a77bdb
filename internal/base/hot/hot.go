// Package hot serves the few loops that run for every transition of a search.
//
// Those loops index a dozen arrays. With a length beside each pointer the compiler runs out
// of registers, and they take over twice the instructions. So they use an [Array], and the
// tests of their packages also run under the race detector, where it checks its bounds.
package hot

import "unsafe"

// Prefetch asks the processor to load a cache line, and does not wait for it. It is only advice.
func Prefetch[T any](p *T) { prefetch(unsafe.Pointer(p)) }

// Bit gives 1 for true and 0 for false, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
