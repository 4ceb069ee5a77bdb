//go:build race

package hot

// An Array is a slice whose indices are checked only under the race detector, as they are here.
type Array[T any] struct{ all []T }

// Of gives the array of s, up to its capacity. It is valid until s is moved.
func Of[T any](s []T) Array[T] { return Array[T]{s[:cap(s)]} }

// At gives an element.
func (a Array[T]) At(i int) *T { return &a.all[i] }
