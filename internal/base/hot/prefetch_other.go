//go:build !amd64

package hot

import "unsafe"

func prefetch(unsafe.Pointer) {}
