package console

import (
	"testing"

	"ccscheck/internal/draw/scene"
)

func TestMarksAreColoursOrElsePlainCharacters(t *testing.T) {
	text := scene.Text{{Text: "{"}, {Text: "gone 1", Mark: scene.Gone}, {Text: ","}, {Text: "'\x1b'", Mark: scene.Changed}, {Text: "}"}}
	for colour, want := range map[bool]string{
		false: "{«gone 1»,«'\ufffd'»}",
		true:  "{\x1b[31mgone 1\x1b[0m,\x1b[1;32m'\ufffd'\x1b[0m}",
	} {
		c := Console{Out: &Stream{colour: colour}}
		if got := c.PaintMarks(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
