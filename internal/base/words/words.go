// Package words writes quantities, and shortens texts, for people to read.
package words

import (
	"fmt"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"ccscheck/internal/base/diag"
)

// Count gives a number with its noun, as in "1 step" and "2,000 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Duration gives a time in milliseconds or, from a second on, in seconds.
func Duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// Quoted gives the start of a user's text, in quotes.
func Quoted(text string) string { return strconv.Quote(diag.Shorten(text, 60)) }
