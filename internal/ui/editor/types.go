package editor

import "ccscheck/internal/base/survey"

// A Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// A Location is a range in the text that [Analysis.Text] gives for a file.
type Location struct {
	// File is a name in [Options.Files], or example:NAME for a built-in file.
	File string
	Range
}

// A Kind is what a token is, or what a name stands for. Package survey lists the kinds.
type Kind = survey.Kind

// A Problem is an error or a warning in the analysed file.
type Problem struct {
	Range
	Warning bool
	Message string
	Related []Note
}

// A Note is another place that belongs to a problem. It may be in any file.
type Note struct {
	Location
	Message string
}

// An Edit replaces the text at a location.
type Edit struct {
	Location
	Text string
}

// A Hover tells of the name at a range. Its texts are plain, not markup.
type Hover struct {
	Range
	Kind Kind
	// Head is code: the start of the definition. Comment is its comment without the marks, or a built-in's description.
	Head, Comment string
}

// A Completion is a word that may stand at a place, with its head and comment as in a [Hover].
type Completion struct {
	Text          string
	Kind          Kind
	Head, Comment string
}

// An Item is a definition or a claim in an outline.
type Item struct {
	// Range is the whole of it, and holds Selection, which is its name or its verb.
	Range
	Selection Range
	// Name is never empty. That of a claim is its title, or else its text.
	Name     string
	Kind     Kind
	Children []Item
	// Claims holds the indices in Model.Claims of those that a claim stands for: one for each of its settings.
	// It is empty if the model does not load.
	Claims []int
}

// A Token is a piece of the text that has a colour. A comment may span lines.
type Token struct {
	Range
	Kind             Kind
	Defines, Builtin bool
}
