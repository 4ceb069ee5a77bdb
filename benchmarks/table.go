package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// A table is the result of one section.
type table struct {
	name, title, note string
	// skipped says why nothing was measured.
	skipped string
	columns []column
	rows    []row
	figure  figure
}

// A column has a heading, and the unit of its figures in CSV.
type column struct{ heading, unit string }

// A row has a cell for each column, or else an error.
type row struct {
	job   string
	cells []cell
	err   error
}

func (t *table) add(job string, cells []cell, err error) {
	if err != nil {
		cells = make([]cell, len(t.columns))
		cells[len(cells)-1].text = "FAILED"
	}
	t.rows = append(t.rows, row{job, cells, err})
}

// fill adds a row for each job.
func fill[Job fmt.Stringer](t table, jobs []Job, measure func(Job) ([]cell, error)) table {
	for _, job := range jobs {
		cells, err := measure(job)
		t.add(job.String(), cells, err)
	}
	return t
}

func (t table) failures() []string {
	var lines []string
	for _, r := range t.rows {
		if r.err != nil {
			lines = append(lines, fmt.Sprintf("%s: %v", r.job, r.err))
		}
	}
	return lines
}

// grid gives the headings and then the rows, for people to read.
func (t table) grid() [][]string {
	headings := []string{"model"}
	for _, c := range t.columns {
		headings = append(headings, c.heading)
	}
	grid := [][]string{headings}
	for _, r := range t.rows {
		line := []string{r.job}
		for _, c := range r.cells {
			line = append(line, cmp.Or(c.text, "-"))
		}
		grid = append(grid, line)
	}
	return grid
}

func (t table) writeText(w io.Writer) error {
	text := fmt.Sprintf("\n%s (%s)\n", t.title, t.name)
	if t.skipped != "" {
		text += "Skipped: " + t.skipped + ".\n"
	} else {
		for _, line := range t.grid() {
			text += strings.Join(line, "\t") + "\t\n"
		}
	}
	for _, failure := range t.failures() {
		text += "Failed: " + failure + "\n"
	}
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	if _, err := io.WriteString(aligned, text); err != nil {
		return err
	}
	return aligned.Flush()
}

func (t table) markdown() string {
	text := "\n## " + t.title + "\n\n"
	if t.skipped != "" {
		return text + "Skipped: " + t.skipped + ".\n"
	}
	text += t.note + "\n\n"
	for i, line := range t.grid() {
		text += "| " + strings.Join(line, " | ") + " |\n"
		if i == 0 {
			text += "|---|" + strings.Repeat("--:|", len(t.columns)) + "\n"
		}
	}
	for _, failure := range t.failures() {
		text += "\nFailed: `" + failure + "`\n"
	}
	if t.figure.series != nil {
		text += fmt.Sprintf("\n![%s](%s.svg)\n", t.title, t.name)
	}
	return text
}

func (t table) writeCSV(w io.Writer) error {
	headings := []string{"model"}
	for _, c := range t.columns {
		if c.unit != "" {
			c.heading += " (" + c.unit + ")"
		}
		headings = append(headings, c.heading)
	}
	records := [][]string{append(headings, "error")}
	for _, r := range t.rows {
		record, failure := []string{r.job}, ""
		for _, c := range r.cells {
			record = append(record, c.raw)
		}
		if r.err != nil {
			failure = r.err.Error()
		}
		records = append(records, append(record, failure))
	}
	return csv.NewWriter(w).WriteAll(records)
}
