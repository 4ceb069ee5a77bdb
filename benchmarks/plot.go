package main

import (
	"bytes"
	"image/color"
	"io"
	"math"
	"regexp"
	"strconv"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A figure has a row of plots for each series: sizes, time and memory.
type figure struct {
	axis   string
	series []series
}

type series struct {
	name    string
	samples []sample
}

// A curve is one quantity. It leaves out the samples for which that is 0.
type curve struct {
	name string
	of   func(sample) float64
}

func quotientCurve(r relation) curve {
	return curve{r.name, func(s sample) float64 { return float64(s.quotients[r]) }}
}

// A panel is one plot, with the way to label its powers of ten.
type panel struct {
	title  string
	label  func(float64) string
	curves []curve
}

var panels = []panel{
	{"size and quotients", func(y float64) string { return humanize.SI(y, "") }, []curve{
		{"states", func(s sample) float64 { return float64(s.States) }},
		{"transitions", func(s sample) float64 { return float64(s.Transitions) }},
		quotientCurve(strong), quotientCurve(branching), quotientCurve(weak),
	}},
	{"time to count", func(y float64) string { return humanize.SI(y, "s") }, []curve{
		{"", func(s sample) float64 { return s.Wall.Seconds() }},
	}},
	{"peak memory", func(y float64) string { return humanize.SI(y, "B") }, []curve{
		{"", func(s sample) float64 { return float64(s.Peak) }},
	}},
}

// palette is from Okabe and Ito's colours, which colour-blind readers can tell apart.
var palette = []color.RGBA{{0, 114, 178, 255}, {90, 90, 90, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}}

var extraDigits = regexp.MustCompile(`(\.\d\d)\d+`)

func (f figure) writeSVG(w io.Writer) error {
	plots := make([][]*plot.Plot, len(f.series))
	for i, s := range f.series {
		for _, panel := range panels {
			p, err := panel.plot(f.axis, s)
			if err != nil {
				return err
			}
			plots[i] = append(plots[i], p)
		}
	}
	svg := vgsvg.New(vg.Length(240*len(panels)), vg.Length(220*len(plots)))
	page := draw.New(svg)
	page.SetColor(color.White)
	page.Fill(page.Path())
	tiles := draw.Tiles{Rows: len(plots), Cols: len(panels), PadX: 14, PadY: 14, PadTop: 6, PadBottom: 6, PadLeft: 6, PadRight: 10}
	for i, canvases := range plot.Align(plots, tiles, page) {
		for j, canvas := range canvases {
			plots[i][j].Draw(canvas)
		}
	}
	var text bytes.Buffer
	if _, err := svg.WriteTo(&text); err != nil {
		return err
	}
	// Round the coordinates, and name a font for readers who lack Liberation.
	small := extraDigits.ReplaceAll(text.Bytes(), []byte("$1"))
	small = bytes.ReplaceAll(small, []byte("font-variant:normal;font-weight:normal;font-style:normal;"), nil)
	_, err := w.Write(bytes.ReplaceAll(small, []byte("Liberation Sans"), []byte("Arial,sans-serif")))
	return err
}

func (panel panel) plot(axis string, s series) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text = s.name+": "+panel.title, axis
	p.Legend.Top, p.Legend.Left, p.Legend.Padding = true, true, 2
	p.Title.TextStyle.Font = sans(11)
	p.X.Label.TextStyle.Font = sans(10)
	p.X.Tick.Label.Font, p.Y.Tick.Label.Font, p.Legend.TextStyle.Font = sans(9), sans(9), sans(9)

	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 225}
	p.Add(grid)
	for i, c := range panel.curves {
		var points plotter.XYs
		for _, sample := range s.samples {
			if y := c.of(sample); y > 0 {
				points = append(points, plotter.XY{X: float64(sample.at), Y: y})
			}
		}
		if points == nil {
			continue
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		// Curves often coincide, so each has its own dashes and marks.
		line.Color, line.Dashes, line.Width = palette[i], plotutil.Dashes(i), 1.2
		marks.Color, marks.Shape = palette[i], plotutil.Shape(i)
		p.Add(line, marks)
		if c.name != "" {
			p.Legend.Add(c.name, line, marks)
		}
	}
	p.X.Tick.Marker = sizeTicks(s.samples)
	if p.Y.Min > p.Y.Max { // nothing was measured
		p.HideAxes()
		return p, nil
	}
	low, high := int(math.Floor(math.Log10(p.Y.Min))), int(math.Floor(math.Log10(p.Y.Max)))+1
	if len(panel.curves) > 1 {
		high += (high - low + 2) / 3 // room for the legend
	}
	var ticks plot.ConstantTicks
	for power := low; power <= high; power++ {
		ticks = append(ticks, plot.Tick{Value: math.Pow10(power), Label: panel.label(math.Pow10(power))})
	}
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, ticks
	p.Y.Min, p.Y.Max = math.Pow10(low), math.Pow10(high)
	return p, nil
}

// sizeTicks marks each size, and labels those that are not crowded by the last label.
func sizeTicks(samples []sample) (ticks plot.ConstantTicks) {
	span, next := samples[len(samples)-1].at-samples[0].at, samples[0].at
	for _, s := range samples {
		tick := plot.Tick{Value: float64(s.at)}
		if s.at >= next {
			tick.Label, next = strconv.Itoa(s.at), s.at+span/16
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

func sans(points font.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: points}
}
