package main

import (
	"slices"
	"strings"

	"ccscheck/lts"
)

// A silentFlag is --tau, and remembers which of its entries the command's files have matched.
type silentFlag struct {
	entries []string // nil unless the flag is given
	matched map[string]bool
}

func (f *silentFlag) Type() string { return "list" }

func (f *silentFlag) String() string { return strings.Join(f.entries, ",") }

func (f *silentFlag) Set(list string) error {
	if f.entries == nil {
		f.entries, f.matched = []string{}, map[string]bool{"tau": true}
	}
	f.entries = append(f.entries, lts.SplitLabels(list)...)
	return nil
}

func (f *silentFlag) options(file string) lts.AutOptions {
	return lts.AutOptions{Name: file, Silent: f.entries, Matched: func(entry string) { f.matched[entry] = true }}
}

func (f *silentFlag) unmatched() []string {
	return slices.DeleteFunc(slices.Clone(f.entries), func(entry string) bool { return f.matched[entry] })
}
