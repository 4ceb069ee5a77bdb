package main

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"ccscheck/internal/analysis/verify"
	"ccscheck/internal/base/diag"
	"ccscheck/lts"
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
		t.printf("")
	}
	if t.manyFiles {
		t.printf("%s", diag.Printable(s.file))
	}
	t.printf("%s", t.paint(faint, t.line("result", "verdict", "claim", "states", "time")))
}

var results = map[status]struct {
	word   string
	colour colour
}{passed: {"pass  ", green}, failed: {"FAIL  ", red}, undecided: {"?     ", yellow}, badInput: {"ERROR ", red}}

func (t *table) row(c verify.Claim, o verify.Outcome) {
	s := statusOf(c, o)
	t.counts[s]++
	if t.rows++; o.Certified {
		t.certified++
	}
	title := diag.Printable(diag.Shorten(strings.Join(strings.Fields(c.Title), " "), longestTitle))
	stop := ""
	if o.Stop != nil {
		stop = t.flags.explain(o.Stop)
	}
	if t.flags.json {
		if stop != "" && stop != t.lastStop {
			t.warnf("ccscheck: undecided: %s: %s", title, stop)
		}
		t.lastStop = stop
		return
	}
	states := humanize.Comma(int64(o.Size().States))
	if o.Size().States == 0 {
		states = "-"
	}
	t.printf("%s", t.line(t.paint(results[s].colour, results[s].word), verdictText(c, o), diag.Shorten(title, widestTitle), states, timeText(o.Time)))
	if s != passed && utf8.RuneCountInString(title) > widestTitle {
		t.printf("%sclaim: %s", detailIndent, title)
	}
	if stop != "" && stop != t.lastStop {
		t.printf("%s%s", detailIndent, stop)
	}
	t.lastStop = stop
}

func verdictText(c verify.Claim, o verify.Outcome) string {
	switch {
	case o.Fault != nil:
		return "error"
	case o.Verdict == lts.False && !c.Expected:
		return "false, as expected"
	case o.Verdict == lts.True && !c.Expected:
		return "true, unexpectedly"
	default:
		return o.Verdict.String()
	}
}

func (t *table) finish() {
	if t.flags.json || t.rows == 0 {
		return
	}
	summary := fmt.Sprintf("%s: %d passed, %d failed", count(t.rows, "claim"), t.counts[passed], t.counts[failed])
	if n := t.counts[undecided]; n > 0 {
		summary += fmt.Sprintf(", %d undecided", n)
	}
	if n := t.counts[badInput]; n > 0 {
		summary += ", " + count(n, "error")
	}
	if t.certified > 0 {
		summary += fmt.Sprintf(", %d certified", t.certified)
	}
	t.printf("\n%s in %s", t.paint(results[t.status].colour, summary), timeText(time.Since(t.started)))
}
