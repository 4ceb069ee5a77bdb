//go:build !windows

package workbench

import "syscall"

// ErrPortTaken is what [Listen] wraps when another program has the port.
const ErrPortTaken = syscall.EADDRINUSE
