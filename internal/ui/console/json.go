package console

// A command's report is held until the command ends, so that it can list every problem.

import (
	"bytes"
	"encoding/json"
	"io"

	"ccscheck/internal/base/release"
)

// common holds the fields that end every report. Their names are a contract: add, but never change.
type common struct {
	Version  string            `json:"version"`
	Defines  map[string]string `json:"defines"`
	Problems []Problem         `json:"problems"`
}

func encode[Value any](w io.Writer, value Value) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// PrintJSON sets the report that [Console.FinishJSON] prints. It must encode as an object with a field.
func PrintJSON[Report any](c *Console, report Report) error {
	var compact bytes.Buffer
	if err := encode(&compact, report); err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.report, c.PrintedJSON = &compact, true
	return nil
}

// FinishJSON prints the report, if there is one, indented. It adds the version, the values of -D and the problems.
func (c *Console) FinishJSON(defines map[string]string) {
	if defines == nil {
		defines = map[string]string{}
	}
	var rest, indented bytes.Buffer
	_ = encode(&rest, common{release.Version(), defines, c.Problems()}) // strings and numbers always encode
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.report == nil {
		return
	}
	c.report.Truncate(c.report.Len() - len("}\n"))
	c.report.WriteString("," + rest.String()[len("{"):])
	indented.Grow(3 * c.report.Len())                      // a long trace would otherwise be copied many times over
	_ = json.Indent(&indented, c.report.Bytes(), "", "  ") // both halves were just encoded
	c.ClearProgress()
	_, _ = indented.WriteTo(c.Out) // the stream keeps its error
}

// PrintJSONLine prints a report at once, on one line.
func PrintJSONLine[Report any](c *Console, report Report) {
	c.PrintedJSON = true
	_ = encode(c.Out, report) // reports always encode, and the stream keeps its own error
}
