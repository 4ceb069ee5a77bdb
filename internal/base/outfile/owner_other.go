//go:build !unix

package outfile

import "io/fs"

// inherit returns the permissions for a draft that replaces the earlier file.
func inherit(_ string, earlier fs.FileInfo) fs.FileMode { return earlier.Mode().Perm() }
