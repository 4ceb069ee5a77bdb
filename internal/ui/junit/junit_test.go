package junit

import (
	"bytes"
	"encoding/xml"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccscheck/lts"
	"ccscheck/verify"
)

type readCase struct {
	Name    string `xml:"name,attr"`
	Failure *fault `xml:"failure"`
	Error   *fault `xml:"error"`
}

func TestTitlesStayTextAndApart(t *testing.T) {
	const markup = `<a href="x">&amp;</testcase> ]]> <!-- 'é'`
	r := Report{Explain: error.Error}
	r.AddResult("<m>.ccs", verify.Result{Title: markup, Expected: true, Verdict: lts.True})
	r.AddResult("<m>.ccs", verify.Result{Title: "same (2)", Expected: true, Verdict: lts.True})
	r.AddResult("<m>.ccs", verify.Result{Title: "same", Verdict: lts.True, Notes: []string{markup}})
	r.AddResult("<m>.ccs", verify.Result{Title: "same", Stop: errors.New("out of time")})
	r.AddResult("<m>.ccs", verify.Result{Title: "bell\a\x00", Fault: errors.New(markup)})
	var text bytes.Buffer
	var read struct {
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Errors   int        `xml:"errors,attr"`
		Cases    []readCase `xml:"testsuite>testcase"`
	}
	if err := errors.Join(r.Write(&text), xml.Unmarshal(text.Bytes(), &read)); err != nil {
		t.Fatal(err)
	}
	want := []readCase{
		{Name: markup},
		{Name: "same (2)"},
		{Name: "same", Failure: &fault{"verdict", "it is true, and was expected to be false", "note: " + markup}},
		{Name: "same (3)", Error: &fault{"undecided", "undecided: out of time", ""}},
		{Name: "bell\ufffd\ufffd", Error: &fault{"error", markup, markup}},
	}
	if diff := cmp.Diff(want, read.Cases); diff != "" || read.Tests != 5 || read.Failures != 1 || read.Errors != 2 {
		t.Errorf("%s\n%s", diff, &text)
	}
}
