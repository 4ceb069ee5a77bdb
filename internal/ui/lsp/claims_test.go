package lsp

import (
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"ccscheck/ccs"
)

// endless is a claim that no search can decide.
const endless = "Up(n) = up.Up(n + 1);\ncheck \"endless\": Up(0) |= [-*]<->tt;\n"

func (s *session) lenses(name string) (titles []string, commands []protocol.Command) {
	for _, lens := range ask[[]protocol.CodeLens](s, "textDocument/codeLens", s.about(name)) {
		titles, commands = append(titles, lens.Command.Title), append(commands, lens.Command)
	}
	return titles, commands
}

// click runs the command of a lens.
func (s *session) click(name string, lens int) {
	s.Helper()
	_, commands := s.lenses(name)
	must(s, s.call("workspace/executeCommand", commands[lens]).Err())
}

func TestVerdictsAreOnTheirLines(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", `const N = 1;
P(n) = if n > 0 then a.P(n - 1) else b.0;
check "starts": P(1) |= <a>tt;
refute "stops": P(1) |= <a.b>tt;
check "short" with N in 1..2: P(N) |= <a.b>tt;
check "faulty": a.P(1 / (N - 1)) |= <a.a>tt;`)
	s.click("m.ccs", 2)
	shown := s.await("m.ccs", "failed: stops (true, ")[0]
	s.same(shown.Range.Start.Line, uint32(3))
	s.same(shown.Severity, protocol.DiagnosticSeverityError)
	if evidence := string(shown.Message.(protocol.String)); strings.Count(evidence, "\n") < 2 || strings.Contains(evidence, s.dir) {
		t.Errorf("the evidence is %s", evidence)
	}
	s.click("m.ccs", 1)
	s.await("m.ccs", "passed: starts", "failed: stops", "passed: short", "failed: short", "error: faulty (m.ccs:6:")
	titles, _ := s.lenses("m.ccs")
	s.same(titles, []string{"passed (run again)", "Run all claims", "failed (run again)", "failed (run again)", "error (run again)"})
	if s.heard[protocol.MethodWorkspaceCodeLensRefresh] == 0 {
		t.Error("the editor was not told to renew its lenses")
	}
}

func TestVerdictsAreNeverStale(t *testing.T) {
	s := begin(t)
	s.save("lib.ccs", "P = a.0;")
	s.open("m.ccs", "import \"lib.ccs\";\ncheck \"does a\": P |= <a>tt;")
	s.click("m.ccs", 0)
	s.await("m.ccs", "passed")
	s.open("lib.ccs", "P = a.0;")
	s.expect("m.ccs", "passed")
	s.edit("lib.ccs", "a.0", "b.a.0")
	s.expect("m.ccs")
	s.click("m.ccs", 0)
	s.await("m.ccs", "failed")
	s.tell("textDocument/didClose", s.about("lib.ccs"))
	s.expect("m.ccs")
	s.click("m.ccs", 0)
	s.await("m.ccs", "passed")
	s.save("lib.ccs", "P = b.a.0;")
	s.expect("m.ccs")
	s.click("m.ccs", 0)
	s.await("m.ccs", "failed")

	_, old := s.lenses("m.ccs")
	s.edit("m.ccs", "check", "check P ~ P; check")
	s.expect("m.ccs")
	if s.call("workspace/executeCommand", old[0]).Err() == nil {
		t.Error("a lens from before an edit ran another claim")
	}
}

// Runs take turns, so the quick claim is decided only if the endless one has really stopped.
func TestRunsStop(t *testing.T) {
	for name, stop := range map[string]func(*session){
		"by its lens": func(s *session) { s.click("m.ccs", 0) },
		"by an edit":  func(s *session) { s.edit("m.ccs", "n + 1", "n + 2") },
		"by closing":  func(s *session) { s.tell("textDocument/didClose", s.about("m.ccs")) },
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			s.open("m.ccs", endless)
			s.open("quick.ccs", "check a.0 ~ a.0;")
			s.click("m.ccs", 0)
			s.expect("m.ccs", "running")
			s.click("quick.ccs", 0)
			stop(s)
			s.await("quick.ccs", "passed")
			s.await("m.ccs")
		})
	}
}

func TestRunsAreBounded(t *testing.T) {
	for bound, opts := range map[string]Options{
		"deadline": {Timeout: 20 * time.Millisecond},
		"states":   {Timeout: time.Hour, Explore: ccs.ExploreOptions{MaxStates: 100}},
	} {
		s := beginWith(t, opts)
		s.open("m.ccs", endless)
		s.click("m.ccs", 0)
		s.same(s.await("m.ccs", "undecided")[0].Severity, protocol.DiagnosticSeverityWarning)
		s.expect("m.ccs", bound)
	}
}

func TestActionsRunTheClaimOnTheLine(t *testing.T) {
	s := begin(t)
	s.open("m.svl", "var x: 0..1 = 0;\nthread T { x := 1; assert x == 0 }\n  check \"holds\": assertions;")
	params := s.about("m.svl")
	params["range"] = s.find("m.svl", "var")
	s.same(len(ask[[]protocol.Command](s, "textDocument/codeAction", params)), 0)
	params["range"] = s.location("m.svl", "  check", 0).Range
	must(t, s.call("workspace/executeCommand", ask[[]protocol.Command](s, "textDocument/codeAction", params)[0]).Err())
	s.await("m.svl", "failed: holds")
	params["context"] = object{"only": []string{"source.fixAll"}}
	s.same(len(ask[[]protocol.Command](s, "textDocument/codeAction", params)), 0)
}

func TestAnEditEndsASlowAnalysis(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", "const N = size([i for i in 1..100000 if size([j for j in 1..100000 if i + j == 0]) > 0]);\nP = a.0;")
	s.write(jsonrpc2.NewCall(jsonrpc2.NewStringID("slow"), "textDocument/hover", s.encode(s.at("m.ccs", "N"))))
	s.edit("m.ccs", strings.Split(s.texts["m.ccs"], "\n")[0], "Q = Gone;")
	s.wantCode(s.response(), protocol.CodeContentModified)
	s.expect("m.ccs", "Gone")
}
