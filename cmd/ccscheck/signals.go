package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echo is how long a repeated signal counts as the first. `timeout` signals both a process and its group.
const echo = 250 * time.Millisecond

// untilSignalled gives a context that ends when the process is told to stop.
func untilSignalled() context.Context {
	// A closed pipe is then an error to report, and not a silent death. Children would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, func() { time.AfterFunc(echo, stop) })
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return ctx
	}
	// A terminal that closes sends two hang-ups, so these stay caught.
	ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	return ctx
}
