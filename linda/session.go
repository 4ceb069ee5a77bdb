package linda

// This file serves one connection. It keeps reading while a request waits, so that it sees the
// client cancel or die. No lock is held while it reads or writes, so no client can stop another.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"

	"ccscheck/internal/base/diag"
)

// patience is how long a client may take to greet, or to accept an answer.
const patience = 10 * time.Second

var errHungUp = errors.New("its connection closed before it ended")

type session struct {
	*server
	socket   net.Conn
	lines    *bufio.Scanner
	encoder  *json.Encoder
	instance *instance
	// pending is closed when the answer to a waiting request has been sent.
	pending chan struct{}
	// taken is the tuple that the last answer took out of the space, if it did.
	taken Tuple
}

func (s *server) converse(socket net.Conn) {
	defer func() { _ = socket.Close() }() // every write has been checked
	c := &session{server: s, socket: socket, lines: lineScanner(socket), encoder: json.NewEncoder(socket)}
	_ = socket.SetReadDeadline(time.Now().Add(patience)) // it fails only on a closed socket, and then so does the read
	defer context.AfterFunc(s.ctx, func() { time.AfterFunc(grace, func() { _ = socket.Close() }) })()
	hello, err := readLine[greeting](c.lines)
	var parent *child
	if err == nil {
		c.instance, parent, err = s.attach(hello, socket)
	}
	if err != nil {
		c.send(answer{err: err}.line())
		return
	}
	_ = socket.SetReadDeadline(time.Time{})
	c.send(answerLine{Answer: "ok", Instance: c.instance.id.name()})

	err = c.serve()
	c.settle()
	// A Unix socket is reset only when the peer closed it with bytes unread, and the last answer is the last of them.
	if errors.Is(err, syscall.ECONNRESET) && socket.LocalAddr().Network() == "unix" && c.taken != nil {
		s.giveBack(c.instance, c.taken)
	}
	if parent != nil {
		parent.disconnect() // it ends when its process does
	} else {
		c.instance.exit(err)
	}
	if s.ctx.Err() != nil && err != nil {
		err = ErrOver
	}
	c.send(answer{err: err}.line())
}

func readLine[Object any](lines *bufio.Scanner) (object Object, err error) {
	for lines.Scan() {
		line := lines.Bytes()
		if line[len(line)-1] != '\n' {
			break
		}
		if len(bytes.TrimSpace(line)) > 0 {
			object, err = decodeLine[Object](line)
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				err = fmt.Errorf("%w, at byte %d", err, syntax.Offset)
			}
			return object, err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return object, errLongLine
	case err != nil:
		return object, fmt.Errorf("%w: %w", errHungUp, err)
	}
	return object, errHungUp
}

// serve answers requests until the client ends, hangs up or breaks the protocol.
func (c *session) serve() error {
	for {
		request, err := readLine[requestLine](c.lines)
		if err != nil {
			return err
		}
		kind, _ := kindNamed(request.Op)
		switch {
		case kind == Cancel:
			c.withdraw(c.instance)
			continue
		case !kind.IsRequest() && kind != End:
			return fmt.Errorf("found the op %q; wanted out, in, read, inp, readp, eval, cancel or end", diag.Shorten(request.Op, 40))
		case kind != End && request.Tuple == nil:
			return fmt.Errorf("%s needs a tuple", kind)
		case c.settle():
			return fmt.Errorf("it sent %s while a request still waited", kind)
		case kind == End:
			return nil
		}
		c.request(step{Event: Event{Kind: kind, Tuple: request.Tuple}, timed: request.Timed})
	}
}

// settle sees the last request through to its answer, and reports whether it had to be withdrawn.
func (c *session) settle() (withdrawn bool) {
	if c.pending != nil {
		withdrawn = c.withdraw(c.instance)
		<-c.pending
		c.pending = nil
	}
	return withdrawn
}

func (c *session) request(s step) {
	c.taken = nil
	err := checkTuple(s.Kind, s.Tuple)
	if err == nil {
		err = c.refusal(c.instance, s.Event)
	}
	if err != nil {
		c.send(answer{err: err}.line())
		return
	}
	a, ready := c.instance.ask(s)
	if ready {
		c.deliver(s.Kind, a)
		return
	}
	sent := make(chan struct{})
	c.pending = sent
	go func() {
		defer close(sent)
		a := <-c.instance.answers
		c.instance.note(a)
		c.deliver(s.Kind, a)
	}()
}

// deliver sends an answer. A tuple that cannot be sent goes back into the space.
func (c *session) deliver(request Kind, a answer) {
	line := a.line()
	switch sent := c.send(line); {
	case a.kind != Got || !request.takes():
	case sent:
		c.taken = line.Tuple
	default:
		c.giveBack(c.instance, line.Tuple)
	}
}

// send writes a line, and hangs up if it cannot.
func (c *session) send(line answerLine) bool {
	err := c.socket.SetWriteDeadline(time.Now().Add(patience))
	if err == nil {
		err = c.encoder.Encode(line)
	}
	if err != nil {
		_ = c.socket.Close() // the next read reports it
	}
	return err == nil
}
