//go:build unix

package linda

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup lets killGroup reach what a wrapper such as `go run` starts. It also keeps Ctrl-C from
// the instances, whose deaths would otherwise be recorded as crashes.
func ownGroup(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) } // it may have just ended
