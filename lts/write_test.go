package lts

import (
	"math"
	"strconv"
	"testing"
)

func TestNumbersOfEveryLengthAreWritten(t *testing.T) {
	text := make([]byte, 16)
	for n := uint64(1); n <= math.MaxUint32; n += 1 + n/9973 {
		for _, s := range []State{State(n - 1), State(n / 1e4 * 1e4), State(n/1e4*1e4) - 1} {
			if got := string(text[1:putState(text, 1, s)]); got != strconv.FormatUint(uint64(s), 10) {
				t.Fatalf("%d is written as %s", s, got)
			}
		}
	}
}
