// Package game lets a user play against the checker's winning strategy: the strong and the weak
// bisimulation game, and the game of a formula. The user always has the side that loses.
package game

import (
	"context"

	"ccscheck/internal/draw/scene"
)

// A Game belongs to one goroutine at a time.
type Game interface {
	// Play gives the turn that follows some choices, made from the start. Each indexes the
	// choices of the turn before it. The checker always answers the same choices in the same way.
	Play(ctx context.Context, choices []int) (Turn, error)
	// PlayFrom is like Play, but lists the choices from the one with the index first.
	PlayFrom(ctx context.Context, choices []int, first int) (Turn, error)
	Close()
}

// A Turn is all that the user sees of a game.
type Turn struct {
	// Rules says who has which part, and how the user would win.
	Rules string `json:"rules"`
	// Sides holds the left and the right process, or the one of a formula.
	Sides []Side `json:"sides"`
	// Formula is the part of the formula that is now at stake, and Legend defines the names in it.
	Formula string   `json:"formula,omitempty"`
	Legend  []string `json:"legend,omitempty"`
	// Log holds the latest moves, and Earlier counts those before them.
	Log     []Entry `json:"log"`
	Earlier int     `json:"earlier,omitempty"`
	// Prompt says what the user must choose or, if Over, why the user has lost.
	Prompt string `json:"prompt"`
	Over   bool   `json:"over"`
	// Reasons says, once a formula's game is over, which part of the author's text it ended in, and which values decided it.
	Reasons []Reason `json:"reasons,omitempty"`
	Choices []Choice `json:"choices"`
	// First is the index of the first choice that is listed, and More counts those after the last.
	// Next, unless it is 0, is the index from which [Game.PlayFrom] lists more of them.
	First int `json:"first,omitempty"`
	More  int `json:"more,omitempty"`
	Next  int `json:"next,omitempty"`
}

// A Reason is a part of a formula as it was written, with the values of its variables, and its file:line:column.
type Reason struct {
	Text     string `json:"text"`
	Position string `json:"position"`
}

// A Side is an agent as it was written, and the process that it has become in this play.
type Side struct {
	Agent string `json:"agent"`
	State string `json:"state"`
	// View is State for people, with what the side's last move changed.
	View *scene.View `json:"view"`
}

// A Choice is a move that a player can make.
type Choice struct {
	// Side indexes [Turn.Sides].
	Side int `json:"side"`
	// Label and State are the step taken and its target. They are empty if the process stays as it is.
	Label string `json:"label,omitempty"`
	State string `json:"state,omitempty"`
	// Text and View are the same for people: the step in the terms of its file, and what it changes.
	Text string      `json:"text,omitempty"`
	View *scene.View `json:"view,omitempty"`
	// Formula is the part of the formula that the game goes on with.
	Formula string `json:"formula,omitempty"`
	// Source is that part as its author wrote it, if that reads differently.
	Source string `json:"source,omitempty"`
	// Detail tells the choice from others of its turn that would read the same.
	Detail string `json:"detail,omitempty"`
}

// An Entry is a move that has been made.
type Entry struct {
	Choice
	ByUser bool `json:"byUser"`
}
