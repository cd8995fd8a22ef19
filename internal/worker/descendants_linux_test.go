package worker_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/worker"
)

const daemonVar = "WORKER_TEST_DAEMON"

// A daemon is this binary, started in a new session by a process that has then ended.
func init() {
	switch os.Getenv(daemonVar) {
	case "parent":
		_ = startSelf("daemon", os.Stdout).Start() // if that fails, the test reads nothing
		os.Exit(0)
	case "daemon":
		_, _ = os.Stdout.WriteString("!")
		time.Sleep(giveUp)
		_, _ = os.Stdout.WriteString("it has outlived the worker")
		os.Exit(0)
	}
	deeds["daemon"] = func(_ *run.Loader, pipe string) any {
		out, err := os.OpenFile(pipe, os.O_WRONLY, 0)
		if err != nil {
			panic(err)
		}
		defer out.Close()
		return startSelf("parent", out).Run() == nil
	}
	deeds["stop"] = func(*run.Loader, string) any {
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		return hang()
	}
	deeds["kill"] = func(*run.Loader, string) any {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		return hang()
	}
}

const giveUp = 2 * time.Minute

func startSelf(role string, out *os.File) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), daemonVar+"="+role)
	cmd.Stdout = out
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// The daemon holds a pipe open, which therefore ends when the daemon does.
func TestNoDaemonOutlivesItsWorker(t *testing.T) {
	for name, end := range map[string]func(*testing.T, *worker.Worker){
		"that is closed": func(_ *testing.T, w *worker.Worker) { w.Close() },
		"that hangs": func(t *testing.T, w *worker.Worker) {
			w.Timeout = time.Millisecond
			dies(t, w, deed{Name: "hang"}, "timed out")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := start(t, worker.Worker{})
			path := filepath.Join(t.TempDir(), "pipe")
			if err := syscall.Mkfifo(path, 0o600); err != nil {
				t.Fatal(err)
			}
			pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
			if err != nil {
				t.Fatal(err)
			}
			defer pipe.Close()
			do(t, w, deed{Name: "daemon", Text: path})
			if _, err := pipe.Read(make([]byte, 1)); err != nil {
				t.Fatalf("the daemon has not started: %v", err)
			}
			end(t, w)
			if said, err := io.ReadAll(pipe); len(said) > 0 || err != nil {
				t.Errorf("%s, %v", said, err)
			}
		})
	}
}

func TestAChildThatCanNoLongerTellTheTimeIsEnded(t *testing.T) {
	dies(t, start(t, worker.Worker{Timeout: time.Millisecond}), deed{Name: "stop"}, "timed out after 1ms")
}

func TestAKilledChildMayHaveWantedMemory(t *testing.T) {
	dies(t, start(t, worker.Worker{}), deed{Name: "kill"}, "died (signal: killed), perhaps because memory ran out")
}
