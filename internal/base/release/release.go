// Package release says which build of ccscheck is running.
package release

import (
	"cmp"
	"runtime/debug"
)

// Version gives what the go command recorded: a tag, or else the time and hash of a commit, with "+dirty" if the
// checkout had changes. It is "(devel)" for a build that knew of no commit, as with `go run`.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	if info == nil {
		return "(devel)"
	}
	return cmp.Or(info.Main.Version, "(devel)")
}
