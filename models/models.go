// Package models holds the example models that are built into ccscheck.
// Wherever a file is read, example:NAME stands for NAME.ccs in [Files].
package models

import (
	"embed"
	"io/fs"
)

//go:embed */*.ccs
var files embed.FS

// Files gives the models, one folder for each family.
func Files() fs.FS { return files }
