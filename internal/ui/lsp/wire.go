package lsp

// The library's reader gives up at the first bad header, and cannot find the next message after it.
// So bodies are cut from the stream here. The library decodes them, and frames what the server sends.

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"

	"go.lsp.dev/jsonrpc2"

	"ccscheck/internal/base/source"
)

const (
	// longestMessage has room for the largest model, even if JSON escapes each of its bytes.
	longestMessage = 8 * source.MaxSize
	// longestHeader is how much is kept of the end of a long line.
	longestHeader = 256
)

var errHeader = jsonrpc2.NewError(jsonrpc2.ParseError, "a message needs a Content-Length of at most 64 MiB")

// A messageReader reads what a client sends.
type messageReader struct {
	in *bufio.Reader
	// length may match anywhere in a line, since no line break ends the body of a bad message before it.
	length *regexp.Regexp
}

func newMessageReader(in io.Reader) messageReader {
	return messageReader{bufio.NewReader(in), regexp.MustCompile(`(?i)content-length:\s*(\d+)$`)}
}

// next gives a message. After an error that is a *jsonrpc2.Error, it can be called again.
func (r messageReader) next() (jsonrpc2.Message, error) {
	length, err := r.header()
	if err != nil {
		return nil, err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(r.in, body); err != nil {
		return nil, err
	}
	message, err := jsonrpc2.DecodeMessage(body)
	if _, coded := errors.AsType[*jsonrpc2.Error](err); err != nil && !coded {
		err = jsonrpc2.NewError(jsonrpc2.InvalidRequest, err.Error())
	}
	return message, err
}

// header reads up to the first blank line after some other, and gives the length that was announced.
func (r messageReader) header() (int, error) {
	digits, started := "", false
	for {
		line, err := r.line()
		if err != nil {
			return 0, err
		}
		if len(line) == 0 && started {
			break
		}
		started = len(line) > 0
		if match := r.length.FindSubmatch(line); match != nil {
			digits = string(match[1])
		}
	}
	length, err := strconv.Atoi(digits)
	if err != nil || length > longestMessage {
		return 0, errHeader
	}
	return length, nil
}

// line gives the end of the next line, without blanks around it.
func (r messageReader) line() ([]byte, error) {
	var line []byte
	for {
		part, more, err := r.in.ReadLine()
		line = append(line[max(0, len(line)-longestHeader):], part...)
		if err != nil || !more {
			return bytes.TrimSpace(line), err
		}
	}
}

// writeOnly makes a writer into the connection that the library's stream asks for.
type writeOnly struct{ io.Writer }

func (writeOnly) Read([]byte) (int, error) { return 0, io.EOF }
func (writeOnly) Close() error             { return nil }
