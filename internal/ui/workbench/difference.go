package workbench

import (
	"context"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

type differenceRequest struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// A diffLine has its number in each text that has it, and otherwise 0.
type diffLine struct {
	Old  int    `json:"old"`
	New  int    `json:"new"`
	Text string `json:"text"`
}

// difference gives each stretch in which two texts differ, with a few lines around it.
func (*Server) difference(_ context.Context, r differenceRequest) ([][]diffLine, error) {
	hunks, next := [][]diffLine{}, diffLine{}
	unified := diff.Diff("old", []byte(endLine(r.Old)), "new", []byte(endLine(r.New)))
	for line := range strings.Lines(string(unified)) {
		if line[0] == '@' {
			if _, err := fmt.Sscanf(line, "@@ -%d,%d +%d", &next.Old, new(int), &next.New); err != nil {
				return nil, err
			}
			hunks = append(hunks, nil)
		} else if last := len(hunks) - 1; last >= 0 {
			shown := diffLine{Text: line[1 : len(line)-1]}
			if line[0] != '+' {
				shown.Old = next.Old
				next.Old++
			}
			if line[0] != '-' {
				shown.New = next.New
				next.New++
			}
			hunks[last] = append(hunks[last], shown)
		}
	}
	return hunks, nil
}

// endLine keeps a last line from showing as changed when only more lines follow it.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
