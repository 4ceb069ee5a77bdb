// Package certify checks the proofs behind verdicts, straight from the definitions.
//
// It is kept small and plain so that it can be read and trusted, and shares no
// code with the solvers: it imports only the layout of an LTS and the bounds.
package certify

import (
	"errors"
	"fmt"
)

// ErrRejected is in every error that says that a proof is wrong.
var ErrRejected = errors.New("the certificate was rejected, which is a bug in ccscheck")

func reject(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRejected, fmt.Sprintf(format, args...))
}
