package format

// Collects lines, and lines up the comments at their ends.

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const (
	// remarkGap is the least space before a comment that ends a line.
	remarkGap = 3
	// maxRagged is how much lines may differ in width and still have their comments lined up.
	maxRagged = 16
)

type line struct {
	indent int
	text   []byte
	remark string // the comment at its end
}

func (l line) width() int {
	return l.indent + utf8.RuneCount(l.text[bytes.LastIndexByte(l.text, '\n')+1:])
}

type page struct {
	done    []line
	current line
}

func (p *page) add(text string) { p.current.text = append(p.current.text, text...) }

// space adds one, unless the line is empty.
func (p *page) space() {
	if len(p.current.text) > 0 {
		p.add(" ")
	}
}

func (p *page) comment(c comment) {
	if c.endsLine() && len(p.current.text) > 0 {
		p.current.remark = c.text
		return
	}
	p.space()
	p.add(c.text)
}

// breakLine ends the line if there are any breaks. More than one leave an empty line, except at the top.
func (p *page) breakLine(breaks int, indent int32) {
	if breaks == 0 || len(p.current.text) == 0 {
		return
	}
	p.done = append(p.done, p.current)
	if breaks > 1 {
		p.done = append(p.done, line{})
	}
	p.current = line{indent: min(int(indent), maxIndent)}
}

// String ends the page, and gives its text.
func (p *page) String() string {
	p.current.text = bytes.TrimRight(p.current.text, " ")
	p.breakLine(1, 0)
	lines := p.done
	if n := len(lines); n > 0 && len(lines[n-1].text) == 0 {
		lines = lines[:n-1]
	}
	var text strings.Builder
	for len(lines) > 0 {
		n, widest := aligned(lines)
		for _, l := range lines[:n] {
			text.WriteString(strings.Repeat(" ", l.indent))
			text.Write(l.text)
			if l.remark != "" {
				text.WriteString(strings.Repeat(" ", widest-l.width()+remarkGap))
				text.WriteString(l.remark)
			}
			text.WriteByte('\n')
		}
		lines = lines[n:]
	}
	return text.String()
}

// aligned counts the first lines whose remarks go in one column, and gives the width of the widest.
func aligned(lines []line) (n, widest int) {
	widest = lines[0].width()
	narrowest := widest
	for n = 1; n < len(lines) && lines[0].remark != "" && lines[n].remark != ""; n++ {
		width := lines[n].width()
		if max(widest, width)-min(narrowest, width) > maxRagged {
			break
		}
		narrowest, widest = min(narrowest, width), max(widest, width)
	}
	return n, widest
}
