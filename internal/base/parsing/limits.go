package parsing

import "ccscheck/internal/base/diag"

// The limits on a text.
const (
	// MaxNesting bounds the brackets, conditionals and binders around a token, and so the stack.
	MaxNesting = 5000
	// MaxTokens bounds a model with its imports, and so the time and memory of reading it.
	MaxTokens = 1_000_000
)

// TooDeep is the refusal of a text past [MaxNesting].
func TooDeep(at diag.Pos) error {
	return diag.Errorf(at, "nesting is deeper than the limit of 5,000")
}

// TooLong is the refusal of a text past [MaxTokens].
func TooLong(at diag.Pos) error {
	return diag.Errorf(at, "the input is longer than the limit of 1,000,000 words and signs")
}
