// Package worker does jobs in a child process, because users' code can print,
// hang, call os.Exit or die of a fatal error. A child does one job at a time, so
// whatever happens to it has one culprit. Requests and replies go over pipes of
// their own, and what the child prints is captured.
package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/twsrun/twsrun/internal/job"
	"github.com/twsrun/twsrun/internal/result"
)

// envVar tells a child that it is one, and where its pipes are.
const envVar = "TWSRUN_WORKER"

// grace is how long after its time-out a child has to say where it hangs.
const grace = 3 * time.Second

// A message goes from child to parent. Those without a reply tell of progress.
type message struct {
	Reply *job.Reply
	Progress
	Draft string
	Stuck string // the stack of a job that has run out of time
}

// Progress is how far a job is.
type Progress struct{ Step, Rows int64 }

// Worker is a child process, which is started when it is needed and again
// after it has died. It is for one goroutine.
type Worker struct {
	OnProgress func(job.Request, Progress) // may be nil
	// Draft is the last text that a careful fuzz job sent.
	Draft string

	child *child
}

type child struct {
	cmd      *exec.Cmd
	requests *os.File
	replies  *os.File
	enc      *gob.Encoder
	dec      *gob.Decoder
	output   *capture
	jobs     int
	exited   chan struct{}
}

func start() (*child, error) {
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
	c := &child{cmd: exec.Command(self, os.Args[1:]...), requests: ends[0][1], replies: ends[1][0], exited: make(chan struct{})}
	c.cmd.Stdout, c.cmd.Stderr = ends[2][1], ends[2][1]
	handles, err := inherit(c.cmd, ends[0][0], ends[1][1])
	if err == nil {
		c.cmd.Env = append(os.Environ(), envVar+"="+handles)
		err = c.cmd.Start()
	}
	if err := errors.Join(err, ends[0][0].Close(), ends[1][1].Close(), ends[2][1].Close()); err != nil {
		return nil, fmt.Errorf("cannot start a process to run scenarios: %w", err)
	}
	c.enc, c.dec, c.output = gob.NewEncoder(c.requests), gob.NewDecoder(bufio.NewReader(c.replies)), newCapture(ends[2][0])
	go func() {
		_ = c.cmd.Wait() // the outcome is in ProcessState
		close(c.exited)
	}()
	return c, nil
}

// stop ends the child and everything that it has started.
func (c *child) stop(patience time.Duration) {
	_ = c.requests.Close() // which tells it to end
	select {
	case <-c.exited:
	case <-time.After(patience):
	}
	kill(c.cmd.Process)
	<-c.exited
	_ = c.replies.Close()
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

// Do has the child do a request. If the child hangs or dies, the reply says so.
// An error means that there is no reply: ctx has ended, or no child starts.
func (w *Worker) Do(ctx context.Context, req job.Request) (job.Reply, error) {
	if err := ctx.Err(); err != nil {
		return job.Reply{}, err
	}
	if w.child == nil {
		var err error
		if w.child, err = start(); err != nil {
			return job.Reply{}, err
		}
	}
	c := w.child
	c.jobs++
	var timedOut atomic.Bool
	defer context.AfterFunc(ctx, func() { kill(c.cmd.Process) })()
	if limit := req.Options.Timeout; limit > 0 {
		defer time.AfterFunc(limit+grace, func() { timedOut.Store(true); kill(c.cmd.Process) }).Stop()
	}
	last, err := w.exchange(req)
	if err == nil && last.Reply != nil {
		if r := last.Reply.Result; r != nil && (r.Bad() || req.Options.Verbose || req.Op == job.Inspect) {
			r.Printed = c.output.ofJob(c.jobs)
		}
		return *last.Reply, nil
	}
	c.stop(time.Second)
	w.child = nil
	if ctx.Err() != nil {
		return job.Reply{}, ctx.Err()
	}
	var reply job.Reply
	if req.Op == job.RunSole { // the dead child did not say which scenario it ran
		req.Op = job.List
		if reply, err = w.Do(ctx, req); len(reply.Entries) != 1 {
			return reply, err
		}
		req.Entry = reply.Entries[0]
	}
	reply.Result = c.obituary(req, last, timedOut.Load())
	return reply, nil
}

// exchange sends a request and returns the last message about it.
func (w *Worker) exchange(req job.Request) (last message, err error) {
	if err := w.child.enc.Encode(req); err != nil {
		return last, err
	}
	for last.Reply == nil && last.Stuck == "" {
		var m message
		if err := w.child.dec.Decode(&m); err != nil {
			return last, err
		}
		if last = m; m.Draft != "" {
			w.Draft = m.Draft
		} else if m.Reply == nil && w.OnProgress != nil {
			w.OnProgress(req, m.Progress)
		}
	}
	return last, nil
}

// obituary is the result of a job that its child did not survive.
func (c *child) obituary(req job.Request, last message, timedOut bool) *result.Result {
	r := req.Entry.Result()
	r.Pos.File = req.File.Path
	printed, crash := splitCrash(c.output.rest(c.jobs))
	r.Printed = printed
	p := result.Problem{Pos: r.Pos, Frames: userFrames(crash)}
	switch state := c.cmd.ProcessState; {
	case last.Stuck != "" || timedOut:
		p.Step, p.Frames = int(last.Step), userFrames(last.Stuck)
		p.Title = fmt.Sprintf("timed out after %v: the processor hangs, or needs a longer -timeout", req.Options.Timeout)
	case crash != "":
		cause, _, _ := strings.Cut(crash, "\n")
		p.Title = "the processor died: " + cause
	case state.Exited():
		p.Title = fmt.Sprintf("the processor exited, with status %d, as by os.Exit or log.Fatal; return an error instead", state.ExitCode())
	default:
		p.Title = fmt.Sprintf("the processor died (%v), perhaps for want of memory", state)
	}
	r.Fail(result.Failed, p)
	return r
}
