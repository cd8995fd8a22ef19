package worker

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

func inherit(cmd *exec.Cmd, requests, replies *os.File) (string, error) {
	handles := []syscall.Handle{syscall.Handle(requests.Fd()), syscall.Handle(replies.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return "", err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: handles,
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
	}
	return fmt.Sprintf("%d,%d", handles[0], handles[1]), nil
}

func adopt(handle uintptr) *os.File {
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(handle, "twsrun")
}

// kill ends only the child; Python and Spark end when their input does.
func kill(p *os.Process) { _ = p.Kill() }

func killOwnGroup() { os.Exit(1) }

// Detach does nothing, as there are no process groups to kill by.
func Detach(*exec.Cmd) {}
