package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"ccscheck/internal/base/outfile"
)

// A report is the result of a run.
type report struct {
	facts  []fact
	tables []table
}

func (r report) heading() string {
	text := "# Benchmarks\n\n"
	for _, f := range r.facts {
		text += "- " + f.name + ": " + f.value + "\n"
	}
	return text
}

func (r report) writeMarkdown(w io.Writer) error {
	text := r.heading()
	for _, t := range r.tables {
		text += t.markdown()
	}
	_, err := io.WriteString(w, text)
	return err
}

// save writes results.md, and for each table that was measured a CSV file and its plot, if it has one.
func (r report) save(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	files := map[string]func(io.Writer) error{"results.md": r.writeMarkdown}
	for _, t := range r.tables {
		if t.skipped == "" {
			files[t.name+".csv"] = t.writeCSV
		}
		if t.figure.series != nil {
			files[t.name+".svg"] = t.figure.writeSVG
		}
	}
	for name, write := range files {
		if err := outfile.Write(filepath.Join(dir, name), write); err != nil {
			return err
		}
	}
	return nil
}

// failure lists the rows that failed, if any did.
func (r report) failure() error {
	var lines []string
	for _, t := range r.tables {
		for _, failure := range t.failures() {
			lines = append(lines, t.name+": "+failure)
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New("these rows failed:\n  " + strings.Join(lines, "\n  "))
}
