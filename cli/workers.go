package cli

import (
	"context"
	"fmt"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/twsrun/twsrun/internal/job"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/session"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/worker"
)

// status is a line on the terminal that tells how far a long run is.
type status struct {
	mu    sync.Mutex
	shown bool
}

func (s *status) set(text string) {
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || !isTerminal(os.Stderr) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	line := []rune(report.Safe(text))
	fmt.Fprintf(os.Stderr, "\r\x1b[K%s", string(line[:min(len(line), max(width, 40)-1)]))
	s.shown = true
}

// hiding removes the line while something else is printed.
func (s *status) hiding(write func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	s.shown = false
	write()
}

// crew is the child processes of one command.
type crew struct {
	status
	workers []*worker.Worker
}

func newCrew(size int) *crew {
	c := &crew{}
	for range min(size, maxWorkers) {
		c.workers = append(c.workers, &worker.Worker{OnProgress: func(req job.Request, p worker.Progress) {
			if req.Entry.Pos.File = req.File.Path; p.Step > 0 && req.Op != job.Fuzz {
				c.set(fmt.Sprintf("step %d, %d rows: %s", p.Step, p.Rows, report.Title(req.Entry.Result())))
			}
		}})
	}
	return c
}

func (c *crew) close() {
	var closing sync.WaitGroup
	for _, w := range c.workers {
		closing.Go(w.Close)
	}
	closing.Wait()
	c.hiding(func() {})
}

// runAll runs scenarios in child processes, and calls each with every result, in order.
func runAll(ctx context.Context, sel *suite.Selection, o session.Options, size int, each func(*result.Result)) error {
	c := newCrew(size)
	defer c.close()
	executors := make([]session.Executor, len(c.workers))
	for i, w := range c.workers {
		executors[i] = w
	}
	err := session.Run(ctx, sel, o, executors, func(r *result.Result) { c.hiding(func() { each(r) }) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
