package format

import "ccscheck/internal/lang/syntax"

// moveBreaks gives each statement a line of its own, and puts each of the author's line breaks on the usual side of its sign.
func moveBreaks(tokens []token) {
	var openers []int
	for i := range len(tokens) - 1 {
		t, next := &tokens[i], &tokens[i+1]
		switch t.Plays {
		case syntax.PartOpen, syntax.PartAttached:
			openers = append(openers, i)
			if t.Plays == syntax.PartAttached {
				t.join()
			}
		case syntax.PartClose, syntax.PartModalClose:
			opener := openers[len(openers)-1]
			openers = openers[:len(openers)-1]
			if opener+1 == i || !tokens[opener+1].before.broken() {
				t.join()
			}
		case syntax.PartEnd:
			t.join()
			if !next.before.broken() {
				next.before.breaks = 1
			}
		case syntax.PartSuffix:
			t.join()
		case syntax.PartSign:
			next.join()
		case syntax.PartLink:
			t.join()
			next.join()
		case syntax.PartComma, syntax.PartColon, syntax.PartStep, syntax.PartBinderDot:
			if len(t.before.comments) == 0 && !t.kept && !next.kept {
				t.before, next.before = gap{}, t.before.then(next.before)
			}
		}
		if t.startsLines() && next.before.broken() && (!t.kept || !t.touches) {
			t.before, next.before = t.before.then(next.before), gap{}
		}
	}
}

// join puts t on the line of the token before it, unless a comment lies between them.
func (t *token) join() {
	if len(t.before.comments) == 0 {
		t.before.breaks = 0
	}
}

// startsLines reports whether t is an operator that goes after a line break, and not before it.
func (t *token) startsLines() bool {
	return t.hangs() || t.Plays == syntax.PartConnective && (t.Text == "and" || t.Text == "or")
}

// hangs reports whether t, at the start of a line, stands to the left of its operands.
func (t *token) hangs() bool {
	return t.Plays == syntax.PartChoice || t.Plays == syntax.PartComposition
}
