package draw

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"
)

// A picture is an SVG document read back.
type picture struct {
	Width  float64 `xml:"width,attr"`
	Height float64 `xml:"height,attr"`
	Groups []group `xml:"g"`
}

type group struct {
	Class   string  `xml:"class,attr"`
	Title   string  `xml:"title"`
	Texts   []shape `xml:"text"`
	Paths   []shape `xml:"path"`
	Circles []shape `xml:"circle"`
}

type shape struct {
	Text   string  `xml:",chardata"`
	X      float64 `xml:"x,attr"`
	Y      float64 `xml:"y,attr"`
	Anchor anchor  `xml:"text-anchor,attr"`
	CX     float64 `xml:"cx,attr"`
	CY     float64 `xml:"cy,attr"`
	R      float64 `xml:"r,attr"`
	D      string  `xml:"d,attr"`
	Stroke string  `xml:"stroke,attr"`
	Dashes string  `xml:"stroke-dasharray,attr"`
}

func parse(t *testing.T, svg string) picture {
	t.Helper()
	var p picture
	if err := xml.Unmarshal([]byte(svg), &p); err != nil {
		t.Fatal(err)
	}
	for _, bad := range []string{"<script", "NaN", "Inf"} {
		if strings.Contains(svg, bad) {
			t.Fatalf("the picture holds %q", bad)
		}
	}
	return p
}

func (p picture) all(class string) []group {
	var groups []group
	for _, g := range p.Groups {
		if g.Class == class {
			groups = append(groups, g)
		}
	}
	return groups
}

// bounds gives the corners of a circle or a text.
func (s shape) bounds() (from, to point) {
	if s.R > 0 {
		return point{s.CX - s.R, s.CY - s.R}, point{s.CX + s.R, s.CY + s.R}
	}
	width := textWidth(s.Text)
	left := s.X - width*map[anchor]float64{atMiddle: 0.5, atEnd: 1}[s.Anchor]
	return point{left, s.Y - fontSize + 2}, point{left + width, s.Y + 3}
}

// checkApart fails if shapes overlap or leave the picture.
func (p picture) checkApart(t *testing.T, shapes []shape) {
	t.Helper()
	corners := make([][2]point, len(shapes))
	for i, s := range shapes {
		from, to := s.bounds()
		if from.x < 0 || from.y < 0 || to.x > p.Width || to.y > p.Height {
			t.Fatalf("%+v is outside the picture", s)
		}
		for j, other := range corners[:i] {
			if from.x < other[1].x && other[0].x < to.x && from.y < other[1].y && other[0].y < to.y {
				t.Fatalf("%+v overlaps %+v", s, shapes[j])
			}
		}
		corners[i] = [2]point{from, to}
	}
}

var awkward = []struct{ text, want string }{
	{`'say("a\b")`, `'say("a\b")`},
	{"<script>alert(1)</script>", "<script>alert(1)</script>"},
	{"]]> &amp; %s -->", "]]> &amp; %s -->"},
	{"a\x00\x1b[2J\n\tb", "a\ufffd\ufffd[2J\ufffd b"},
	{"bad\xff\u202e", "bad\ufffd\ufffd"},
	{"送信", "送信"},
	{"", ""},
}

var errFull = errors.New("full")

type fullWriter struct{}

func (fullWriter) Write([]byte) (int, error) { return 0, errFull }
