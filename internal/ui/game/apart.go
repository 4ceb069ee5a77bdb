package game

// No two choices of a turn read alike.

import (
	"fmt"
	"slices"
	"strings"

	"ccscheck/internal/base/words"
)

// tellApart shortens the texts of one side's choices. Those that then read alike get the first
// detail in which they all differ: their targets, the places where they are written, or else their order.
func tellApart(choices []Choice, positions []string) {
	shortenApart(choices, func(c *Choice) *string { return &c.Label })
	shortenApart(choices, func(c *Choice) *string { return &c.Text })
	alike := map[string][]int{}
	for i, c := range choices {
		alike[c.reading()] = append(alike[c.reading()], i)
	}
	for _, group := range alike {
		if len(group) == 1 {
			continue
		}
		var targets, places, order []string
		for n, i := range group {
			targets, places = append(targets, "to "+choices[i].State), append(places, "at "+positions[i])
			order = append(order, fmt.Sprintf("number %d of %d that are written alike", n+1, len(group)))
		}
		details := [][]string{words.Apart(targets, maxText), words.Apart(places, maxText), order}
		for n, detail := range details[slices.IndexFunc(details, allDiffer)] {
			choices[group[n]].Detail = detail
		}
	}
	shortenApart(choices, func(c *Choice) *string { return &c.State })
}

func allDiffer(texts []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(texts)))) == len(texts)
}

// reading gives the words that a user sees of a choice, without their marks.
func (c Choice) reading() string {
	var view strings.Builder
	if c.View != nil {
		for _, row := range c.View.Rows {
			view.WriteString(row.Name)
			for _, span := range slices.Concat(row.Parts...) {
				view.WriteString(span.Text)
			}
		}
	}
	return fmt.Sprintf("%q", []string{c.Text, view.String(), c.Formula, c.Source, c.Detail})
}

// shortenApart shortens one field of all the choices, and keeps the places where they differ.
func shortenApart(choices []Choice, field func(*Choice) *string) {
	texts := make([]string, len(choices))
	for i := range choices {
		texts[i] = *field(&choices[i])
	}
	for i, text := range words.Apart(texts, maxText) {
		*field(&choices[i]) = text
	}
}
