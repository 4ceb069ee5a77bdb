//go:build !linux

package limit

func inUse() uint64             { return runtimeMemory() }
func addressesLeft(uint64) bool { return true }
func release([]byte)            {}
func preferHugePages([]byte)    {}
