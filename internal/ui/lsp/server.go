// Package lsp is the language server. It speaks the Language Server Protocol, and package editor gives the answers.
//
// One goroutine owns the documents, and handles messages in their order. When none is waiting, it analyses the
// documents that have changed. A second goroutine reads messages, and each run of claims has one of its own.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ccscheck/ccs"
	"ccscheck/verify"
)

// Options says how claims are run.
type Options struct {
	Explore ccs.ExploreOptions
	Method  verify.Method
	Timeout time.Duration
	// Explain says which bound stopped the work.
	Explain func(error) string
}

// ErrAbandoned is the end of a session that the client did not shut down first.
var ErrAbandoned = errors.New("the editor left without a shutdown request")

// lookEvery is how often the server looks whether imports have changed on disk. Not every editor can tell it.
const lookEvery = time.Second

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	// session ends with the server. Runs outlive the requests that start them.
	session context.Context
	opts    Options
	out     jsonrpc2.Stream
	broken  error // the first failure to write
	phase   phase
	client  client
	calls   int64 // made to the client

	documents map[uri.URI]*document
	// edits counts those that have been read, and not yet handled.
	edits atomic.Int64
	// A run holds the turn while it works, since the bound on memory is for the whole process.
	turn     chan struct{}
	verdicts chan verdict
}

// An arrival is a message, or the reason that there is none.
type arrival struct {
	message jsonrpc2.Message
	err     error
}

// Serve answers a client until it says exit, its stream ends or ctx is done. The memory bound of ctx holds for claims.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{
		session: ctx, opts: opts, out: jsonrpc2.NewStream(writeOnly{out}), documents: map[uri.URI]*document{},
		turn: make(chan struct{}, 1), verdicts: make(chan verdict, 1024),
	}
	arrivals := make(chan arrival, 64)
	go s.listen(ctx, in, arrivals)
	look := time.NewTicker(lookEvery)
	defer look.Stop()
	for s.broken == nil {
		for len(arrivals) == 0 && ctx.Err() == nil && s.catchUp(ctx) {
		}
		select {
		case <-ctx.Done():
			return nil
		case <-look.C:
			s.dropStale()
		case v := <-s.verdicts:
			s.record(v)
		case a := <-arrivals:
			if s.receive(ctx, a) {
				continue
			}
			if s.phase != shutDown {
				return ErrAbandoned
			}
			return nil
		}
	}
	return s.broken
}

func (s *server) listen(ctx context.Context, in io.Reader, arrivals chan<- arrival) {
	reader := newMessageReader(in)
	for {
		message, err := reader.next()
		if isEdit(message) {
			s.edits.Add(1)
		}
		select {
		case <-ctx.Done():
			return
		case arrivals <- arrival{message, err}:
		}
		if isEnd(err) {
			return
		}
	}
}

func isEdit(message jsonrpc2.Message) bool {
	n, ok := message.(*jsonrpc2.Notification)
	return ok && n.Method() == protocol.MethodTextDocumentDidChange
}

func isEnd(err error) bool {
	_, malformed := errors.AsType[*jsonrpc2.Error](err)
	return err != nil && !malformed
}

// receive handles an arrival, and reports whether the session goes on. The client's answers need no handling.
func (s *server) receive(ctx context.Context, a arrival) bool {
	if isEnd(a.err) {
		return false
	}
	if a.err != nil {
		s.send(jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, a.err))
		return true
	}
	if isEdit(a.message) {
		s.edits.Add(-1)
	}
	switch m := a.message.(type) {
	case *jsonrpc2.Call:
		result, err := guard(func() ([]byte, error) { return s.answer(ctx, m.Method(), m.Params()) })
		s.send(jsonrpc2.NewResponse(m.ID(), result, withCode(err)))
	case *jsonrpc2.Notification:
		if m.Method() == protocol.MethodExit {
			return false
		}
		if _, err := guard(func() (bool, error) { return true, s.heed(m.Method(), m.Params()) }); err != nil {
			s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: m.Method() + ": " + err.Error()})
		}
	}
	return true
}

// guard makes an error of a panic, so that a bug met in one text does not take the server from all.
func guard[Result any](work func() (Result, error)) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = jsonrpc2.NewError(jsonrpc2.InternalError, fmt.Sprint("a bug in ccscheck: ", cause))
		}
	}()
	return work()
}

func withCode(err error) error {
	if _, coded := errors.AsType[*jsonrpc2.Error](err); coded || err == nil {
		return err
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func (s *server) send(message jsonrpc2.Message) {
	if s.broken == nil {
		_, s.broken = s.out.Write(context.Background(), message)
	}
}

func (s *server) notify(method string, params any) {
	encoded, _ := protocol.Marshal(params) // the protocol's own types always encode
	s.send(jsonrpc2.NewNotification(method, encoded))
}

// ask makes a request whose answer does not matter.
func (s *server) ask(method string) {
	s.calls++
	s.send(jsonrpc2.NewCall(jsonrpc2.NewNumberID(s.calls), method, nil))
}
