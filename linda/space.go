// Package linda is a tuple space for Go programs, with the debugger of Sewry's
// Behavioural Model Debugging in Linda (Rhodes University, 1994): the space can check each request
// against a specification, record a history and replay it.
//
// A [Program] runs as goroutines with [Program.Run], or as separate processes under `ccscheck linda run`.
package linda

import "context"

// A Space is one instance's handle on tuple space. An instance is sequential: calls from
// several goroutines take turns. No method keeps its arguments, and results belong to the caller.
type Space interface {
	// Out adds a tuple.
	Out(ctx context.Context, tuple ...Field) error
	// In waits for a tuple that matches, and removes it. If it returns an error, it has removed nothing.
	In(ctx context.Context, template ...Field) (Tuple, error)
	// Read waits for a tuple that matches, and copies it.
	Read(ctx context.Context, template ...Field) (Tuple, error)
	// Inp removes a tuple that matches, or reports at once that there is none.
	Inp(ctx context.Context, template ...Field) (t Tuple, found bool, err error)
	// Readp copies a tuple that matches, or reports at once that there is none.
	Readp(ctx context.Context, template ...Field) (t Tuple, found bool, err error)
	// Eval starts a new instance of the named process, and returns at once.
	Eval(ctx context.Context, process string) error
}

// A Process is the code of an instance. To return an error or to panic is to crash.
type Process func(ctx context.Context, space Space) error

// A Program gives each process name its code.
type Program map[string]Process
