package lts

// Labels that arrive as text are read here, and nowhere else. Other tools write
// spaces between values and strings in double quotes, so each value is first put
// in the form that a model prints, and then read as a tree. Both take linear time.

import (
	"strconv"
	"strings"
)

// ParseAction reads a label that came as text. An explored agent's labels never need it: see [LTS.Action].
func ParseAction(text string) Action {
	if text == "tau" {
		return Action{}
	}
	text = withoutLayout(text)
	action := Action{Direction: Input}
	rest, output := strings.CutPrefix(text, "'")
	if output {
		action.Direction = Output
	}
	end := strings.IndexAny(rest, "[(")
	if end < 0 {
		end = len(rest)
	}
	action.Channel = strings.TrimSpace(rest[:end])
	action.Indices, rest = cutValues(rest[end:], '[', ']')
	action.Values, rest = cutValues(rest, '(', ')')
	if rest != "" || action.Channel == "" {
		return Action{Direction: Opaque}
	}
	return action
}

// cutValues reads a bracketed list from the start of text, if there is one.
func cutValues(text string, opening, closing byte) (values []Value, rest string) {
	if text == "" || text[0] != opening {
		return nil, text
	}
	var item []byte
	var quote byte // that opened the current string
	depth := 0
	for i := 1; i < len(text); i++ {
		c := text[i]
		switch {
		case quote != 0 && c == '\\' && i+1 < len(text):
			i++
			item = appendQuoted(item, text[i])
		case quote != 0 && c == quote:
			item = append(item, '\'')
			quote = 0
		case quote != 0:
			item = appendQuoted(item, c)
		case c == '"' || c == '\'' && !endsInName(item):
			item = append(item, '\'')
			quote = c
		case depth == 0 && c == closing:
			return append(values, ParseValue(string(item))), text[i+1:]
		case depth == 0 && (c == ']' || c == ')'):
			return nil, text
		case depth == 0 && c == ',':
			values = append(values, ParseValue(string(item)))
			item = item[:0]
		default:
			item = append(item, c)
			depth += strings.Count("([{", string(c)) - strings.Count(")]}", string(c))
		}
	}
	return nil, text
}

func appendQuoted(item []byte, c byte) []byte {
	if c == '\'' || c == '\\' {
		item = append(item, '\\')
	}
	return append(item, c)
}

// endsInName tells a prime, as in x', from the start of a string.
func endsInName(item []byte) bool {
	return len(item) > 0 && !strings.ContainsRune("([{,:", rune(item[len(item)-1]))
}

// ParseValue undoes [Value.String]. Text of any other form becomes one symbol, as does _.
func ParseValue(text string) Value {
	v, rest, ok := cutValue(text, 0, false)
	if !ok || rest != "" {
		return Value{Kind: KindSymbol, Text: text}
	}
	return v
}

// maxNesting is how deep a model's collections may be nested.
const maxNesting = 100_000

// cutValue reads one value from the start of text. A colon ends the key of a map.
func cutValue(text string, depth int, isKey bool) (v Value, rest string, ok bool) {
	switch {
	case depth > maxNesting:
		return v, "", false
	case strings.HasPrefix(text, "'"):
		return cutString(text[1:])
	case strings.HasPrefix(text, "["):
		return cutItems(KindList, text[1:], "]", depth)
	case strings.HasPrefix(text, "{"):
		return cutItems(KindSet, text[1:], "}", depth)
	case strings.HasPrefix(text, "bag{"):
		return cutItems(KindBag, text[len("bag{"):], "}", depth)
	case strings.HasPrefix(text, "map{"):
		return cutItems(KindMap, text[len("map{"):], "}", depth)
	}
	ends := ",()[]{}"
	if isKey {
		ends = ",()[]{}:"
	}
	end := strings.IndexAny(text, ends)
	if end < 0 {
		end = len(text)
	}
	if end > 0 && strings.HasPrefix(text[end:], "(") {
		v, rest, ok = cutItems(KindRecord, text[end+1:], ")", depth)
		v.Text = text[:end]
		return v, rest, ok && len(v.Items) > 0
	}
	return word(text[:end]), text[end:], end > 0
}

// cutString reads what follows an opening quote.
func cutString(text string) (v Value, rest string, ok bool) {
	var content []byte
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\'':
			return Value{Kind: KindString, Text: string(content)}, text[i+1:], true
		case '\\':
			i++
			if i == len(text) || text[i] != '\\' && text[i] != '\'' {
				return v, "", false
			}
		}
		content = append(content, text[i])
	}
	return v, "", false
}

// cutItems reads what follows an opening bracket.
func cutItems(kind Kind, text, closing string, depth int) (v Value, rest string, ok bool) {
	v.Kind = kind
	for {
		afterKey := kind == KindMap && len(v.Items)%2 == 1
		separator := ","
		if afterKey {
			separator = ":"
		} else if strings.HasPrefix(text, closing) {
			return v, text[len(closing):], true
		}
		if len(v.Items) > 0 {
			if text, ok = strings.CutPrefix(text, separator); !ok {
				return v, "", false
			}
		}
		var item Value
		if item, text, ok = cutValue(text, depth+1, kind == KindMap && !afterKey); !ok {
			return v, "", false
		}
		v.Items = append(v.Items, item)
	}
}

// word reads a value without brackets or quotes.
func word(text string) Value {
	if text == "true" || text == "false" {
		return Value{Kind: KindBool, Text: text}
	}
	from, to, isRange := strings.Cut(text, "..")
	lo, ok := integer(from)
	if ok && !isRange {
		return lo
	}
	if hi, closed := integer(to); ok && closed {
		return Value{Kind: KindRange, Items: []Value{lo, hi}}
	}
	return Value{Kind: KindSymbol, Text: text}
}

// integer refuses 007 and +7, so that different texts are different values.
func integer(text string) (Value, bool) {
	if text == "" || text[0] > '9' {
		return Value{}, false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return Value{Int: n}, err == nil && strconv.FormatInt(n, 10) == text
}
