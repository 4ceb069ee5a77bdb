package main

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestReport(t *testing.T) {
	sizes := table{name: "sizes", title: "Sizes", note: "A note.", columns: []column{{"states", ""}, {"time", "s"}}}
	sizes.add("ring, small", []cell{countCell(1234), timeCell(cost(2, 0))}, nil)
	sizes.add("ring, large", nil, errors.New("no room"))
	r := report{[]fact{{"Hardware", "an abacus"}}, []table{sizes, {name: "peer", title: "Peer", skipped: "it is absent"}}}
	dir := t.TempDir()
	if err := r.save(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"sizes.csv": "model,states,time (s),error\n\"ring, small\",1234,2,\n\"ring, large\",,,no room\n",
		"results.md": "# Benchmarks\n\n- Hardware: an abacus\n\n## Sizes\n\nA note.\n\n" +
			"| model | states | time |\n|---|--:|--:|\n| ring, small | 1,234 | 2.00 s |\n| ring, large | - | FAILED |\n" +
			"\nFailed: `ring, large: no room`\n\n## Peer\n\nSkipped: it is absent.\n",
	} {
		if got := read(t, dir, name); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
	if err := r.failure(); err == nil || !strings.Contains(err.Error(), "sizes: ring, large: no room") {
		t.Errorf("failure is %v", err)
	}
}

func TestPlotWithoutMemoryOrQuotients(t *testing.T) {
	c := counted{size{10, 10}, cost(1, 0)}
	var svg strings.Builder
	if err := (figure{"N", []series{{"ring", []sample{{c, 1, nil}, {c, 2, nil}}}}}).writeSVG(&svg); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(svg.String()), new(struct{})); err != nil {
		t.Error(err)
	}
}
