package lts

// What the labels of an .aut file stand for. That is settled once the whole file is read,
// since only all of its labels together show whose escapes it has.

import (
	"regexp"
	"slices"
	"strings"
)

// The .aut format has no escapes, and mCRL2 ends a label at its first double
// quote. So a quote or a line break is written as \x22, \x0a or \x0d, and a
// backslash that could be taken for an escape as \x5c. LTSmin writes \" and \\.
var (
	escapeAut      = strings.NewReplacer(`"`, `\x22`, "\n", `\x0a`, "\r", `\x0d`, `\x`, `\x5cx`)
	unescapeAut    = strings.NewReplacer(`\x22`, `"`, `\x0a`, "\n", `\x0d`, "\r", `\x5c`, `\`)
	unescapeLTSmin = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
	// fitsLTSmin matches a label, with its quotes, that LTSmin could have written.
	fitsLTSmin = regexp.MustCompile(`^"([^"\\]|\\["\\])*"$`)
)

// quoteAut gives a label as it is written.
func quoteAut(text string) string {
	quoted := `"` + escapeAut.Replace(text) + `"`
	if hasLTSminEscapes([]string{quoted}) {
		return strings.ReplaceAll(quoted, `\`, `\x5c`) // it has none of our escapes
	}
	return quoted
}

// hasLTSminEscapes reports whether all the backslashes in some written labels are plainly LTSmin's. Without a \",
// they are not if a label may be ours: a model's string, in single quotes, has \\ too.
func hasLTSminEscapes(written []string) bool {
	var escapes, escapedQuote, mayBeOurs bool
	for _, label := range written {
		if !strings.Contains(label, `\`) {
			continue
		}
		if !fitsLTSmin.MatchString(label) {
			return false
		}
		escapes = true
		escapedQuote = escapedQuote || strings.Count(label, `"`) > 2
		mayBeOurs = mayBeOurs || strings.Contains(label, "'") || unescapeAut.Replace(label) != label
	}
	return escapedQuote || escapes && !mayBeOurs
}

func isQuoted(written string) bool { return strings.HasPrefix(written, `"`) }

func withoutBlanks(text string) string {
	return dropBlanks(text, func(_, _ byte, _ int) bool { return true })
}

// resolveLabels gives the texts of a file's actions, and the action of each written label.
// The first spelling of an action is its text. If silentI is set, the last text is an i that is silent by default.
func resolveLabels(written []string, opts AutOptions) (texts []string, actionOf []Label, silentI bool) {
	unescape := unescapeAut
	if hasLTSminEscapes(written) {
		unescape = unescapeLTSmin
	}
	hider := newHider(opts)
	texts, actionOf = []string{"tau"}, make([]Label, len(written))
	byKey := make(map[string]Label, len(written))
	byKey["tau"] = Tau
	var spellingsOfI []int
	for i, text := range written {
		if !isQuoted(text) {
			text = withoutBlanks(text)
		} else if text = text[1 : len(text)-1]; strings.Contains(text, `\`) {
			text = unescape.Replace(text)
		}
		text = hider.hide(text, isQuoted(written[i]))
		if text == "i" && opts.Silent == nil {
			spellingsOfI = append(spellingsOfI, i)
			continue
		}
		key := LabelKey(text)
		label, known := byKey[key]
		if !known {
			label = Label(len(texts))
			byKey[key], texts = label, append(texts, text)
		}
		actionOf[i] = label
	}
	if spellingsOfI == nil {
		return texts, actionOf, false
	}
	for _, i := range spellingsOfI {
		actionOf[i] = Label(len(texts))
	}
	return append(texts, "i"), actionOf, true
}

// relabel gives the transitions so far other labels.
func (b *Builder) relabel(texts []string, labelOf []Label) {
	b.labels = texts
	if len(labelOf) == len(texts) && slices.IsSorted(labelOf) {
		return
	}
	for i, e := range b.edges {
		b.edges[i].Label = labelOf[e.Label]
	}
}
