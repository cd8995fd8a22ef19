// Package session runs a selection of scenarios on several executors, and hands
// over the results in path order. It adds what only the whole shows: goldens
// that collide, are renamed or are orphans. It prints and writes nothing.
package session

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"regexp"
	"sync"

	"github.com/twsrun/twsrun/internal/job"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/suite"
)

// Executor does jobs, one at a time.
type Executor interface {
	Do(context.Context, job.Request) (job.Reply, error)
}

// Options say which scenarios to run, and how.
type Options struct {
	job.Options
	Run           *regexp.Regexp // on names; nil is all
	Shard, Shards int            // Shard counts from 1; no Shards is all
	FailFast      bool
}

func (o Options) all() bool { return o.Run == nil && o.Shards == 0 }

// selects reports whether a scenario is in the run. Its shard depends on
// nothing but its own path and name.
func (o Options) selects(f suite.File, name string, named bool) bool {
	if named && o.Run != nil && !o.Run.MatchString(name) {
		return false
	}
	if o.Shards == 0 {
		return true
	}
	sum := sha256.Sum256([]byte(f.Stem + "\x00" + name))
	return int(binary.BigEndian.Uint64(sum[:])%uint64(o.Shards)) == o.Shard-1
}

// file is a scenario file and the work on it.
type file struct {
	suite.File
	listed  chan struct{} // closed when the fields below are set
	entries []job.Entry
	broken  bool // it cannot be read
	tasks   []*task
	next    int // the first task that no executor has taken
}

type task struct {
	entry  job.Entry
	done   chan struct{}
	result *result.Result
}

// scheduler hands out work. An executor stays with the file that it has read
// for as long as it can, so that few files are read twice.
type scheduler struct {
	options Options
	files   []*file

	mu      sync.Mutex
	changed sync.Cond
	unread  int     // the first file that no executor has taken
	reading int     // files that are being listed
	open    []*file // listed, and perhaps with tasks left
}

// Run runs the selection, and calls each with every result.
func Run(ctx context.Context, sel *suite.Selection, o Options, executors []Executor, each func(*result.Result)) error {
	s := &scheduler{options: o}
	s.changed.L = &s.mu
	for _, f := range sel.Files {
		s.files = append(s.files, &file{File: f, listed: make(chan struct{})})
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel(nil)
	for _, e := range executors {
		running.Go(func() {
			if err := s.work(ctx, e); err != nil {
				cancel(err)
			}
		})
	}
	ledger := NewLedger(each)
	complete, err := s.collect(ctx, ledger)
	if complete && o.all() && o.Against == "" && !o.Spark {
		return ledger.Close(sel.Whole)
	}
	_ = ledger.Close(nil) // with no roots it looks at no files
	return err
}

// collect passes the results to the ledger in order, and reports whether it got them all.
func (s *scheduler) collect(ctx context.Context, ledger *Ledger) (bool, error) {
	await := func(done chan struct{}) bool {
		select {
		case <-done:
			return true
		case <-ctx.Done():
			return false
		}
	}
	for _, f := range s.files {
		if !await(f.listed) {
			return false, context.Cause(ctx)
		}
		ledger.Claim(f.File, f.entries, f.broken)
		for _, t := range f.tasks {
			if !await(t.done) {
				return false, context.Cause(ctx)
			}
			r := t.result
			t.result = nil
			if ledger.Add(f.File, t.entry, r); r.Bad() && s.options.FailFast {
				return false, nil
			}
		}
	}
	return true, nil
}

func (s *scheduler) work(ctx context.Context, e Executor) error {
	for f, t := s.take(nil); f != nil; f, t = s.take(f) {
		req := job.Request{Op: job.List, File: f.File, Options: s.options.Options}
		if t != nil {
			req.Op, req.Entry = job.Run, t.entry
		} else if s.options.all() {
			req.Op = job.RunSole
		}
		reply, err := e.Do(ctx, req)
		switch {
		case t == nil:
			s.list(f, reply, err == nil)
		case err == nil:
			t.result = reply.Result
			close(t.done)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take returns a task, or a file to list, or nil when there is nothing left.
func (s *scheduler) take(last *file) (*file, *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for f := last; ; {
		switch {
		case f != nil && f.next < len(f.tasks):
			f.next++
			return f, f.tasks[f.next-1]
		case s.unread < len(s.files):
			s.unread++
			s.reading++
			return s.files[s.unread-1], nil
		case len(s.open) > 0:
			if f = s.open[0]; f.next == len(f.tasks) {
				s.open = s.open[1:]
			}
		case s.reading == 0:
			return nil, nil
		default:
			s.changed.Wait()
		}
	}
}

func (s *scheduler) list(f *file, reply job.Reply, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	if s.reading--; !ok {
		return
	}
	f.entries, f.broken = reply.Entries, reply.Entries == nil
	for _, e := range f.entries {
		if s.options.selects(f.File, e.Name, true) {
			f.tasks = append(f.tasks, &task{entry: e, done: make(chan struct{})})
		}
	}
	// No one can tell whether -run would match a file that cannot be read.
	if f.broken && s.options.selects(f.File, "", false) {
		f.tasks = []*task{{done: make(chan struct{})}}
	}
	if reply.Result != nil && f.tasks != nil {
		f.tasks[0].result, f.next = reply.Result, 1
		close(f.tasks[0].done)
	}
	s.open = append(s.open, f)
	close(f.listed)
}
