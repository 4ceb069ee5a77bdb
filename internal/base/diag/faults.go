package diag

import "errors"

// Faults lists the errors that err joins. One that has no place gets an empty one.
func Faults(err error) (faults []*Error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			faults = append(faults, Faults(part)...)
		}
	} else if fault, ok := errors.AsType[*Error](err); ok {
		faults = append(faults, fault)
	} else if err != nil {
		faults = append(faults, &Error{Message: err.Error()})
	}
	return faults
}
