package lsp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func (s *session) same(got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("(-want +got)\n%s", diff)
	}
}

func (s *session) location(name, part string, length uint32) protocol.Location {
	s.Helper()
	r := s.find(name, part)
	r.End.Character = r.Start.Character + length
	return protocol.Location{URI: s.uri(name), Range: r}
}

func TestProblemsHaveRanges(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", byteOrderMark+"/* 😀 */ P = a.Gone;\r\n/* é😀 */ Q = b.Lost;\r\nR = (c.0 | 'd.0) \\ {c};\r\n")
	shown := s.expect("m.ccs", "Gone", "Lost")
	s.same([]protocol.Range{shown[0].Range, shown[1].Range}, []protocol.Range{s.find("m.ccs", "Gone"), s.find("m.ccs", "Lost")})
	s.edit("m.ccs", "Gone", "P")
	s.edit("m.ccs", "Lost;\r\n", "Q;\r\ncheck R ~ 'd.0;")
	s.same(s.expect("m.ccs", "c")[0].Severity, protocol.DiagnosticSeverityWarning)
	s.tell("textDocument/didClose", s.about("m.ccs"))
	s.await("m.ccs")
}

func TestThreadsAndUntitledTexts(t *testing.T) {
	s := begin(t)
	const program = "var x: 0..1 = 0;\nthread T { y := 1 }\n"
	s.open("m.svl", program)
	want := s.expect("m.svl", "y")
	s.tell("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:Untitled-1", "languageId": "svl", "text": program}})
	must(t, s.call("shutdown", nil).Err())
	got := s.shown["untitled:Untitled-1"]
	if len(got) != 1 || got[0].Message != want[0].Message {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImportersFollowTheirImports(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", "import \"lib/b ü.ccs\";\nP = a.Buf;")
	s.expect("m.ccs", "b ü.ccs")
	s.save("lib/b ü.ccs", "Buf = b.Buf;")
	s.await("m.ccs") // with no message from the editor
	s.open("lib/b ü.ccs", "Other = b.0;")
	s.await("m.ccs", "Buf")
	s.edit("lib/b ü.ccs", "Other", "Buf")
	s.await("m.ccs")
	s.save("lib/b ü.ccs", "Saved = 0;")
	s.expect("m.ccs")
	s.tell("textDocument/didClose", s.about("lib/b ü.ccs"))
	s.await("m.ccs", "Buf")
}

func TestImportsAreFoundAsByTheCommand(t *testing.T) {
	s := begin(t)
	s.save("deep/lib/a.ccs", `import "../b.ccs"; A = B;`)
	s.save("deep/b.ccs", "")
	must(t, os.Symlink("deep/lib", s.uri("link").FsPath()))
	s.open("deep/b.ccs", "B = b.0;")
	s.open("m.ccs", fmt.Sprintf(`import "link/a.ccs"; import "%s"; P = A + B;`, s.uri("deep/lib/a.ccs").FsPath()))
	s.expect("m.ccs")
	s.same(ask[[]protocol.Location](s, "textDocument/definition", s.at("m.ccs", "B;")), []protocol.Location{s.location("deep/b.ccs", "B", 1)})
	s.edit("m.ccs", "link/a.ccs", os.DevNull)
	s.expect("m.ccs", "not a plain file")
}

func TestDefinitionInABuiltInModel(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", "import \"example:classic/jobshop\";\nP = Jobshop;")
	found := ask[[]protocol.Location](s, "textDocument/definition", s.at("m.ccs", "Jobshop"))
	if len(found) != 1 {
		t.Fatalf("found %v", found)
	}
	copied, err := os.ReadFile(found[0].URI.FsPath())
	must(t, err)
	text := newText(string(copied))
	if rest := text.content[text.offset(found[0].Range.Start):]; !strings.HasPrefix(rest, "Jobshop =") {
		t.Errorf("the definition is at %.30q", rest)
	}
}

func TestReferencesAndRenamingReachImporters(t *testing.T) {
	s := begin(t)
	s.save("lib.ccs", "Buf = a.0;")
	s.save("sub/closed.ccs", byteOrderMark+"import \"../lib.ccs\";\r\n/* 😀 */ Q = Buf;")
	s.save("unrelated.ccs", "Buf = b.Buf;")
	s.open("m.ccs", "import \"lib.ccs\"; P = Buf; // Buf")
	want := []protocol.Location{s.location("lib.ccs", "Buf", 3), s.location("m.ccs", "Buf", 3), s.location("sub/closed.ccs", "Buf", 3)}
	params := s.at("m.ccs", "Buf")
	s.same(ask[[]protocol.Location](s, "textDocument/references", params), want[1:])
	params["context"] = object{"includeDeclaration": true}
	s.same(ask[[]protocol.Location](s, "textDocument/references", params), want)
	s.same(ask[protocol.Range](s, "textDocument/prepareRename", params), want[1].Range)

	params["newName"] = "Cell"
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, at := range want {
		changes[at.URI] = []protocol.TextEdit{{Range: at.Range, NewText: "Cell"}}
	}
	s.same(ask[protocol.WorkspaceEdit](s, "textDocument/rename", params).Changes, changes)
	s.open("lib.ccs", s.texts["lib.ccs"])
	params = s.at("lib.ccs", "Buf")
	params["newName"] = "Cell"
	s.same(ask[protocol.WorkspaceEdit](s, "textDocument/rename", params).Changes, changes)
	params["newName"] = "Q"
	if err := s.call("textDocument/rename", params).Err(); err == nil || !strings.Contains(err.Error(), "closed.ccs") {
		t.Errorf("a name that an importer has gives %v", err)
	}
}

func TestRenamingHeedsImportersThatLackTheName(t *testing.T) {
	const lib = "P(x) = go(x).'done(x).0 // no semicolon"
	for _, c := range []struct{ importer, old, spelling, refusal string }{
		{`Q = (P(1) | 'b.0) \ {b};`, "go", "b", "would change"},
		{`Q = b.0;`, "P", "Q", "cannot become"},
		{`check P(1) |= ["go"]ff;`, "go", "b", "label in quotes"},
		{`import "other.ccs";`, "done", "go", "would change"},
		{`import "other.ccs";`, "go", "stop", "would change"},
	} {
		s := begin(t)
		s.save(`sub/the "top".ccs`, `import "../lib.ccs"; `+c.importer)
		s.save("sub/other.ccs", "R = 'go(1).stop.0;")
		s.open("lib.ccs", lib)
		params := s.at("lib.ccs", c.old)
		params["newName"] = c.spelling
		if err := s.call("textDocument/rename", params).Err(); err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("with the importer %s, %s to %s gives %v", c.importer, c.old, c.spelling, err)
		}
	}
}

func TestAChannelIsRenamedInAllThatAnImporterJoins(t *testing.T) {
	s := begin(t)
	s.open("a.ccs", "A = go.0;\ncheck A |= tt // the last semicolon may be left out")
	s.save("b.ccs", "B = 'go.0;")
	s.save("c.ccs", "C = b.go.0;")
	s.save("apart.ccs", "D = go.0;")
	s.save(`a "and" b.ccs`, `import "a.ccs"; import "b.ccs"; import "example:classic/jobshop"; S = A | B;`)
	s.save("bc.ccs", `import "b.ccs"; import "c.ccs"; S = B | C;`)
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, name := range []string{"a.ccs", "b.ccs", "c.ccs"} {
		changes[s.uri(name)] = []protocol.TextEdit{{Range: s.find(name, "go"), NewText: "start"}}
	}
	params := s.at("a.ccs", "go")
	s.same(len(ask[[]protocol.Location](s, "textDocument/references", params)), 3)
	params["newName"] = "start"
	s.same(ask[protocol.WorkspaceEdit](s, "textDocument/rename", params).Changes, changes)
	for _, end := range []string{"; /* open", "; Q = (a.", "; check \"open", "; const N = {1,", "; enum E = {"} {
		s.open("a.ccs", "A = go.0"+end)
		r := s.call("textDocument/rename", params)
		if r.Err() == nil {
			s.same(ask[protocol.WorkspaceEdit](s, "textDocument/rename", params).Changes, changes)
		} else if !strings.Contains(r.Err().Error(), "mend") {
			t.Errorf("after %s: %v", end, r.Err())
		}
	}
}

func TestHoverKeepsTextAsText(t *testing.T) {
	const comment = "````` <b>[link](x)</b> *a*"
	const model = "// " + comment + "\nP(x) = a.P(x);"
	s := begin(t)
	s.open("m.ccs", model)
	got := ask[protocol.Hover](s, "textDocument/hover", s.at("m.ccs", "P(x);")).Contents.(*protocol.MarkupContent)
	if !strings.HasPrefix(got.Value, "```ccs\nP(x)") || !strings.HasSuffix(got.Value, "\n```\n``````text\n"+comment+"\n``````") {
		t.Errorf("the hover is %q", got.Value)
	}

	s = connect(t, Options{})
	ask[object](s, "initialize", object{})
	s.open("m.ccs", model)
	got = ask[protocol.Hover](s, "textDocument/hover", s.at("m.ccs", "P(x);")).Contents.(*protocol.MarkupContent)
	if got.Kind != protocol.MarkupKindPlainText || !strings.HasSuffix(got.Value, "\n\n"+comment) {
		t.Errorf("without Markdown, the hover is %v", got)
	}
	s.same(ask[[]protocol.SymbolInformation](s, "textDocument/documentSymbol", s.about("m.ccs"))[0].Location.URI, s.uri("m.ccs"))
}

func TestHelpWhileTheTextIsBroken(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", "Buffer = a.0;\ncheck \"fine\": Buffer ~ Buffer;\nP = /* 😀 */ (b.Bu")
	params := s.at("m.ccs", "b.Bu")
	params["position"] = s.find("m.ccs", "b.Bu").End
	items := ask[[]protocol.CompletionItem](s, "textDocument/completion", params)
	at := slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return item.Label == "Buffer" })
	if at < 0 {
		t.Fatalf("the completions are %v", items)
	}
	typed := s.find("m.ccs", "b.Bu")
	typed.Start.Character += 2
	s.same(items[at].TextEdit, &protocol.TextEdit{Range: typed, NewText: "Buffer"})

	var names []string
	for _, symbol := range ask[[]protocol.DocumentSymbol](s, "textDocument/documentSymbol", s.about("m.ccs")) {
		names = append(names, symbol.Name)
	}
	s.same(names, []string{"Buffer", "fine", "P"})
	s.same(len(ask[[]protocol.TextEdit](s, "textDocument/formatting", s.about("m.ccs"))), 0)
}

func TestColours(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", "/* 😀\r\n\r\n é */ const N = 2;\r\nP = a.P;")
	var got []string
	for token := range slices.Chunk(ask[protocol.SemanticTokens](s, "textDocument/semanticTokens/full", s.about("m.ccs")).Data, 5) {
		got = append(got, fmt.Sprintf("%v %s %03b", token[:3], legend().TokenTypes[token[3]], token[4]))
	}
	s.same(got, []string{
		"[0 0 5] comment 000", "[2 0 5] comment 000", "[0 6 5] keyword 000", "[0 6 1] variable 101", "[0 4 1] number 000",
		"[1 0 1] class 001", "[0 4 1] event 000", "[0 2 1] class 000",
	})
}

func TestFormatting(t *testing.T) {
	s := begin(t)
	s.open("m.ccs", byteOrderMark+"// 😀\r\nP=a.0+b.0;")
	edits := ask[[]protocol.TextEdit](s, "textDocument/formatting", s.about("m.ccs"))
	got := newText(s.texts["m.ccs"]).replace(edits[0].Range, edits[0].NewText)
	s.same([]any{got.marked, got.content}, []any{true, "// 😀\r\nP = a.0 + b.0;\r\n"})
	s.open("m.ccs", got.content)
	s.same(len(ask[[]protocol.TextEdit](s, "textDocument/formatting", s.about("m.ccs"))), 0)
}
