package workbench

// What the editor asks about a text.

import (
	"context"

	"ccscheck/ccs"
)

func (s *Server) editingRoutes() routes {
	return routes{"format": quick(s, s.format)}
}

func (s *Server) format(ctx context.Context, d document) (document, error) {
	text, err := ccs.Format(ctx, d.Name, d.Text, ccs.Options{Files: s.files(d)})
	return document{Name: d.Name, Text: text}, err
}
