package source

// A text that replaces a file's is spelled as that was: with its encoding, its byte-order mark and its line ends.

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"ccscheck/internal/base/diag"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Plain gives the text of a file's bytes, without a byte-order mark and with \n for each line end.
func Plain(content []byte) (string, error) {
	text, err := io.ReadAll(diag.Decode(bytes.NewReader(content)))
	return lineEnds.Replace(string(text)), err
}

// SpelledAs gives a plain text the spelling of a file's bytes. If any line of those ends in \r\n, all will.
// It gives false if decoding them loses characters.
func SpelledAs(content []byte, text string) ([]byte, bool) {
	earlier, err := io.ReadAll(diag.Decode(bytes.NewReader(content)))
	if bytes.Contains(earlier, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	} else if bytes.ContainsRune(earlier, '\r') && !bytes.ContainsRune(earlier, '\n') {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return encodeAs(content, []byte(text)), err == nil && bytes.Equal(encodeAs(content, earlier), content)
}

// encodeAs undoes what [diag.Decode] does to content.
func encodeAs(content, text []byte) []byte {
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(content, []byte("\ufeff")):
		return append([]byte("\ufeff"), text...)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		order = unicode.BigEndian
	case !bytes.HasPrefix(content, []byte("\xff\xfe")):
		return text
	}
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text) // it has a code for every character
	return encoded
}
