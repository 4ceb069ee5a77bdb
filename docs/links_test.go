package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	code        = regexp.MustCompile("`[^`\n]*`")
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func proseOf(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	check(t, err)
	return fenced.ReplaceAllString(string(text), "")
}

func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, h := range heading.FindAllStringSubmatch(proseOf(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return anchors
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("*.md")
	check(t, err)
	for _, page := range append(pages, "../README.md") {
		for _, l := range link.FindAllStringSubmatch(code.ReplaceAllString(proseOf(t, page), ""), -1) {
			target := page
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(page), l[1])
			}
			if _, err := os.Stat(target); err != nil || l[2] != "" && !slices.Contains(anchorsOf(t, target), l[2]) {
				t.Errorf("%s: %s leads nowhere", page, l[0])
			}
		}
	}
}
