package cwb

// Both Workbenches look a name up only when a query needs it, so a file may hold unfinished
// definitions. Those, and all that use them, are left out of the translation.

import (
	"fmt"
	"slices"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/lang/program"
)

// maxSuggestions is how many unbound names are compared with all the bound ones.
const maxSuggestions = 5

// A piece is one statement of the translation.
type piece struct {
	*diag.Translation
	key   // what it defines, by its name in the translation
	users []*piece
	// lack, if not nil, is the unbound name that it needs.
	lack *program.Lack
	// open says that a fixpoint binds that name somewhere, so the piece may be meant for use there.
	open bool
}

func newPiece() *piece { return &piece{Translation: &diag.Translation{}} }

// needs notes that w's statement uses another, and gives that one's name.
func (w *writer) needs(p *piece) string {
	p.users = append(p.users, w.piece)
	return p.name
}

// lacks says that a name has no definition. That is a fault in a query, and otherwise only spoils w's statement.
func (w *writer) lacks(at diag.Pos, format string, args ...any) {
	if !w.finishing {
		w.fail(at, format, args...)
	} else if w.lack == nil {
		w.lack = &program.Lack{Pos: at, Message: fmt.Sprintf(format, args...)}
		w.spoilt++
	}
}

// lookup gives the command that a name is bound by.
func (w *writer) lookup(kind, name string, at diag.Pos) (step, bool) {
	s, ok := w.bound[key{kind, name}]
	if !ok && w.err == nil && w.lack == nil {
		var known []string
		if w.spoilt < maxSuggestions {
			for k := range w.bound {
				if k.kind == kind {
					known = append(known, k.name)
				}
			}
		}
		w.open = kind == "proposition" && w.variableNames[name]
		w.lacks(at, "unknown %s %s%s", kind, name, diag.Suggest(name, slices.Values(known)))
	}
	return s, ok
}

// assemble joins the pieces that lack nothing.
func (t *translator) assemble(name string) program.File {
	spoilt := slices.DeleteFunc(slices.Clone(t.pieces), func(p *piece) bool { return p.lack == nil })
	for _, p := range spoilt {
		if !p.open {
			t.warn(p.lack.Pos, "a definition that cannot be used is left out: %s", p.lack.Message)
		}
	}
	for i := 0; i < len(spoilt); i++ {
		for _, user := range spoilt[i].users {
			if user.lack == nil {
				user.lack = spoilt[i].lack
				spoilt = append(spoilt, user)
			}
		}
	}
	var out diag.Translation
	unfinished := map[string]program.Lack{}
	for _, p := range t.pieces {
		if p.lack == nil {
			out.Append(p.Translation)
		} else if p.kind == "agent" {
			unfinished[p.name] = *p.lack
		}
	}
	return program.File{Source: out.Source(name), Warnings: t.warnings, Unfinished: unfinished}
}
