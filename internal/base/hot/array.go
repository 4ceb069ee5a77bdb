//go:build !race

package hot

import "unsafe"

// An Array is a slice without its length. Under the race detector it keeps that, and checks each index.
type Array[T any] struct{ first *T }

// Of gives the array of s, up to its capacity. It is valid until s is moved.
func Of[T any](s []T) Array[T] { return Array[T]{unsafe.SliceData(s)} }

// At gives an element. The caller answers for the index.
func (a Array[T]) At(i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(a.first), uintptr(i)*unsafe.Sizeof(*a.first)))
}
