// Package worker does tasks in a child process, because users' code can print,
// hang, call os.Exit or die of a fatal error. A child does one task at a time, so
// whatever happens to it has one culprit. Requests and replies go over pipes of
// their own, and what the child prints is captured.
package worker

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
)

// envVar tells a child that it is one, and where its pipes are.
const envVar = "TWSRUN_WORKER"

// shared is the folder of all this process's workers. One of them makes it, if it needs to.
var shared = filepath.Join(os.TempDir(), "twsrun-shared-"+rand.Text())

// Tidy removes what the workers have shared. They must have ended.
func Tidy() { _ = os.RemoveAll(shared) } // it is temporary

// grace is how long after its time-out a child has to say where it hangs.
const grace = 3 * time.Second

// Progress is how far a task is.
type Progress struct{ Step, Rows int64 }

// Worker is a child process, which is started when it is needed and again
// after it has died. It is for one goroutine.
type Worker struct {
	Timeout      time.Duration              // for each task; 0 is none
	SparkTimeout time.Duration              // in its place for a scenario with a query, unless it is 0
	OnProgress   func(suite.Case, Progress) // may be nil
	Program      string                     // the twsrun to start, if it is not this one
	Env          []string                   // further variables

	child *child
}

type child struct {
	cmd      *exec.Cmd
	requests *os.File
	replies  *os.File
	enc      *gob.Encoder
	dec      *gob.Decoder
	output   *capture
	tasks    int
	exited   chan struct{}
	leakers  []string // the scenarios that have left a goroutine running in it
}

func (w *Worker) start() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var ends [3][2]*os.File // requests, replies, output; read end, write end
	for i := range ends {
		if ends[i][0], ends[i][1], err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	c := &child{
		cmd:      exec.Command(cmp.Or(w.Program, self), os.Args[1:]...),
		requests: ends[0][1],
		replies:  ends[1][0],
		exited:   make(chan struct{}),
	}
	c.cmd.Stdout, c.cmd.Stderr = ends[2][1], ends[2][1]
	handles, err := inherit(c.cmd, ends[0][0], ends[1][1])
	if err == nil {
		c.cmd.Env = slices.Concat(os.Environ(), w.Env, []string{envVar + "=" + handles, run.SharedVar + "=" + shared})
		err = c.cmd.Start()
	}
	if err := errors.Join(err, ends[0][0].Close(), ends[1][1].Close(), ends[2][1].Close()); err != nil {
		return nil, fmt.Errorf("cannot start a process to run scenarios: %w", err)
	}
	c.enc = gob.NewEncoder(c.requests)
	c.dec = gob.NewDecoder(bufio.NewReader(c.replies))
	c.output = newCapture(ends[2][0])
	go func() {
		_ = c.cmd.Wait() // the outcome is in ProcessState
		close(c.exited)
	}()
	return c, nil
}

// stop ends the child and everything that it has started.
func (c *child) stop(patience time.Duration) {
	End(c.cmd.Process, c.requests, c.exited, patience)
	_ = c.replies.Close()
}

// End closes the input of a process, which tells it to end. When it has exited, or patience has run out,
// it is killed with all that it has started.
func End(p *os.Process, input *os.File, exited <-chan struct{}, patience time.Duration) {
	_ = input.Close() // it may be closed already
	select {
	case <-exited:
	case <-time.After(patience):
	}
	kill(p)
	<-exited
}

// Close ends the child.
func (w *Worker) Close() {
	if w.child != nil {
		w.child.stop(closePatience)
		w.child = nil
	}
}

// closePatience lets a child stop Spark and remove its files.
const closePatience = 20 * time.Second

// Do has the child do a task. If the child hangs or dies, the reply says so.
// An error means that there is no reply: ctx has ended, or no child starts.
func (w *Worker) Do(ctx context.Context, task run.Task) (run.Reply, error) {
	if err := ctx.Err(); err != nil {
		return run.Reply{}, err
	}
	if w.child == nil {
		var err error
		if w.child, err = w.start(); err != nil {
			return run.Reply{}, err
		}
	}
	c := w.child
	c.tasks++
	spare := context.AfterFunc(ctx, func() { kill(c.cmd.Process) })
	defer func() {
		if wasKilled := !spare(); wasKilled && w.child == c { // just after its reply
			w.Close()
		}
	}()
	var timedOut atomic.Bool
	heard := func() {}
	if timeout := w.timeoutFor(task); timeout > 0 {
		// The child keeps the time itself. This is for one that can no longer tell.
		silence := time.AfterFunc(timeout+grace, func() {
			timedOut.Store(true)
			kill(c.cmd.Process)
		})
		defer silence.Stop()
		heard = func() { silence.Reset(timeout + grace) }
	}
	last, fallback := w.exchange(task, heard)
	if reply := last.Reply; reply != nil {
		if last.Leaked {
			c.leakers = append(c.leakers, subjectOf(task, reply).String())
		}
		if r := reply.Result; r != nil && (r.Bad() || reply.KeepPrinted) {
			r.Printed = c.output.ofTask(c.tasks)
		}
		return *reply, nil
	}
	c.stop(time.Second)
	w.child = nil
	if ctx.Err() != nil {
		return run.Reply{}, ctx.Err()
	}
	if fallback.Result == nil {
		fallback.Result = task.Subject().Result()
	}
	w.explainDeath(c, last, timedOut.Load(), w.timeoutFor(task), fallback.Result)
	if len(c.leakers) > 0 {
		return w.doAlone(ctx, task, fallback.Result.Problems[0].Title, c.leakers)
	}
	return fallback, nil
}

func subjectOf(task run.Task, reply *run.Reply) diag.Pos {
	if reply.Result != nil {
		return reply.Result.Pos
	}
	return task.Subject().Pos
}

// doAlone does a task again in a new child, since an earlier one may have brought down the last.
func (w *Worker) doAlone(ctx context.Context, task run.Task, death string, leakers []string) (run.Reply, error) {
	const most = 5
	reply, err := w.Do(ctx, task)
	if r := reply.Result; r != nil && w.child != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("this scenario was run again, because its process had died (%s); "+
			"the likely cause is a goroutine left running by an earlier scenario: %s",
			death, strings.Join(leakers[max(0, len(leakers)-most):], ", ")))
	}
	return reply, err
}

func (w *Worker) timeoutFor(task run.Task) time.Duration {
	if task.Subject().OnSpark {
		return cmp.Or(w.SparkTimeout, w.Timeout)
	}
	return w.Timeout
}

// exchange sends a task. It returns the last message about it, which has no
// reply if the child has died, and the last fallback.
func (w *Worker) exchange(task run.Task, heard func()) (last message, fallback run.Reply) {
	if w.child.enc.Encode(request{task, w.timeoutFor(task)}) != nil {
		return last, fallback
	}
	for last.Reply == nil && last.Stuck == "" {
		var m message
		if w.child.dec.Decode(&m) != nil {
			break
		}
		heard()
		last = m
		if m.Fallback != nil {
			fallback = *m.Fallback
		} else if m.Reply == nil && w.OnProgress != nil {
			w.OnProgress(task.Subject(), m.Progress)
		}
	}
	return last, fallback
}

// explainDeath fails the result of a task that its child did not survive.
func (w *Worker) explainDeath(c *child, last message, timedOut bool, timeout time.Duration, r *result.Result) {
	printed, crash := splitCrash(c.output.rest(c.tasks))
	r.Printed = printed
	p := result.Problem{Pos: r.Pos, Frames: userFrames(crash)}
	switch state := c.cmd.ProcessState; {
	case last.Starting && last.Stuck != "":
		p.Title = fmt.Sprintf("Python or the JVM has not started in %v; see `python` and `jvm` in twsrun.yaml", startLimit)
	case last.Stuck != "" || timedOut:
		p.Step = int(last.Step)
		p.Frames = userFrames(last.Stuck)
		p.Title = fmt.Sprintf("timed out after %v: the processor hangs, or needs a longer -timeout", timeout)
	case crash != "":
		cause, _, _ := strings.Cut(crash, "\n")
		p.Title = "the processor died: " + cause
	case state.Exited():
		p.Title = fmt.Sprintf("the processor exited, with status %d, as by os.Exit or log.Fatal; "+
			"return an error instead", state.ExitCode())
	default:
		p.Title = fmt.Sprintf("the processor died (%v), perhaps because memory ran out", state)
	}
	if c.tasks > 1 && last.Stuck == "" && !isGuarded(crash) {
		p.Reasons = []string{"if it passes alone, the cause is a timer or a goroutine from an earlier scenario"}
	}
	r.Fail(result.Failed, p)
}

// A request goes from parent to child.
type request struct {
	Task    run.Task
	Timeout time.Duration
}

// A message goes from child to parent. Those with nothing else tell of progress.
type message struct {
	Reply    *run.Reply
	Fallback *run.Reply // see run.Loader.Fallback
	Stuck    string     // the stacks of a task that has run out of time
	Starting bool       // the task waits for a guest to start
	Leaked   bool       // the task has left a goroutine running
	Progress
}
