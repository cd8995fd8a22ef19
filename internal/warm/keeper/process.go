package keeper

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/twsrun/twsrun/internal/warm"
	"github.com/twsrun/twsrun/internal/worker"
)

// patience lets a process stop Spark and remove its files.
const patience = 15 * time.Second

type process struct {
	kind, setup        string
	cmd                *exec.Cmd
	stdin, stdout, log *os.File
	exited             chan struct{}
	loans              int
}

func setupOf(r warm.Request) string { return fmt.Sprintf("%q", r) }

func start(r warm.Request, home warm.Home) (_ *process, err error) {
	p := &process{kind: r.Kind, setup: setupOf(r), exited: make(chan struct{})}
	defer func() {
		if err != nil {
			p.closeFiles()
		}
	}()
	if p.log, err = newLog(home); err != nil {
		return nil, err
	}
	var itsStdin, itsStdout *os.File
	if itsStdin, p.stdin, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer itsStdin.Close()
	if p.stdout, itsStdout, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer itsStdout.Close()
	p.cmd = &exec.Cmd{Path: r.Path, Args: r.Args, Dir: r.Dir, Env: r.Env, Stdin: itsStdin, Stdout: itsStdout,
		Stderr: p.log}
	worker.Detach(p.cmd)
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // the outcome is in ProcessState
		close(p.exited)
	}()
	return p, nil
}

// newLog returns a file without a name. A pipe would fill up while no run reads it.
func newLog(home warm.Home) (*os.File, error) {
	file, err := os.CreateTemp(string(home), "log")
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(file.Name(), os.O_RDWR|os.O_APPEND, 0)
	return log, errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func (p *process) offer(conn *net.UnixConn) error {
	p.loans++
	if p.loans > 1 {
		_ = p.log.Truncate(0) // or else the run is shown what an earlier one has printed
	}
	return warm.Offer{IsNew: p.loans == 1}.Send(conn, p.stdin, p.stdout, p.log)
}

// end ends the process and all that it has started, and says how it has ended.
func (p *process) end(patience time.Duration) string {
	worker.End(p.cmd.Process, p.stdin, p.exited, patience)
	p.closeFiles()
	return p.cmd.ProcessState.String()
}

func (p *process) closeFiles() {
	_ = errors.Join(p.stdin.Close(), p.stdout.Close(), p.log.Close()) // some are closed already, or were never opened
}
