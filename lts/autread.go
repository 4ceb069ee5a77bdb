package lts

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"ccscheck/internal/base/diag"
	"ccscheck/internal/base/parallel"
)

// AutOptions adjusts [ReadAut].
type AutOptions struct {
	// Name is the file's name in error messages.
	Name string
	// Silent lists what stands for tau beside "tau" itself. An entry is a label, or the name of an action with any
	// data, and is also taken out of multi-actions. If Silent is nil, the label "i" is silent: see [LTS.WithVisibleI].
	Silent []string
	// Matched, if set, is called with each entry of Silent that matches a label, perhaps many times.
	Matched func(entry string)
}

// maxAutLine bounds a line of an .aut file, in bytes.
const maxAutLine = 1 << 24

// maxDigits bounds a number, so that it fits in a word.
const maxDigits = 18

// ReadAut reads the Aldebaran format: a header `des (initial, transitions, states)`,
// then one `(from, label, to)` a line. It gives the reachable part, as [Builder.Build] does.
// Labels with one [LabelKey] become one, and blanks in an unquoted label are dropped.
func ReadAut(ctx context.Context, r io.Reader, opts AutOptions) (*LTS, error) {
	p := &autReader{opts: opts, builder: NewBuilder(ctx), written: map[string]writtenLabel{}, labels: []string{"tau"}, size: fileSize(r)}
	chunks := chunker{r: decode(r)}
	err := parallel.Pipeline(ctx, chunks.next, p.scan, p.readChunk)
	p.line, p.at = nil, 0
	p.lineNumber++
	switch {
	case errors.Is(err, errLongLine):
		return nil, p.errorf("the line is longer than the limit of %d MiB", maxAutLine>>20)
	case err != nil:
		return nil, err
	case p.header.Line == 0:
		return nil, p.errorf("the file is empty; wanted a header such as des (0, 2, 3)")
	case p.read != p.transitions:
		return nil, &diag.Error{Place: p.header, Message: fmt.Sprintf("the header promises %d transitions, but the file has %d", p.transitions, p.read)}
	}
	return p.build()
}

func (p *autReader) build() (*LTS, error) {
	texts, actionOf, silentI := resolveLabels(p.labels, p.opts)
	p.builder.relabel(texts, actionOf)
	rows, err := p.builder.rows(State(p.initial))
	if err != nil {
		return nil, err
	}
	l := &LTS{rows: rows}
	if silentI {
		l.wasI = l.rows.silenceI()
	}
	l.alphabet = NewAlphabet(l.rows.Labels, nil)
	return l, nil
}

// decode spares the decoder's copying where there can be no byte-order mark.
func decode(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	switch first, err := buffered.Peek(1); {
	case err != nil:
		return failedReader{err}
	case first[0] < utf8.RuneSelf:
		return buffered
	}
	return diag.Decode(buffered)
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// fileSize gives the size of a regular file, and 0 for any other reader.
func fileSize(r io.Reader) uint64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return uint64(info.Size())
		}
	}
	return 0
}

type autReader struct {
	opts    AutOptions
	builder *Builder
	size    uint64 // of the file, if it is known
	// labels holds each label as it is written. The builder has their numbers until the file ends.
	labels []string

	// The scans of later chunks read these while a chunk is being read.
	labelling    sync.RWMutex
	written      map[string]writtenLabel // by the text in the file
	usableStates atomic.Uint64           // 0 until the header is read
	_            [64]byte                // keeps the fields below out of their cache line

	header                       diag.Place // of the count of transitions
	initial, transitions, states uint64
	read                         uint64

	line           []byte
	lineNumber, at int
}

type writtenLabel struct {
	written string
	label   Label
}

// readChunk adds what the scan took, and reads the lines that it left.
func (p *autReader) readChunk(c *chunk) error {
	var done stretch
	for _, s := range c.stretches {
		if lines := s.edges - done.edges; lines > 0 {
			p.builder.addRuns(runs{c.edges[done.edges:s.edges], c.from[done.runs:s.runs], c.start[done.runs:s.runs], c.highest})
			if p.builder.err != nil {
				return p.builder.err
			}
			p.read, p.lineNumber = p.read+uint64(lines), p.lineNumber+lines
		}
		if done = s; s.line != nil {
			p.line, p.at = bytes.TrimSuffix(s.line[:len(s.line)-1], []byte("\r")), 0
			p.lineNumber++
			if err := p.readLine(); err != nil {
				return err
			}
		}
	}
	return c.err
}

func (p *autReader) readLine() error {
	switch p.skipSpace(); {
	case p.at == len(p.line):
		return nil
	case p.header.Line == 0:
		return p.readHeader()
	default:
		return p.readTransition()
	}
}

func (p *autReader) readHeader() (err error) {
	if !bytes.HasPrefix(p.line[p.at:], []byte("des")) {
		return p.unexpected("a header such as des (0, 2, 3)")
	}
	p.at += len("des")
	if err := p.expect('('); err != nil {
		return err
	}
	initialAt := p.at
	if p.initial, err = p.number(','); err != nil {
		return err
	}
	p.skipSpace()
	p.header = p.place()
	if p.transitions, err = p.number(','); err != nil {
		return err
	}
	if p.states, err = p.number(')'); err != nil {
		return err
	}
	if err := p.endOfLine(); err != nil {
		return err
	}
	// A header may lie, but no file has more transitions than fit in it.
	transitions := min(p.transitions, p.size/uint64(len("(0,a,0)")), maxSize/2)
	p.builder.expect(int(min(p.states, transitions)), int(transitions))
	p.usableStates.Store(min(p.states, maxSize))
	return p.checkState(p.initial, initialAt)
}

func (p *autReader) readTransition() error {
	if err := p.expect('('); err != nil {
		return err
	}
	from, err := p.state(',')
	if err != nil {
		return err
	}
	label, err := p.label()
	if err != nil {
		return err
	}
	to, err := p.state(')')
	if err != nil {
		return err
	}
	p.read++
	p.builder.Add(from, label, to)
	if p.builder.err != nil {
		return p.builder.err
	}
	return p.endOfLine()
}

// label reads up to the last comma of the line, since a label may hold commas itself.
func (p *autReader) label() (Label, error) {
	p.skipSpace()
	comma := bytes.LastIndexByte(p.line, ',')
	if comma <= p.at {
		return 0, p.unexpected("a label, a comma and a state")
	}
	written := p.line[p.at:comma]
	known, ok := p.written[string(written)]
	if !ok {
		known.written = string(written)
		text := strings.TrimSpace(known.written)
		if err := p.checkLabel(text); err != nil {
			return 0, err
		}
		if text != "tau" && text != `"tau"` {
			known.label, p.labels = Label(len(p.labels)), append(p.labels, text)
		}
		p.labelling.Lock()
		p.written[known.written] = known
		p.labelling.Unlock()
	}
	p.at = comma + 1
	return known.label, nil
}

func (p *autReader) checkLabel(text string) error {
	switch {
	case !utf8.ValidString(text):
		return p.errorf("the label is not UTF-8 text; save the file as UTF-8")
	case strings.HasPrefix(text, "“") || strings.HasPrefix(text, "”") || strings.HasPrefix(text, "„"):
		return p.errorf(`found a typographic quote; type a plain " in its place`)
	case !isQuoted(text):
		if strings.Count(text, "(") != strings.Count(text, ")") || strings.Contains(text, `"`) || joinsTransitions(text) {
			return p.errorf("cannot tell where this label ends; quote it, and write one transition a line")
		}
		return nil
	case len(text) < 2 || !strings.HasSuffix(text, `"`):
		return p.errorf(`the label has no closing "`)
	}
	_, after, _ := strings.Cut(text[1:len(text)-1], `"`)
	if joinsTransitions(after) && strings.HasPrefix(strings.TrimSpace(after), ",") && !fitsLTSmin.MatchString(text) {
		return p.errorf("cannot tell where this label ends; write one transition a line")
	}
	return nil
}

// joinsTransitions reports whether a bracket closes before it opens, as in `a, 1) (1, b`.
func joinsTransitions(text string) bool {
	closes := strings.IndexByte(text, ')')
	return closes >= 0 && !strings.Contains(text[:closes], "(")
}

func (p *autReader) state(closer byte) (State, error) {
	at := p.at
	n, err := p.number(closer)
	if err == nil && (n >= p.states || n >= maxSize) {
		err = p.checkState(n, at)
	}
	return State(n), err
}

func (p *autReader) checkState(n uint64, at int) error {
	p.at = at
	switch p.skipSpace(); {
	case n >= p.states:
		return p.errorf("there is no state %d: the header has %d states, numbered from 0", n, p.states)
	case n >= maxSize:
		return p.errorf("state %d is past the limit of %d states", n, uint64(maxSize))
	}
	return nil
}

// number reads a natural number and the punctuation after it.
func (p *autReader) number(closer byte) (uint64, error) {
	p.skipSpace()
	var n uint64
	end := p.at
	for ; end < len(p.line) && p.line[end]-'0' <= 9; end++ {
		n = n*10 + uint64(p.line[end]-'0')
	}
	switch {
	case end == p.at:
		return 0, p.unexpected("a number")
	case end-p.at > maxDigits:
		return 0, p.errorf("the number has more than %d digits", maxDigits)
	}
	p.at = end
	return n, p.expect(closer)
}

func (p *autReader) expect(c byte) error {
	if p.skipSpace(); p.at < len(p.line) && p.line[p.at] == c {
		p.at++
		return nil
	}
	if rest := p.line[p.at:]; c != '(' && bytes.HasPrefix(bytes.TrimLeft(rest, "0123456789"), []byte("/")) {
		return p.errorf("probabilistic transition systems are not supported")
	}
	return p.unexpected(`"` + string(c) + `"`)
}

func (p *autReader) endOfLine() error {
	if p.skipSpace(); p.at < len(p.line) {
		return p.unexpected("the end of the line")
	}
	return nil
}

func (p *autReader) skipSpace() {
	for p.at < len(p.line) && (p.line[p.at] == ' ' || p.line[p.at] == '\t') {
		p.at++
	}
}

func (p *autReader) unexpected(wanted string) error {
	if p.at == len(p.line) {
		return p.errorf("found the end of the line, wanted %s", wanted)
	}
	r, _ := utf8.DecodeRune(p.line[p.at:])
	if r == '\r' {
		return p.errorf("found a carriage return without a line feed; save the file with LF or CRLF line ends")
	}
	return p.errorf("found %q, wanted %s", string(r), wanted)
}

func (p *autReader) place() diag.Place {
	return diag.Place{File: p.opts.Name, Line: p.lineNumber, Column: utf8.RuneCount(p.line[:p.at]) + 1, Text: string(p.line)}
}

func (p *autReader) errorf(format string, args ...any) error {
	return &diag.Error{Place: p.place(), Message: fmt.Sprintf(format, args...)}
}
