package workbench

// These tests open files of each kind, with their imports and their constants.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// pickFiles answers the browser's question for files, which a button with that label asks.
func (p page) pickFiles(label string, paths ...string) {
	p.t.Helper()
	p.see("button", label)
	p.do(chromedp.SetUploadFiles(chromedp.CSS(fmt.Sprintf("input[type=file][aria-label=%q]", label)), paths))
}

func TestAPickedModelNeverImportsFromTheServedFolder(t *testing.T) {
	const text = `import "lib.ccs"; check P |= <a>tt;`
	p := visit(t, Options{File: folder(t, "m.ccs", text, "lib.ccs", "P = a.0;")})
	picked := folder(t, "m.ccs", text, "lib.ccs", "P = b.0;")
	p.pickFiles("Open…", picked)
	p.see(".problems", "lib.ccs was not opened with this model")
	p.pickFiles("Add lib.ccs…", beside(picked, "lib.ccs"))
	p.verifyAll("1 failed")
	p.do(chromedp.Reload())
	p.verifyAll("1 failed")
	rewrite(t, beside(picked, "lib.ccs"), "P = a.b.0;")
	p.pickFiles("Imports…", beside(picked, "lib.ccs"))
	p.unverified()
	p.verifyAll("1 passed")
	rewrite(t, picked, "check 0 |= ff;")
	p.pickFiles("Imports…", picked)
	p.see(".failure", "m.ccs is the model itself")
}

func TestPageOpensAFolderAndAsksWhichModel(t *testing.T) {
	path := folder(t, "B/hw/one.ccs", `import "../lib.ccs"; check P |= <a>tt;`, "B/two.ccs", "Two = 0;", "B/lib.ccs", "P = b.0;", "B/notes.txt", "")
	p := visit(t, Options{})
	p.pickFiles("Folder…", filepath.Dir(filepath.Dir(path)))
	p.click("dialog button", "B/hw/one.ccs")
	p.see(".cm-content", "../lib.ccs")
	p.verifyAll("1 failed")

	p.pickFiles("Open…", path)
	p.pickFiles("Add ../lib.ccs…", folder(t, "another.ccs", "P = a.0;"))
	p.verifyAll("1 passed")
}

func TestPageOpensAScriptWithItsInput(t *testing.T) {
	path := folder(t, "queries.cwb", `* Is the jobshop of two men, a hammer and a mallet as good as two strong jobbers?
input "jobshop.cwb";

agent Strong = in.'out.Strong;
agent Spec = Strong | Strong;
prop Live = max(X. <->T & [-]X);

eq(Jobshop, Spec);
strongeq(Jobshop, Spec);
checkprop(Jobshop, Live);
quit;
`, "jobshop.cwb", strings.ReplaceAll(`* The tools are semaphores.
agent Sem = get.put.Sem;
agent Hammer = Sem[geth/get, puth/put];
agent Mallet = Sem[getm/get, putm/put];
agent Jobber = in.('geth.'puth.Finish + 'getm.'putm.Finish);
agent Finish = 'out.Jobber;
set Tools = {geth, puth, getm, putm};
agent Jobshop = (Jobber | Jobber | Hammer | Mallet)\Tools;
`, "\n", "\r\n"))
	p := visit(t, Options{File: path})
	p.verifyAll("2 passed, 1 failed")
	p.pickFiles("Open…", path)
	p.see(".notice", "Add jobshop.cwb")
	p.pickFiles("Open…", beside(path, "jobshop.cwb"), path)
	p.see("header select", "queries.cwb (2)")
	p.click(".files button", "jobshop.cwb")
	p.see(".cm-content", "The tools are semaphores")
	p.verifyAll("2 passed, 1 failed")
}

const project = `{"title": "Coffee", "ccs": "* A machine\nsetL = {x};\nP = a.P;\nQ = a.0 * no semicolon", "inputMode": "CCS", "properties": [
	{"className": "HML", "options": {"process": "P", "definitions": "X max= <a>X;", "topFormula": "X;", "comment": "for \"ever\""}},
	{"className": "HML", "options": {"process": "P", "definitions": "X min= <a>X;", "topFormula": "X;"}},
	{"className": "Bisimulation", "options": {"type": "weak", "firstProcess": "P", "secondProcess": "Gone"}},
	{"className": "TraceInclusion", "options": {"type": "strong", "firstProcess": "Q", "secondProcess": "P"}}]}`

func TestPageOpensAProjectAsText(t *testing.T) {
	const tally = "2 passed, 1 failed, 1 with errors"
	path := folder(t, "coffee.caal", project)
	p := visit(t, Options{File: path})
	p.see(".cm-line", "X_2 min= <a>X_2;")
	p.verifyAll(tally)
	p.see(".claims", "This property cannot be read")
	p.add("check P ~ P;")
	p.verifyAll("3 passed")
	text := p.downloaded(func() { p.do(chromedp.KeyEvent("s", chromedp.KeyModifiers(chromedp.ModifierCtrl))) })
	if !strings.HasPrefix(text, "* A machine\nset L = {x};\n") || !strings.HasSuffix(text, "check P ~ P;") {
		t.Errorf("downloaded %q", text)
	}
	wantFile(t, path, project)

	p.pickFiles("Open…", path)
	p.see("header select", "coffee.ccs")
	p.see("#saved", "Kept as a draft")
	p.verifyAll(tally)
}

func TestPageShowsAnImportedProjectAsItsCCS(t *testing.T) {
	const lib = `{"title": "ccs", "ccs": "* caf\u00e9 \"x\"\nP = a.0;\nQ = (b.Gone) \\ {b};"}`
	p := visit(t, Options{File: folder(t, "m.ccs", `import "lib.caal";`, "lib.caal", lib)})
	p.click(".problems button", "Gone")
	p.see(".cm-line", `* café "x"`)
	p.cursorBefore("lib.caal", "Gone")
}

func TestARequestWithoutFilesImportsFromTheServedFolder(t *testing.T) {
	s := serve(t, Options{File: folder(t, "m.ccs", "", "lib.ccs", "L = 0;")})
	if o, _ := ask[outline](t, s, "outline", document{Name: "other.ccs", Text: `import "lib.ccs";`}); o.Imports["lib.ccs"] != "L = 0;" {
		t.Errorf("got %+v", o)
	}
}

func TestAProjectIsNeverOverwrittenByItsText(t *testing.T) {
	path := folder(t, "p.caal", project)
	s := serve(t, Options{File: path})
	opened, _ := ask[revision](t, s, "open", openRequest{Name: "p.caal"})
	if _, failure := ask[saved](t, s, "save", revision{"P = 0;", opened.Version}); !strings.Contains(failure, "download it instead") {
		t.Errorf("got %q", failure)
	}
	wantFile(t, path, project)
}

func TestPageSetsConstants(t *testing.T) {
	path := folder(t, "m.ccs", `import "lib.ccs"; const M = 1; check 0 |= val(N + M == 5);`, "lib.ccs", "const N = 1 + 1;")
	p := visit(t, Options{File: path, Constants: map[string]string{"M": "3"}})
	set := func(value string) {
		p.click("button", "Constants")
		p.see("dialog label", "1 + 1 in the model")
		p.click("dialog input", "N")
		p.keys(kb.End + value + kb.Enter)
	}
	p.verifyAll("1 passed")
	set("3 +")
	p.see(".problems", "in the value that is set for N")
	set(" 4")
	p.see(".chip", "N=3 + 4")
	p.miss(".problems li")
	p.unverified()
	p.do(chromedp.Reload())
	p.see(".chip", "M=3")
	p.verifyAll("1 failed")
	p.click("button", "Constants")
	p.click("dialog button", "Use the model's own")
	p.miss("header .chip")
	p.unverified()
}

func TestTheOutlineListsTheConstantsThatCanBeSet(t *testing.T) {
	s := serve(t, Options{})
	for d, want := range map[*document][]constant{
		{Name: "m.ccs", Text: "const N = f(1, 2), S = {1, 2}; enum E = {e}; fun f(a, b) = a; symmetric Y = N;"}: {{"N", "f(1, 2)"}, {"S", "{1, 2}"}},
		{Name: "m.svl", Text: "const N = 1 + 1; enum red, green; thread P { skip }"}:                            {{"N", "1 + 1"}},
	} {
		d.Constants = map[string]string{"N": "2", "Spare": "1"}
		o, _ := ask[outline](t, s, "outline", d)
		if !slices.Equal(o.Constants, want) || len(o.Problems) != 1 || o.Problems[0].Message != "Spare is set to 1, but the model has no such constant" {
			t.Errorf("%s: got %v and %v", d.Name, o.Constants, o.Problems)
		}
	}
}

func TestPageKeepsTheImportsOfAFaultyText(t *testing.T) {
	p := visit(t, Options{File: folder(t, "m.ccs", "import \"lib.ccs\";\nQ = + ;\n", "lib.ccs", "// \U0001F600\nP = a. then;\n")})
	p.see(".problems", "lib.ccs:2:")
	p.see(".problems", "2:5")
	p.click(".files button", "lib.ccs")
	p.see(".cm-content", "P = a. then;")
}

func TestAProblemHasItsEnd(t *testing.T) {
	d := document{Name: "m.ccs", Text: `import "lib.ccs";`, Files: pickedFiles{"lib.ccs": "P = 0;\r\nQ = 'a(\"\U0001F600\").Unknown;"}}
	o, _ := ask[outline](t, serve(t, Options{}), "outline", d)
	if len(o.Problems) != 1 || o.Problems[0] != (problem{"lib.ccs", 2, 13, 2, 20, o.Problems[0].Message, false}) {
		t.Errorf("got %+v", o.Problems)
	}
}

func TestErrorsAboutFilesAreInUsersWords(t *testing.T) {
	path := folder(t, "in/m.ccs", "", "in/lib/a.ccs", "", "outside.ccs", "")
	for link, target := range map[string]string{"out.ccs": "../outside.ccs", "loop.ccs": "loop.ccs"} {
		if err := os.Symlink(target, beside(path, link)); err != nil {
			t.Skip(err)
		}
	}
	s := serve(t, Options{File: path})
	for name, want := range map[string]string{
		"gone.ccs":       "there is no such file as gone.ccs",
		"m.ccs/a.ccs":    "m.ccs/a.ccs cannot be used: there is a file where a folder should be",
		"lib":            "lib is a folder; name a file in it",
		"out.ccs":        "out.ccs is outside the folder that may be read",
		"../outside.ccs": "../outside.ccs is outside the folder that may be read",
		"loop.ccs":       "loop.ccs is a link that leads round in a circle",
	} {
		o, _ := ask[outline](t, s, "outline", document{Name: "m.ccs", Text: `import "` + name + `";`})
		if len(o.Problems) != 1 || o.Problems[0].Message != "cannot import: "+want {
			t.Errorf("%s: got %+v", name, o.Problems)
		}
	}
	remove(t, filepath.Dir(path))
	if _, failure := ask[saved](t, s, "save", revision{Text: "P = 0;"}); failure != "cannot write "+path+": its folder does not exist" {
		t.Errorf("got %q", failure)
	}
}
