package caal

// JSON values that know where they are, so that a fault inside a string is shown in the file.

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/limit"
	"ccscheck/internal/base/parsing"
)

// A node is a JSON value as it is written. A member that is missing has no text, and the position of its object.
type node struct {
	pos  diag.Pos
	text string
}

func (n node) absent() bool { return n.text == "" || n.text == "null" }

// parseJSON checks a whole source, after which decoding its parts cannot fail.
func parseJSON(source *diag.Source) (node, error) {
	var raw json.RawMessage
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(source.Text), &raw)); ok {
		at := diag.Pos{Source: source, Offset: max(0, int(bad.Offset)-1)}
		rest := source.Text[at.Offset:]
		switch {
		case strings.Contains(bad.Error(), "exceeded max depth"):
			return node{}, diag.Errorf(at, "the JSON is nested deeper than the limit of 10,000")
		case strings.Contains(bad.Error(), "invalid character") && rest[0] > '~' && parsing.Misprint(rest) != "":
			return node{}, diag.Errorf(at, "%s", parsing.Misprint(rest))
		}
		reason := parsing.JSONError{Syntax: bad}
		return node{}, diag.Errorf(at, "a CAAL project is JSON, and this is not: %s; plain CCS belongs in a .ccs file", reason)
	}
	return node{diag.Pos{Source: source, Offset: strings.Index(source.Text, string(raw[:1]))}, string(raw)}, nil
}

// each visits the members of an object, or the elements of an array with empty keys. An absent value has none.
func (n node) each(poll *limit.Poller, open byte, wanted string, visit func(key string, value node) error) error {
	if n.absent() {
		return nil
	}
	if n.text[0] != open {
		return n.mismatch(wanted)
	}
	decoder := json.NewDecoder(strings.NewReader(n.text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key string
		if open == '{' {
			token, err := decoder.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		var raw json.RawMessage
		if err := errors.Join(decoder.Decode(&raw), poll.Spend(32)); err != nil {
			return err
		}
		start := int(decoder.InputOffset()) - len(raw)
		err = visit(key, node{n.at(start), n.text[start:][:len(raw)]})
	}
	return err
}

// members finds the members of an object that have the given keys.
func (n node) members(poll *limit.Poller, wanted string, keys map[string]*node) error {
	for _, member := range keys {
		*member = node{pos: n.pos}
	}
	return n.each(poll, '{', wanted, func(key string, value node) error {
		if member := keys[key]; member != nil {
			*member = value
		}
		return nil
	})
}

func (n node) at(offset int) diag.Pos {
	return diag.Pos{Source: n.pos.Source, Offset: n.pos.Offset + offset}
}

func (n node) mismatch(wanted string) error {
	return diag.Errorf(n.pos, "found %s, wanted %s", diag.Shorten(strings.Join(strings.Fields(diag.Shorten(n.text, 200)), " "), 40), wanted)
}

// escape matches one escaped character, which may be a pair of surrogates.
var escape = regexp.MustCompile(`^\\(u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.)`)

// content gives the text of a string as a source of its own. An absent string is empty.
func (n node) content(poll *limit.Poller) (*diag.Source, error) {
	var t diag.Translation
	if n.absent() {
		t.Put(n.pos)
		return t.Source(n.pos.Source.Name), nil
	}
	if n.text[0] != '"' {
		return nil, n.mismatch("a string")
	}
	for at := 1; ; {
		plain := strings.IndexAny(n.text[at:], `\"`)
		t.Copy(n.at(at), plain)
		if at += plain; n.text[at] == '"' {
			return t.Source(n.pos.Source.Name), nil
		}
		written, character := escape.FindString(n.text[at:]), ""
		if err := errors.Join(json.Unmarshal([]byte(`"`+written+`"`), &character), poll.Spend(16)); err != nil {
			return nil, err
		}
		t.Put(n.at(at), character)
		at += len(written)
	}
}

// line gives the text of a string on one line. Any other value gives "".
func (n node) line() string {
	var text string
	_ = json.Unmarshal([]byte(n.text), &text)
	return strings.Join(strings.Fields(text), " ")
}
