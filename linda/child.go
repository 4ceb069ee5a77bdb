package linda

// This file runs instances as processes of the operating system.

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	maxChildren = 2000
	// grace is how long a process has to exit by itself once it is stopped or the run is over.
	grace = time.Second
)

// A child is an instance that the space started. It lives as long as its process, not its connection.
type child struct {
	instance *instance
	line     chan struct{} // held by its connection

	mu     sync.Mutex
	socket net.Conn
}

// start is the launch of a served run.
func (s *server) start(ctx context.Context, i *instance) {
	c := &child{instance: i, line: make(chan struct{}, 1)}
	s.children[i.id] = c
	command := exec.Command(s.opts.Command[0], s.opts.Command[1:]...)
	command.Env = append(os.Environ(), spaceVariable+"="+s.address, processVariable+"="+i.id.Process, instanceVariable+"="+i.id.name())
	if s.opts.Stdin != nil {
		command.Stdin, s.opts.Stdin = s.opts.Stdin, nil
	}
	command.Stdout, command.Stderr = s.opts.Stdout, s.opts.Stderr
	command.WaitDelay = grace
	s.busy.Go(func() {
		cause := runUntil(ctx, command)
		s.mu.Lock()
		delete(s.children, i.id)
		s.mu.Unlock()
		c.drain()
		i.exit(cause)
	})
}

// runUntil runs a command, and kills it with all that it started a while after ctx is done.
func runUntil(ctx context.Context, command *exec.Cmd) error {
	ownGroup(command)
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	defer close(exited)
	defer context.AfterFunc(ctx, func() {
		select {
		case <-exited:
		case <-time.After(grace):
			killGroup(command.Process)
		}
	})()
	if err := command.Wait(); !errors.Is(err, exec.ErrWaitDelay) { // which says only that its own child holds a pipe
		return err
	}
	return nil
}

// connect gives the child's one line to a socket. An earlier connection may be just closing.
func (c *child) connect(socket net.Conn) bool {
	if !c.takeLine() {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.socket = socket
	return true
}

func (c *child) disconnect() { <-c.line }

func (c *child) takeLine() bool {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	return takeTurn(ctx, c.line)
}

// drain lets the last connection of an ended process finish, and allows no other.
func (c *child) drain() {
	for !c.takeLine() { // a process that it left behind holds the socket
		c.mu.Lock()
		if c.socket != nil {
			_ = c.socket.Close() // its session reports what follows
		}
		c.mu.Unlock()
	}
}

// shareOutput makes writers safe for several processes at once. A file is so already, and stays a terminal if it is one.
func shareOutput(stdout, stderr io.Writer) (io.Writer, io.Writer) {
	mu := new(sync.Mutex)
	share := func(w io.Writer) io.Writer {
		if _, isFile := w.(*os.File); isFile || w == nil {
			return w
		}
		return lockedWriter{mu, w}
	}
	return share(stdout), share(stderr)
}

type lockedWriter struct {
	mu *sync.Mutex
	w  io.Writer
}

func (l lockedWriter) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(text)
}
