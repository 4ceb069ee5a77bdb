package limit

import (
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

var pageSize = os.Getpagesize()

// footprint gives the bytes of this process that are mapped and that are resident.
func footprint() (mapped, resident uint64, err error) {
	text, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(text), &mapped, &resident)
	}
	return mapped * uint64(pageSize), resident * uint64(pageSize), err
}

func inUse() uint64 {
	_, resident, err := footprint()
	if err != nil {
		return runtimeMemory()
	}
	return resident
}

var addressLimit = sync.OnceValue(func() uint64 {
	var r unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &r) != nil {
		return unix.RLIM_INFINITY
	}
	return r.Cur
})

// AddressesLeft gives how many more bytes can be mapped under `ulimit -v`.
// The runtime dies when a mapping fails, so a sixth of the limit is kept spare.
func AddressesLeft() uint64 {
	most := addressLimit()
	if most == unix.RLIM_INFINITY {
		return math.MaxInt64
	}
	mapped, _, _ := footprint() // if it is unknown, the whole limit is the best guess
	return most - most/6 - min(mapped, most-most/6)
}

// wholePages trims b to the pages that lie entirely inside it.
func wholePages(b []byte) []byte {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) & uintptr(pageSize-1))
	if len(b) < skip {
		return nil
	}
	b = b[skip:]
	return b[:len(b)&^(pageSize-1)]
}

// zeroPages gives a large array of zeros that is not resident until it is written. With make, the
// runtime would write zeros over all the pages that it reuses, and so could pass the bound by the
// whole capacity. A strings.Builder gets its array unwritten, and the kernel zeroes what it takes back.
func zeroPages(size int) []byte {
	var owner strings.Builder
	rounded := (size + pageSize - 1) &^ (pageSize - 1)
	owner.Grow(rounded)
	owner.WriteByte(0)
	b := unsafe.Slice(unsafe.StringData(owner.String()), rounded)
	if unix.Madvise(b, unix.MADV_DONTNEED) != nil {
		clear(b)
	}
	return b[:size]
}

// Both calls are advice: if the kernel declines, only speed or footprint suffers.

func release(b []byte)         { _ = unix.Madvise(wholePages(b), unix.MADV_DONTNEED) }
func preferHugePages(b []byte) { _ = unix.Madvise(wholePages(b), unix.MADV_HUGEPAGE) }
