package main

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"ccscheck/benchmarks/internal/measure"
)

// A cell is a figure as people read it and as CSV holds it. The zero cell is blank.
type cell struct{ text, raw string }

func textCell(text string) cell { return cell{text, text} }
func truthCell(b bool) cell     { return textCell(strconv.FormatBool(b)) }
func countCell(n int64) cell    { return cell{humanize.Comma(n), strconv.FormatInt(n, 10)} }

// numberCell shows three significant digits, and every digit before the point.
func numberCell(x float64) cell {
	if !measured(x) {
		return cell{}
	}
	text := humanize.Comma(int64(math.Round(x)))
	if x < 100 {
		text = strconv.FormatFloat(x, 'f', 2-int(math.Floor(math.Log10(x))), 64)
	}
	return cell{text, strconv.FormatFloat(x, 'g', 6, 64)}
}

func timeCell(c measure.Cost) cell {
	seconds := numberCell(c.Wall.Seconds())
	switch {
	case c.TimedOut:
		seconds.text = fmt.Sprintf("over %g s", c.Wall.Seconds())
	case c.Wall.Seconds() < 1:
		seconds.text = numberCell(c.Wall.Seconds()*1000).text + " ms"
	default:
		seconds.text += " s"
	}
	return seconds
}

func memoryCell(c measure.Cost) cell {
	if c.Peak == 0 {
		return cell{}
	}
	memory := cell{numberCell(float64(c.Peak)/humanize.MByte).text + " MB", strconv.FormatInt(c.Peak, 10)}
	if c.TimedOut {
		return memory.qualified("over")
	}
	return memory
}

// qualified marks a figure as a bound.
func (c cell) qualified(word string) cell {
	if c.text != "" {
		c.text = word + " " + c.text
	}
	return c
}
