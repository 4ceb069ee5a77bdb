package lsp

// The protocol's nearest word for each kind of thing, and the colours of a text.

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"ccscheck/internal/base/survey"
	"ccscheck/internal/ui/editor"
)

// A look is how a kind is shown in the text, in a list of completions, and in an outline.
type look struct {
	colour     string
	completion protocol.CompletionItemKind
	symbol     protocol.SymbolKind
}

var looks = [...]look{
	survey.Keyword:     {"keyword", protocol.CompletionItemKindKeyword, protocol.SymbolKindKey},
	survey.Number:      {"number", protocol.CompletionItemKindValue, protocol.SymbolKindNumber},
	survey.String:      {"string", protocol.CompletionItemKindValue, protocol.SymbolKindString},
	survey.Comment:     {"comment", protocol.CompletionItemKindText, protocol.SymbolKindString},
	survey.Agent:       {"class", protocol.CompletionItemKindClass, protocol.SymbolKindClass},
	survey.Channel:     {"event", protocol.CompletionItemKindEvent, protocol.SymbolKindEvent},
	survey.Set:         {"struct", protocol.CompletionItemKindStruct, protocol.SymbolKindStruct},
	survey.Prop:        {"interface", protocol.CompletionItemKindInterface, protocol.SymbolKindInterface},
	survey.Constant:    {"variable", protocol.CompletionItemKindConstant, protocol.SymbolKindConstant},
	survey.Function:    {"function", protocol.CompletionItemKindFunction, protocol.SymbolKindFunction},
	survey.Enum:        {"enum", protocol.CompletionItemKindEnum, protocol.SymbolKindEnum},
	survey.Member:      {"enumMember", protocol.CompletionItemKindEnumMember, protocol.SymbolKindEnumMember},
	survey.Constructor: {"enumMember", protocol.CompletionItemKindConstructor, protocol.SymbolKindConstructor},
	survey.Field:       {"property", protocol.CompletionItemKindField, protocol.SymbolKindField},
	survey.Parameter:   {"parameter", protocol.CompletionItemKindVariable, protocol.SymbolKindVariable},
	survey.Variable:    {"variable", protocol.CompletionItemKindVariable, protocol.SymbolKindVariable},
	survey.Fixpoint:    {"typeParameter", protocol.CompletionItemKindTypeParameter, protocol.SymbolKindTypeParameter},
	survey.Thread:      {"class", protocol.CompletionItemKindClass, protocol.SymbolKindClass},
	survey.Macro:       {"macro", protocol.CompletionItemKindFunction, protocol.SymbolKindFunction},
	survey.Context:     {"namespace", protocol.CompletionItemKindModule, protocol.SymbolKindNamespace},
	survey.Shared:      {"property", protocol.CompletionItemKindVariable, protocol.SymbolKindVariable},
	survey.Signal:      {"event", protocol.CompletionItemKindEvent, protocol.SymbolKindEvent},
	survey.Label:       {"event", protocol.CompletionItemKindEvent, protocol.SymbolKindKey},
	survey.Claim:       {"", protocol.CompletionItemKindText, protocol.SymbolKindBoolean},
	survey.Import:      {"", protocol.CompletionItemKindFile, protocol.SymbolKindFile},
}

func lookOf(kind editor.Kind) look {
	if int(kind) < len(looks) && looks[kind].symbol != 0 {
		return looks[kind]
	}
	return look{"", protocol.CompletionItemKindText, protocol.SymbolKindObject}
}

// legend lists the colours, and the modifiers in the order of their bits.
func legend() protocol.SemanticTokensLegend {
	var colours []string
	for _, l := range looks {
		if l.colour != "" && !slices.Contains(colours, l.colour) {
			colours = append(colours, l.colour)
		}
	}
	return protocol.SemanticTokensLegend{TokenTypes: colours, TokenModifiers: []string{"declaration", "defaultLibrary", "readonly"}}
}

func modifiers(token editor.Token) (bits uint32) {
	for i, has := range [...]bool{token.Defines, token.Builtin, token.Kind == survey.Constant} {
		if has {
			bits |= 1 << i
		}
	}
	return bits
}

// colours gives five numbers for each line of each token: its line and column, counted from the one before, its length, colour and modifiers.
func (s *server) colours(ctx context.Context, p *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	v, err := s.view(ctx, p.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	colours, content := legend().TokenTypes, v.document.text.content
	data := []uint32{}
	var last protocol.Position
	for _, token := range v.Tokens() {
		colour := slices.Index(colours, lookOf(token.Kind).colour)
		for start := token.Start; colour >= 0 && start < token.End; {
			end := token.End
			if at := strings.IndexAny(content[start:end], "\r\n"); at >= 0 {
				end = start + at
			}
			if end > start {
				r := v.rangeOf(editor.Range{Start: start, End: end})
				if r.Start.Line > last.Line {
					last.Character = 0
				}
				data = append(data, r.Start.Line-last.Line, r.Start.Character-last.Character, r.End.Character-r.Start.Character, uint32(colour), modifiers(token))
				last = r.Start
			}
			start = end + 1
		}
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
