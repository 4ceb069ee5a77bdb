package caal

import (
	"regexp"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
	"ccscheck/internal/front/foreign"
)

var joinedSet = regexp.MustCompile(`^set[A-Z]`)

// spaced adds the spaces that the modelling language needs and CAAL does not: in `setL = {a};`, and
// between the slash of a relabelling and the star of a comment, which would open a block comment.
func spaced(poll *limit.Poller, source *diag.Source) (*diag.Source, error) {
	var out diag.Translation
	copied := 0
	spaceAt := func(offset int) {
		out.Copy(diag.Pos{Source: source, Offset: copied}, offset-copied)
		out.Put(diag.Pos{Source: source, Offset: offset}, " ")
		copied = offset
	}
	var beforeLast, last parsing.Token
	for token := dialect.Next(source.Text, 0); token.Kind != parsing.End; token = dialect.Next(source.Text, token.End()) {
		startsPair := last.Kind == foreign.Lower && (beforeLast.Text == "[" || beforeLast.Text == ",")
		switch {
		case (last.Text == "" || last.Text == ";") && joinedSet.MatchString(token.Text):
			spaceAt(token.Offset + len("set"))
		case startsPair && token.Text == "/" && token.End() < len(source.Text) && source.Text[token.End()] == '*':
			spaceAt(token.End())
		}
		beforeLast, last = last, token
		if err := poll.Spend(16); err != nil {
			return nil, err
		}
	}
	out.Copy(diag.Pos{Source: source, Offset: copied}, len(source.Text)-copied)
	return out.Source(source.Name), nil
}
