package lsp

// Which method does what, and what the two sides tell each other at the start.

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"ccscheck/internal/base/release"
)

// answer gives the result of a request.
func (s *server) answer(ctx context.Context, method string, params []byte) ([]byte, error) {
	switch {
	case s.phase == starting && method == protocol.MethodInitialize:
		return call(ctx, params, s.initialize)
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	}
	s.dropStale()
	switch method {
	case protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
	case protocol.MethodShutdown:
		s.shutdown(ctx)
		return []byte("null"), nil
	case protocol.MethodTextDocumentDefinition:
		return call(ctx, params, s.definition)
	case protocol.MethodTextDocumentReferences:
		return call(ctx, params, s.references)
	case protocol.MethodTextDocumentPrepareRename:
		return call(ctx, params, s.prepareRename)
	case protocol.MethodTextDocumentRename:
		return call(ctx, params, s.rename)
	case protocol.MethodTextDocumentHover:
		return call(ctx, params, s.hover)
	case protocol.MethodTextDocumentCompletion:
		return call(ctx, params, s.complete)
	case protocol.MethodTextDocumentDocumentSymbol:
		return call(ctx, params, s.outline)
	case protocol.MethodTextDocumentSemanticTokensFull:
		return call(ctx, params, s.colours)
	case protocol.MethodTextDocumentFormatting:
		return call(ctx, params, s.format)
	case protocol.MethodTextDocumentCodeLens:
		return call(ctx, params, s.lenses)
	case protocol.MethodTextDocumentCodeAction:
		return call(ctx, params, s.actions)
	case protocol.MethodWorkspaceExecuteCommand:
		return call(ctx, params, s.execute)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", method)
}

// heed handles a notification. The protocol has one dropped if it is unknown, early or late.
func (s *server) heed(method string, params []byte) error {
	if s.phase != serving {
		return nil
	}
	defer s.dropStale()
	switch method {
	case protocol.MethodTextDocumentDidOpen:
		return tell(params, s.open)
	case protocol.MethodTextDocumentDidChange:
		return tell(params, s.change)
	case protocol.MethodTextDocumentDidClose:
		return tell(params, s.close)
	}
	return nil
}

func decode[Params any](encoded []byte) (*Params, error) {
	params := new(Params)
	if err := protocol.Unmarshal(encoded, params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return params, nil
}

func call[Params, Result any](ctx context.Context, encoded []byte, method func(context.Context, *Params) (Result, error)) ([]byte, error) {
	params, err := decode[Params](encoded)
	if err != nil {
		return nil, err
	}
	ctx, stop := forReading(ctx)
	defer stop()
	result, err := method(ctx, params)
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(&result)
}

func tell[Params any](encoded []byte, method func(*Params) error) error {
	params, err := decode[Params](encoded)
	if err != nil {
		return err
	}
	return method(params)
}

// A client is what the server knows of the editor.
type client struct {
	folders                           []string
	markdown, nestedOutline           bool
	refreshesLenses, refreshesColours bool
}

func clientOf(p *protocol.InitializeParams) (c client) {
	folders, _ := p.WorkspaceFolders.Get()
	if root := p.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // older editors give only this
		folders = append(folders, protocol.WorkspaceFolder{URI: *root})
	}
	for _, folder := range folders {
		if folder.URI.IsFile() {
			c.folders = append(c.folders, folder.URI.FsPath())
		}
	}
	document, workspace := orZero(p.Capabilities.TextDocument), orZero(p.Capabilities.Workspace)
	c.markdown = slices.Contains(orZero(document.Hover).ContentFormat, protocol.MarkupKindMarkdown)
	c.nestedOutline = orZero(orZero(document.DocumentSymbol).HierarchicalDocumentSymbolSupport)
	c.refreshesLenses = orZero(orZero(workspace.CodeLens).RefreshSupport)
	c.refreshesColours = orZero(orZero(workspace.SemanticTokens).RefreshSupport)
	return c
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

func (s *server) initialize(_ context.Context, p *protocol.InitializeParams) (protocol.InitializeResult, error) {
	s.phase, s.client = serving, clientOf(p)
	yes := protocol.Boolean(true)
	return protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "ccscheck", Version: protocol.NewOptional(release.Version())},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:           &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental)},
			DefinitionProvider:         yes,
			ReferencesProvider:         yes,
			RenameProvider:             &protocol.RenameOptions{PrepareProvider: new(true)},
			HoverProvider:              yes,
			CompletionProvider:         &protocol.CompletionOptions{},
			DocumentSymbolProvider:     yes,
			SemanticTokensProvider:     &protocol.SemanticTokensOptions{Legend: legend(), Full: yes},
			DocumentFormattingProvider: yes,
			CodeLensProvider:           &protocol.CodeLensOptions{},
			CodeActionProvider:         yes,
			ExecuteCommandProvider:     protocol.ExecuteCommandOptions{Commands: []string{runCommand, stopCommand}},
		},
	}, nil
}

// shutdown sends the diagnostics that are owed, for a client that sent all its messages at once.
func (s *server) shutdown(ctx context.Context) {
	for s.catchUp(ctx) {
	}
	for _, d := range s.documents {
		d.forget()
	}
	clear(s.documents)
	s.phase = shutDown
}
