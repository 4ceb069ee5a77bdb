package editor

// A rename is tried before it is given. The changed texts must have the same tokens, and their names must stand for
// the same things as before. So the lexer says which names are legal, and the resolver which would be captured.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/survey"
	"ccscheck/models"
)

// Renamable gives the range of the name at an offset, or says why it cannot be renamed.
func (a *Analysis) Renamable(offset int) (Range, error) {
	n, err := a.renamable(offset)
	return n.extent(), err
}

func (a *Analysis) renamable(offset int) (name, error) {
	n, found := a.nameAt(offset)
	switch {
	case !found:
		return n, errors.New("there is no known name here")
	case n.Builtin:
		return n, fmt.Errorf("the %s %s is built in", n.Kind, n.Name)
	case a.model.Partial:
		return n, errors.New("some of the model cannot be read; mend its errors first")
	case isAmong(n.Name, a.unreadWords()):
		return n, fmt.Errorf("%s stands in text that does not parse; mend that first", n.Name)
	}
	faulty := a.errorCount() > 0
	for _, m := range n.mentions {
		switch file := m.Pos.Source; {
		case strings.HasPrefix(file.Name, models.Prefix):
			return n, fmt.Errorf("%s is named in the built-in file %s, which cannot be changed", n.Name, file.Name)
		case isTranslation(file):
			return n, fmt.Errorf("%s is named in %s, which is another tool's file", n.Name, file.Name)
		case m.Guessed && faulty && !isThreads(a.name):
			return n, fmt.Errorf("an error hides what %s means at %s; mend that first", n.Name, m.Pos.Place())
		}
	}
	return n, a.checkLabels(n.Kind, n.Name)
}

// checkLabels refuses a name that labels show, if a label in quotes spells it.
func (a *Analysis) checkLabels(kind Kind, spelling string) error {
	if !slices.Contains([]Kind{survey.Channel, survey.Member, survey.Constructor, survey.Signal, survey.Thread}, kind) {
		return nil
	}
	for _, label := range a.model.Labels {
		f := a.model.FileOf(label.Source)
		spelled := map[string]bool{}
		for _, word := range words(tokenText(f, f.TokenFrom(label.Offset))) {
			spelled[word] = true
		}
		if isAmong(spelling, spelled) {
			return fmt.Errorf("the label in quotes at %s spells %s, and would change its meaning", label.Place(), spelling)
		}
	}
	return nil
}

func (a *Analysis) errorCount() int {
	return len(slices.DeleteFunc(a.Problems(), func(p Problem) bool { return p.Warning }))
}

// Rename gives the edits that change the name at an offset, or says why that cannot be done.
// They reach the files that the analysed one imports, but not those that import it.
func (a *Analysis) Rename(ctx context.Context, offset int, spelling string) ([]Edit, error) {
	n, err := a.renamable(offset)
	if err != nil {
		return nil, err
	}
	var edits []Edit
	for _, l := range a.locate(n.mentions) {
		edits = append(edits, Edit{l, spelling})
	}
	texts := applied(a.texts, edits)
	after, err := Analyse(ctx, a.name, texts[a.name], Options{Files: overlay(a.files, texts)})
	if err != nil {
		return nil, err
	}
	if !a.hasTokensOf(after, spelling) {
		return nil, fmt.Errorf("%q cannot be the name of this %s", diag.Shorten(spelling, 40), n.Kind)
	}
	if pos, differs := a.firstDifference(after); differs {
		return nil, fmt.Errorf("%s cannot become %s, since that would change what the name at %s stands for", n.Name, spelling, pos.Place())
	}
	if after.errorCount() > a.errorCount() {
		return nil, fmt.Errorf("%s cannot become %s: %s", n.Name, spelling, a.newError(after))
	}
	if err := a.checkLabels(n.Kind, spelling); err != nil {
		return nil, err
	}
	return edits, nil
}

// applied gives some texts after edits, which are in order within each file.
func applied(texts map[string]string, edits []Edit) map[string]string {
	pieces, done := map[string][]string{}, map[string]int{}
	for _, e := range edits {
		pieces[e.File] = append(pieces[e.File], texts[e.File][done[e.File]:e.Start], e.Text)
		done[e.File] = e.End
	}
	changed := maps.Clone(texts)
	for file := range pieces {
		changed[file] = strings.Join(pieces[file], "") + texts[file][done[file]:]
	}
	return changed
}

// hasTokensOf reports whether two analyses have the same tokens, apart from those that now have a spelling.
func (a *Analysis) hasTokensOf(after *Analysis, spelling string) bool {
	return slices.EqualFunc(a.model.Files, after.model.Files, func(f, g *survey.File) bool {
		if len(f.Tokens) != len(g.Tokens) || len(f.Faults) != len(g.Faults) {
			return false
		}
		for i, t := range f.Tokens {
			if text := tokenText(g, i); t.Kind != g.Tokens[i].Kind || text != tokenText(f, i) && text != spelling {
				return false
			}
		}
		return true
	})
}

// firstDifference finds a token that stands for another thing in a second analysis, which has the same tokens.
func (a *Analysis) firstDifference(after *Analysis) (pos diag.Pos, differs bool) {
	becomes, was := map[*thing]*thing{nil: nil}, map[*thing]*thing{nil: nil}
	for i, f := range a.model.Files {
		g := after.model.Files[i]
		for j, t := range f.Tokens {
			if t.Kind != survey.Name && t.Kind != survey.Channel {
				continue
			}
			pos = diag.Pos{Source: f.Source, Offset: t.Start}
			old, _ := a.names().at(pos)
			now, _ := after.names().at(diag.Pos{Source: g.Source, Offset: g.Tokens[j].Start})
			_, oldSeen := becomes[old.thing]
			if _, nowSeen := was[now.thing]; !oldSeen && !nowSeen {
				becomes[old.thing], was[now.thing] = now.thing, old.thing
			}
			if becomes[old.thing] != now.thing || was[now.thing] != old.thing || old.Kind != now.Kind || old.Builtin != now.Builtin {
				return pos, true
			}
		}
	}
	return pos, false
}

// newError gives the message of an error that a second analysis has, and a lacks.
func (a *Analysis) newError(after *Analysis) string {
	for _, p := range after.problems {
		if !p.Warning && !slices.ContainsFunc(a.problems, func(q Problem) bool { return q.Message == p.Message }) {
			return p.Message
		}
	}
	return "the model would have more errors"
}
