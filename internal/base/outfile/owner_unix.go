//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"syscall"
)

// inherit gives a draft the earlier file's owner and group, as far as this user may, and returns its permissions.
// If the group cannot be kept, the new one gets no more than everybody has.
func inherit(draft string, earlier fs.FileInfo) fs.FileMode {
	mode := earlier.Mode().Perm()
	owner, ok := earlier.Sys().(*syscall.Stat_t)
	if !ok {
		return mode
	}
	_ = os.Chown(draft, int(owner.Uid), -1) // only an administrator can give a file away
	if os.Chown(draft, -1, int(owner.Gid)) != nil {
		return mode&^0o070 | mode&0o007<<3
	}
	return mode
}
