// Package junit writes the results of claims as JUnit XML, in the form of Ant's and Maven's reports, which CI services read.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/release"
	"ccscheck/verify"
)

// A Report has a suite for each file, and a test case for each claim.
type Report struct {
	// Defines holds the values of -D.
	Defines map[string]string
	// Explain words the bound that stopped some work.
	Explain func(error) string

	suites []*suite
}

type totals struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

type suite struct {
	Name string `xml:"name,attr"`
	totals
	Properties []property `xml:"properties>property"`
	Cases      []testCase `xml:"testcase"`

	named map[string]int
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type testCase struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Time    seconds `xml:"time,attr"`
	Failure *fault  `xml:"failure"`
	Error   *fault  `xml:"error"`
	Output  string  `xml:"system-out,omitempty"`
}

type fault struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type seconds float64

// MarshalText writes no exponent, which the format lacks.
func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

// AddResult adds a claim. An undecided one is an error, since a skipped test would look like a pass.
func (r *Report) AddResult(file string, result verify.Result) {
	c := testCase{Name: strings.Join(strings.Fields(result.Title), " "), Time: seconds(result.Time.Seconds())}
	details := result.Details()
	for _, w := range result.Warnings {
		details = append(details, "warning: "+w.Summary())
	}
	text := strings.Join(details, "\n")
	switch result.Status() {
	case verify.Passed:
		c.Output = text
	case verify.Failed:
		c.Failure = &fault{"verdict", fmt.Sprintf("it is %s, and was expected to be %t", result.Verdict, result.Expected), text}
	case verify.Undecided:
		c.Error = &fault{"undecided", "undecided: " + r.Explain(result.Stop), text}
	case verify.Faulty:
		c.Error = &fault{"error", diag.Line(result.Fault), result.Fault.Error()}
	}
	r.add(file, c)
}

// AddError adds something that went wrong outside any claim, as a test case of that name.
func (r *Report) AddError(file, name, text string) {
	message, _, _ := strings.Cut(text, "\n")
	r.add(file, testCase{Name: name, Error: &fault{"error", message, text}})
}

// AddWarning adds a warning that is to count as a failure.
func (r *Report) AddWarning(file, text string) {
	r.add(file, testCase{Name: "no warning", Failure: &fault{"warning", text, text}})
}

func (r *Report) add(file string, c testCase) {
	at := slices.IndexFunc(r.suites, func(s *suite) bool { return s.Name == file })
	if at < 0 {
		at, r.suites = len(r.suites), append(r.suites, &suite{Name: file, named: map[string]int{}})
	}
	s := r.suites[at]
	// Some services show only the first case of a name, which could hide a failure.
	for title := c.Name; s.named[c.Name] > 0; {
		s.named[title]++
		c.Name = fmt.Sprintf("%s (%d)", title, s.named[title])
	}
	s.named[c.Name], c.Class = 1, file
	s.Cases = append(s.Cases, c)
}

func (r *Report) properties() []property {
	properties := []property{{"ccscheck.version", release.Version()}}
	for _, name := range slices.Sorted(maps.Keys(r.Defines)) {
		properties = append(properties, property{"define." + name, r.Defines[name]})
	}
	return properties
}

func (t *totals) count(c testCase) {
	t.Tests++
	t.Time += c.Time
	if c.Failure != nil {
		t.Failures++
	}
	if c.Error != nil {
		t.Errors++
	}
}

// Write writes the whole report.
func (r *Report) Write(w io.Writer) error {
	all := struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		totals
		Suites []*suite `xml:"testsuite"`
	}{Name: "ccscheck", Suites: r.suites}
	for _, s := range r.suites {
		s.totals, s.Properties = totals{}, r.properties()
		for _, c := range s.Cases {
			s.count(c)
			all.count(c)
		}
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
