package main

import (
	"strings"
	"testing"
	"time"

	"ccscheck/benchmarks/internal/measure"
)

func cost(seconds, megabytes int64) measure.Cost {
	return measure.Cost{Wall: time.Duration(seconds) * time.Second, Peak: megabytes * 1e6}
}

func TestComparison(t *testing.T) {
	stopped := cost(60, 900)
	stopped.TimedOut = true
	for _, c := range []struct {
		comparison
		want string
	}{
		{comparison{cost(2, 100), cost(10, 400)}, "2.00 s|10.0 s|5.00|100 MB|400 MB|0.250|agree|met"},
		{comparison{cost(2, 100), cost(9, 400)}, "2.00 s|9.00 s|4.50|100 MB|400 MB|0.250|agree|missed"},
		{comparison{cost(2, 300), cost(10, 400)}, "2.00 s|10.0 s|5.00|300 MB|400 MB|0.750|agree|missed"},
		{comparison{cost(2, 0), cost(10, 0)}, "2.00 s|10.0 s|5.00||||agree|unknown"},
		{comparison{cost(2, 90), stopped}, "2.00 s|over 60 s|over 30.0|90.0 MB|over 900 MB|under 0.100|peer timed out|met"},
		{comparison{cost(20, 90), stopped}, "20.0 s|over 60 s|over 3.00|90.0 MB|over 900 MB|under 0.100|peer timed out|unknown"},
	} {
		var texts []string
		for _, cell := range c.cells(target{speed: 5, memory: 0.5}) {
			texts = append(texts, cell.text)
		}
		if got := strings.Join(texts, "|"); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestStagesAddTimeButNotMemory(t *testing.T) {
	if got := cost(2, 300).Then(cost(3, 100)); got != cost(5, 300) {
		t.Errorf("got %+v", got)
	}
}
