package workbench

import "golang.org/x/sys/windows"

// ErrPortTaken is what [Listen] wraps when another program has the port.
const ErrPortTaken = windows.WSAEADDRINUSE
