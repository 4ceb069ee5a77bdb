package lsp

// What helps while one writes: hovers, completion, the outline and formatting.

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"ccscheck/internal/ui/editor"
)

func (d *document) language() string {
	if strings.EqualFold(filepath.Ext(d.name), ".svl") {
		return "svl"
	}
	return "ccs"
}

// A passage is some of a user's text, and its language.
type passage struct{ language, text string }

// quote shows passages as they were typed. In Markdown, only a fenced block does that.
func (c client) quote(passages ...passage) *protocol.MarkupContent {
	var parts []string
	for _, p := range passages {
		switch {
		case p.text == "":
		case c.markdown:
			fence := strings.Repeat("`", max(3, longestRun(p.text, '`')+1))
			parts = append(parts, fence+p.language+"\n"+p.text+"\n"+fence)
		default:
			parts = append(parts, p.text)
		}
	}
	if c.markdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(parts, "\n")}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(parts, "\n\n")}
}

func longestRun(text string, of rune) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != of }) {
		longest = max(longest, len(run))
	}
	return longest
}

func (s *server) hover(ctx context.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	v, offset, err := s.viewAt(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	h, found := v.Hover(offset)
	if !found {
		return nil, nil
	}
	contents := s.client.quote(passage{v.document.language(), h.Head}, passage{"text", h.Comment})
	return &protocol.Hover{Contents: contents, Range: new(v.rangeOf(h.Range))}, nil
}

func (s *server) complete(ctx context.Context, p *protocol.CompletionParams) (items []protocol.CompletionItem, err error) {
	v, offset, err := s.viewAt(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	typed, words, err := v.Complete(ctx, offset)
	replaced := v.rangeOf(typed)
	for _, word := range words {
		item := protocol.CompletionItem{Label: word.Text, Kind: lookOf(word.Kind).completion, TextEdit: &protocol.TextEdit{Range: replaced, NewText: word.Text}}
		if word.Head != "" {
			item.Detail.Set(word.Head)
		}
		if word.Comment != "" {
			item.Documentation = s.client.quote(passage{"text", word.Comment})
		}
		items = append(items, item)
	}
	return items, err
}

func (s *server) outline(ctx context.Context, p *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	v, err := s.view(ctx, p.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	if s.client.nestedOutline {
		return v.symbols(v.Outline()), nil
	}
	flat := protocol.SymbolInformationSlice{}
	for _, item := range flatten(v.Outline()) {
		flat = append(flat, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: item.Name, Kind: lookOf(item.Kind).symbol},
			Location:              protocol.Location{URI: v.document.uri, Range: v.rangeOf(item.Range)},
		})
	}
	return flat, nil
}

func (v *view) symbols(items []editor.Item) protocol.DocumentSymbolSlice {
	symbols := make(protocol.DocumentSymbolSlice, len(items))
	for i, item := range items {
		symbols[i] = protocol.DocumentSymbol{
			Name: item.Name, Detail: new(item.Kind.String()), Kind: lookOf(item.Kind).symbol,
			Range: v.rangeOf(item.Range), SelectionRange: v.rangeOf(item.Selection), Children: v.symbols(item.Children),
		}
	}
	return symbols
}

func flatten(items []editor.Item) (flat []editor.Item) {
	for _, item := range items {
		flat = append(append(flat, item), flatten(item.Children)...)
	}
	return flat
}

// format may be asked for at each save. So it does not complain of errors that are shown already, or of a program of threads.
func (s *server) format(ctx context.Context, p *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	v, err := s.view(ctx, p.TextDocument.URI)
	if err != nil || v.document.language() == "svl" {
		return nil, err
	}
	content := v.document.text.content
	formatted, err := v.Format(ctx)
	switch {
	case err != nil && slices.ContainsFunc(v.Problems(), func(p editor.Problem) bool { return !p.Warning }):
		return nil, nil
	case err != nil || formatted == content:
		return nil, err
	}
	return []protocol.TextEdit{{Range: v.rangeOf(editor.Range{End: len(content)}), NewText: formatted}}, nil
}
