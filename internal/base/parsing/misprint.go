package parsing

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// lookalikes are what word processors and slides put in place of plain characters.
var lookalikes = map[rune]struct{ name, plain string }{
	'‘': {"quote", "'"}, '’': {"quote", "'"}, '‚': {"quote", "'"}, '′': {"prime", "'"}, '´': {"accent", "'"},
	'“': {"quote", `"`}, '”': {"quote", `"`}, '„': {"quote", `"`},
	'–': {"dash", "-"}, '—': {"dash", "-"}, '−': {"minus", "-"}, '…': {"ellipsis", ".."}, '·': {"dot", "."},
	'∣': {"bar", "|"}, '∖': {"backslash", `\`}, '⟨': {"bracket", "<"}, '⟩': {"bracket", ">"},
	'∼': {"sign", "~"}, '⇒': {"arrow", "=>"},
}

// Misprint explains the first character of text if it comes from how the file
// was pasted or saved. Otherwise it gives "".
func Misprint(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	switch like, ok := lookalikes[r]; {
	case ok:
		return fmt.Sprintf("found the typographic %s %c; type a plain %s in its place", like.name, r, like.plain)
	case r == utf8.RuneError && size == 1:
		return "found a byte that is not UTF-8 text; save the file as UTF-8"
	case r == 0:
		return "found a zero byte; if the file is text, save it as UTF-8"
	case !unicode.IsPrint(r):
		return fmt.Sprintf("found the invisible character %U; delete it", r)
	}
	return ""
}
