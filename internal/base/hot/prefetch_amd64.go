package hot

import "unsafe"

//go:noescape
func prefetch(address unsafe.Pointer)
