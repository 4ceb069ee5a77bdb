package parsing

import (
	"encoding/json"
	"strings"
)

// A JSONError words a syntax error of JSON for those who do not know Go. Whoever reports it gives its place.
type JSONError struct{ Syntax *json.SyntaxError }

func (e JSONError) Error() string {
	switch message := e.Syntax.Error(); {
	case strings.Contains(message, "exceeded max depth"):
		return "it is nested deeper than the limit of 10,000"
	case strings.Contains(message, "invalid character"):
		return "this character cannot stand here"
	}
	return "it ends too soon"
}

func (e JSONError) Unwrap() error { return e.Syntax }
