package main

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/words"
	"ccscheck/internal/ui/console"
	"ccscheck/lts"
	"ccscheck/verify"
)

// A table prints the outcomes of verify as they come. With --json it prints only why claims are undecided.
type table struct {
	*app
	titleWidth int
	manyFiles  bool
	counts     map[status]int
	rows       int
	certified  int
	lastStop   string
}

const (
	// A longer title is cut. Unless its claim passes, it also gets a line of its own, up to longestTitle.
	widestTitle, longestTitle = 60, 400
	// detailIndent puts what belongs to a row under its verdict.
	detailIndent = "        "
)

func newTable(a *app, sources []fileClaims) *table {
	t := &table{app: a, titleWidth: len("claim"), manyFiles: len(sources) > 1, counts: map[status]int{}}
	for _, s := range sources {
		for _, c := range s.claims {
			t.titleWidth = max(t.titleWidth, min(widestTitle, utf8.RuneCountInString(c.Title)))
		}
	}
	return t
}

func (t *table) line(result, verdict, title, states, time string) string {
	return fmt.Sprintf("%s  %-18s  %-*s  %10s  %9s", result, verdict, t.titleWidth, title, states, time)
}

func (t *table) startFile(s fileClaims) {
	if t.flags.json || len(s.claims) == 0 {
		return
	}
	if t.rows > 0 {
		t.Printf("")
	}
	if t.manyFiles {
		t.Printf("%s", diag.Printable(s.file))
	}
	t.Printf("%s", t.Paint(console.Faint, t.line("result", "verdict", "claim", "states", "time")))
}

var results = map[status]struct {
	word   string
	colour console.Colour
}{passed: {"pass  ", console.Green}, failed: {"FAIL  ", console.Red}, undecided: {"?     ", console.Yellow}, badInput: {"ERROR ", console.Red}}

func (t *table) row(r verify.Result) {
	s := statuses[r.Status()]
	t.counts[s]++
	if t.rows++; r.Certified {
		t.certified++
	}
	title := diag.Printable(diag.Shorten(strings.Join(strings.Fields(r.Title), " "), longestTitle))
	stop := ""
	if r.Stop != nil {
		stop = t.flags.explain(r.Stop)
	}
	if t.flags.json {
		if stop != "" && stop != t.lastStop {
			t.Warnf("ccscheck: undecided: %s: %s", title, stop)
		}
		t.lastStop = stop
		return
	}
	states := humanize.Comma(int64(r.Size().States))
	if r.Size().States == 0 {
		states = "-"
	}
	t.Printf("%s", t.line(t.Paint(results[s].colour, results[s].word), verdictText(r), diag.Shorten(title, widestTitle), states, words.Duration(r.Time)))
	if s != passed && utf8.RuneCountInString(title) > widestTitle {
		t.Printf("%sclaim: %s", detailIndent, title)
	}
	if stop != "" && stop != t.lastStop {
		t.Printf("%s%s", detailIndent, stop)
	}
	t.lastStop = stop
}

func verdictText(r verify.Result) string {
	switch {
	case r.Fault != nil:
		return "error"
	case r.Verdict == lts.False && !r.Expected:
		return "false, as expected"
	case r.Verdict == lts.True && !r.Expected:
		return "true, unexpectedly"
	default:
		return r.Verdict.String()
	}
}

func (t *table) finish() {
	if t.flags.json || t.rows == 0 {
		return
	}
	summary := fmt.Sprintf("%s: %d passed, %d failed", words.Count(t.rows, "claim"), t.counts[passed], t.counts[failed])
	if n := t.counts[undecided]; n > 0 {
		summary += fmt.Sprintf(", %d undecided", n)
	}
	if n := t.counts[badInput]; n > 0 {
		summary += ", " + words.Count(n, "error")
	}
	if t.certified > 0 {
		summary += fmt.Sprintf(", %d certified", t.certified)
	}
	t.Printf("\n%s in %s", t.Paint(results[t.status].colour, summary), words.Duration(time.Since(t.Started)))
}
