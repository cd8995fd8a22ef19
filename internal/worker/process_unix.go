//go:build unix

package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// Detach gives a child a process group of its own. Ctrl-C then reaches only the parent, and one signal ends all that
// the child has started.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// inherit passes the pipes on to a child that is detached.
func inherit(cmd *exec.Cmd, requests, replies *os.File) (string, error) {
	cmd.ExtraFiles = []*os.File{requests, replies}
	Detach(cmd)
	return "3,4", nil
}

func adopt(fd uintptr) *os.File {
	syscall.CloseOnExec(int(fd))
	return os.NewFile(fd, "twsrun")
}

// kill ends a process and all that it has started.
func kill(p *os.Process) {
	if p.Signal(syscall.Signal(0)) == nil { // or else its number may be another's by now
		killDescendants(p.Pid)
	}
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // it may be gone already
}

func killOwnGroup() {
	killDescendants(os.Getpid())
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(1)
}
