package lsp

// An editor, for tests.

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

type object = map[string]any

type session struct {
	testing.TB
	dir      string
	toServer *io.PipeWriter
	messages chan jsonrpc2.Message
	ended    chan error
	calls    int64
	texts    map[string]string
	// shown has the latest diagnostics of each file, and heard counts the server's methods.
	shown map[uri.URI][]protocol.Diagnostic
	heard map[string]int
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connect starts a server, in a folder whose name needs escapes in a URI.
func connect(t testing.TB, opts Options) *session {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	s := &session{
		TB: t, dir: filepath.Join(t.TempDir(), "my modèles #1 100%"), toServer: toServer,
		messages: make(chan jsonrpc2.Message, 1000), ended: make(chan error, 1),
		texts: map[string]string{}, shown: map[uri.URI][]protocol.Diagnostic{}, heard: map[string]int{},
	}
	must(t, os.Mkdir(s.dir, 0o777))
	opts.Explain = error.Error
	go func() {
		s.ended <- Serve(t.Context(), serverIn, serverOut, opts)
		_ = serverOut.Close()
	}()
	go func() {
		defer close(s.messages)
		for reader := newMessageReader(fromServer); ; {
			message, err := reader.next()
			if err != nil {
				return
			}
			s.messages <- message
		}
	}()
	t.Cleanup(func() { _ = toServer.Close() })
	return s
}

// begin is connect for an editor that can do everything.
func begin(t testing.TB) *session { return beginWith(t, Options{Timeout: time.Hour}) }

func beginWith(t testing.TB, opts Options) *session {
	s := connect(t, opts)
	ask[object](s, "initialize", object{"rootUri": uri.File(s.dir), "capabilities": object{
		"workspace": object{"codeLens": object{"refreshSupport": true}},
		"textDocument": object{
			"hover":          object{"contentFormat": []string{"markdown"}},
			"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
		},
	}})
	return s
}

func (s *session) write(message jsonrpc2.Message) {
	_, err := jsonrpc2.NewStream(writeOnly{s.toServer}).Write(context.Background(), message)
	must(s, err)
}

func (s *session) encode(params any) []byte {
	encoded, err := json.Marshal(params)
	must(s, err)
	return encoded
}

func (s *session) tell(method string, params any) {
	s.write(jsonrpc2.NewNotification(method, s.encode(params)))
}

// next gives the server's next message if that is a response, and otherwise takes note of it.
func (s *session) next() *jsonrpc2.Response {
	s.Helper()
	select {
	case <-time.After(2 * time.Minute):
		s.Fatalf("the server is silent; it shows %v", s.shown)
	case message := <-s.messages:
		switch m := message.(type) {
		case nil:
			s.Fatal("the server has ended")
		case *jsonrpc2.Response:
			return m
		case jsonrpc2.RequestMessage:
			s.heard[m.Method()]++
			if m.Method() == protocol.MethodTextDocumentPublishDiagnostics {
				var p protocol.PublishDiagnosticsParams
				must(s, protocol.Unmarshal(m.Params(), &p))
				s.shown[p.URI] = p.Diagnostics
			}
		}
	}
	return nil
}

func (s *session) response() *jsonrpc2.Response {
	s.Helper()
	for {
		if r := s.next(); r != nil {
			return r
		}
	}
}

func (s *session) call(method string, params any) *jsonrpc2.Response {
	s.Helper()
	s.calls++
	id := jsonrpc2.NewNumberID(s.calls)
	s.write(jsonrpc2.NewCall(id, method, s.encode(params)))
	r := s.response()
	if r.ID() != id {
		s.Fatalf("%s got the response to %v: %v", method, r.ID(), r.Err())
	}
	return r
}

func ask[Result any](s *session, method string, params any) (result Result) {
	s.Helper()
	r := s.call(method, params)
	must(s, r.Err())
	must(s, protocol.Unmarshal(r.Result(), &result))
	return result
}

func (s *session) wantCode(r *jsonrpc2.Response, code jsonrpc2.Code) {
	s.Helper()
	if coded, ok := errors.AsType[*jsonrpc2.Error](r.Err()); !ok || coded.Code != code {
		s.Errorf("got %s and the error %v, want the code %d", r.Result(), r.Err(), code)
	}
}

func (s *session) uri(name string) uri.URI { return uri.File(filepath.Join(s.dir, name)) }

func (s *session) about(name string) object {
	return object{"textDocument": object{"uri": s.uri(name)}}
}

func (s *session) save(name, text string) {
	s.texts[name] = text
	must(s, os.MkdirAll(filepath.Dir(s.uri(name).FsPath()), 0o777))
	must(s, os.WriteFile(s.uri(name).FsPath(), []byte(text), 0o666))
}

func (s *session) open(name, text string) {
	s.texts[name] = text
	s.tell("textDocument/didOpen", object{"textDocument": object{"uri": s.uri(name), "languageId": "ccs", "version": 1, "text": text}})
}

// find gives the range of the first occurrence of some text.
func (s *session) find(name, part string) protocol.Range {
	s.Helper()
	before, _, found := strings.Cut(s.texts[name], part)
	if !found {
		s.Fatalf("%s has no %q", name, part)
	}
	return protocol.Range{Start: slowPosition(before), End: slowPosition(before + part)}
}

func (s *session) at(name, part string) object {
	s.Helper()
	params := s.about(name)
	params["position"] = s.find(name, part).Start
	return params
}

func (s *session) edit(name, part, with string) {
	change := object{"range": s.find(name, part), "text": with}
	s.texts[name] = strings.Replace(s.texts[name], part, with, 1)
	s.tell("textDocument/didChange", object{"textDocument": object{"uri": s.uri(name), "version": 2}, "contentChanges": []object{change}})
}

// messagesOf gives the first lines of a file's diagnostics.
func (s *session) messagesOf(name string) (lines []string) {
	for _, d := range s.shown[s.uri(name)] {
		first, _, _ := strings.Cut(string(d.Message.(protocol.String)), "\n")
		lines = append(lines, first)
	}
	return lines
}

// await waits until a file's diagnostics are as many as the given parts, and each has its own.
func (s *session) await(name string, parts ...string) []protocol.Diagnostic {
	s.Helper()
	for !s.shows(name, parts...) {
		s.next()
	}
	return s.shown[s.uri(name)]
}

func (s *session) shows(name string, parts ...string) bool {
	_, published := s.shown[s.uri(name)]
	return published && slices.EqualFunc(s.messagesOf(name), parts, strings.Contains)
}

// expect is await for diagnostics that need only an analysis. It fails at once if they differ.
func (s *session) expect(name string, parts ...string) []protocol.Diagnostic {
	s.Helper()
	s.call("textDocument/documentSymbol", s.about(name))
	if !s.shows(name, parts...) {
		s.Fatalf("%s shows %q, want %q", name, s.messagesOf(name), parts)
	}
	return s.shown[s.uri(name)]
}
