package lsp

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestMalformedMessagesAreAnswered(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":900,"method":"nothing"}`
	s := begin(t)
	s.open("m.ccs", "P = a.0;")
	for sent, code := range map[string]jsonrpc2.Code{
		frame(`{"jsonrpc":`): jsonrpc2.ParseError,
		frame(""):            jsonrpc2.ParseError,
		frame("\xff\x00"):    jsonrpc2.ParseError,
		frame(`[]`):          jsonrpc2.InvalidRequest,
		frame(`{"jsonrpc":"2.0","id":1,"method":7}`): jsonrpc2.InvalidRequest,
		frame(`{"id":1,"method":"shutdown"}`):        jsonrpc2.InvalidRequest,
		frame(call):                                  jsonrpc2.MethodNotFound,

		"Content-Length: many\r\n\r\n" + call:                       jsonrpc2.ParseError,
		"Content-Length: -5\r\n\r\n" + call:                         jsonrpc2.ParseError,
		"Content-Length: 999999999999\r\n\r\n" + call:               jsonrpc2.ParseError,
		"Content-Length: 10\r\n\r\n" + call:                         jsonrpc2.ParseError,
		"Content-Type: text\r\n\r\n" + strings.Repeat(call, 1000):   jsonrpc2.ParseError,
		"hello\n" + frame(call):                                     jsonrpc2.MethodNotFound,
		"content-length:45\nContent-Type: application/x\n\n" + call: jsonrpc2.MethodNotFound,

		frame(`{"jsonrpc":"2.0","id":1,"method":"textDocument/hover"}`):                                   jsonrpc2.InvalidParams,
		frame(`{"jsonrpc":"2.0","id":1,"method":"textDocument/hover","params":{"position":"here"}}`):      jsonrpc2.InvalidParams,
		frame(`{"jsonrpc":"2.0","id":1,"method":"textDocument/hover","params":{"position":{"line":-1}}}`): jsonrpc2.InvalidParams,
		frame(`{"jsonrpc":"2.0","id":1,"method":"workspace/executeCommand","params":{"command":"x"}}`):    jsonrpc2.InvalidParams,
		frame(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`):                               jsonrpc2.InvalidRequest,
	} {
		t.Logf("sending %.100q", sent)
		_, err := io.WriteString(s.toServer, sent)
		must(t, err)
		s.wantCode(s.response(), code)
		s.expect("m.ccs")
	}
}

func TestBadNotificationsChangeNothing(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", "P = Q;")
	s.tell("textDocument/didOpen", 7)
	s.tell("textDocument/didOpen", object{})
	s.tell("textDocument/didChange", object{"textDocument": object{"uri": s.uri("other.ccs")}, "contentChanges": "none"})
	s.tell("textDocument/didClose", s.about("other.ccs"))
	s.tell("$/unknown", nil)
	s.write(jsonrpc2.NewResponse(jsonrpc2.NewNumberID(77), []byte("null"), nil))
	s.expect("m.ccs", "Q")
	if logged := s.heard[protocol.MethodWindowLogMessage]; logged != 4 {
		t.Errorf("%d were logged, want 4", logged)
	}
}

func TestNothingRestsOnATextAfterABadEdit(t *testing.T) {
	const lib = "P=a.0;\ncheck P ~ P;"
	s := begin(t)
	s.open("m.ccs", `import "lib.ccs"; Q = P;`)
	s.open("lib.ccs", lib)
	change := func(changes any) {
		s.tell("textDocument/didChange", object{"textDocument": object{"uri": s.uri("lib.ccs"), "version": 2}, "contentChanges": changes})
	}
	before := object{"line": -1, "character": 0}
	for _, bad := range []any{
		"none", []object{{"text": 7}}, []object{{"range": protocol.Range{}}},
		[]object{{"range": object{"start": before, "end": before}, "text": "R=b.0;"}},
	} {
		must(t, s.call("workspace/executeCommand", object{"command": runCommand, "arguments": []target{{URI: s.uri("lib.ccs")}}}).Err())
		s.await("lib.ccs", "passed")
		change(bad)
		s.edit("lib.ccs", "P", "P")
		s.expect("lib.ccs", errLost.Error())
		s.expect("m.ccs", errLost.Error())
		s.wantCode(s.call("textDocument/formatting", s.about("lib.ccs")), jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed))
		change([]object{{"text": lib}})
		s.expect("lib.ccs")
		s.expect("m.ccs")
	}
}

func TestRequestsOutOfRange(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", "P = a.P;\n")
	far := protocol.Position{Line: 1 << 30, Character: 1 << 30}
	for _, method := range []string{"hover", "definition", "references", "completion", "codeAction"} {
		params := s.about("m.ccs")
		params["position"], params["range"] = far, protocol.Range{Start: far}
		if err := s.call("textDocument/"+method, params).Err(); err != nil {
			t.Errorf("%s: %v", method, err)
		}
		s.wantCode(s.call("textDocument/"+method, s.about("closed.ccs")), jsonrpc2.InvalidParams)
	}
}

func TestLifeOfASession(t *testing.T) {
	s := connect(t, Options{})
	s.open("early.ccs", "P = ;")
	s.wantCode(s.call("shutdown", nil), jsonrpc2.ServerNotInitialized)
	s.wantCode(s.call("initialize", object{"capabilities": 1}), jsonrpc2.InvalidParams)
	ask[object](s, "initialize", object{})
	s.open("m.ccs", "P = ;")
	must(t, s.call("shutdown", nil).Err())
	if len(s.shown) != 1 || len(s.messagesOf("m.ccs")) != 1 {
		t.Errorf("the diagnostics are %v", s.shown)
	}
	s.wantCode(s.call("textDocument/hover", s.at("m.ccs", "P")), jsonrpc2.InvalidRequest)
	s.tell("exit", nil)
	must(t, <-s.ended)
}

func TestLeavingWithoutShutdown(t *testing.T) {
	for _, last := range []string{"", "Content-Le", "Content-Length: 50\r\n\r\n{", frame(`{"jsonrpc":"2.0","method":"exit"}`)} {
		if err := Serve(t.Context(), strings.NewReader(last), io.Discard, Options{}); !errors.Is(err, ErrAbandoned) {
			t.Errorf("after %q: %v", last, err)
		}
	}
}
