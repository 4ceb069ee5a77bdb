//go:build !linux

package limit

import "math"

// AddressesLeft gives how many more bytes can be mapped. Only Linux is asked.
func AddressesLeft() uint64 { return math.MaxInt64 }

func inUse() uint64             { return runtimeMemory() }
func zeroPages(size int) []byte { return make([]byte, size) }
func release([]byte)            {}
func preferHugePages([]byte)    {}
