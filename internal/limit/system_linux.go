package limit

import (
	"fmt"
	"os"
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

// addressesLeft reports whether more bytes can be mapped under `ulimit -v`.
// The runtime dies when a mapping fails, so a fifth of the limit is kept spare.
func addressesLeft(bytes uint64) bool {
	most := addressLimit()
	if most == unix.RLIM_INFINITY {
		return true
	}
	mapped, _, err := footprint()
	return err != nil || mapped+bytes <= most-most/5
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

// Both calls are advice: if the kernel declines, only speed or footprint suffers.

func release(b []byte)         { _ = unix.Madvise(wholePages(b), unix.MADV_DONTNEED) }
func preferHugePages(b []byte) { _ = unix.Madvise(wholePages(b), unix.MADV_HUGEPAGE) }
