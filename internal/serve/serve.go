// Package serve is the protocol by which test frameworks run a suite: JSON lines that discover scenarios, run them
// and cancel a run. docs/serve.md is its reference. It writes no golden.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/guest"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/worker"
)

// TestVar is set by twsrun's own Python package and jar, to their language, if the test's process runs the user's code.
// The messages of package guest then go over the same two pipes.
const TestVar = "TWSRUN_TEST_PROCESS"

// Server serves one selection of scenarios.
type Server struct {
	Open     func() (*suite.Suite, error) // finds the files as they are now
	Options  run.Options
	Jobs     int
	Worker   worker.Worker // how workers are started
	Rerun    report.Rerun
	Review   string // says what to do about a golden that differs
	Language string // the value of TestVar

	client *client
	test   guest.Test
	suite  *suite.Suite
	cases  map[string]suite.Case // by id
	pool   worker.Pool
	loader *run.Loader // for the scenarios whose code the test's process runs
}

// Serve answers requests until the input or the context ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.client = newClient(ctx, in, out)
	if s.Language != "" {
		s.test = guest.Test{Language: s.Language, Conn: s.client.guest}
	}
	s.loader = &run.Loader{}
	defer s.stopProcesses()
	for r := range s.client.requests() {
		s.client.end(s.answer(r))
	}
}

func (s *Server) stopProcesses() {
	s.pool.Close()
	s.loader.Close()
}

func (s *Server) answer(r request) error {
	switch {
	case r.err != nil:
		return r.err
	case r.Op == "discover":
		return s.discover()
	case r.Op == "run":
		return s.run(r.ctx, r.IDs)
	default:
		return diag.Unknown("op", r.Op, []string{"discover", "run", "cancel"})
	}
}

// idOf returns the same for a scenario in every server. Two of one name, which is a fault, are told apart by order.
func idOf(c suite.Case, earlier map[string]suite.Case) string {
	id := filepath.ToSlash(c.Pos.File) + "::" + c.Name
	for earlier[id].File.Path != "" {
		id += "::"
	}
	return id
}

// read finds the scenarios, and has those that run from now on run in new processes.
func (s *Server) read() (ids []string, cases []suite.Case, _ error) {
	opened, err := s.Open()
	if err != nil {
		return nil, nil, err
	}
	if cases, err = s.Options.Select(opened.Cases()); err != nil {
		return nil, nil, err
	}
	s.stopProcesses()
	worker.Tidy()
	s.pool = worker.NewPool(s.Jobs, s.Worker)
	s.loader = &run.Loader{}
	s.loader.UseTest(s.test)
	s.suite = opened
	s.cases = map[string]suite.Case{}
	for i, c := range cases {
		ids = append(ids, idOf(c, s.cases))
		s.cases[ids[i]] = c
	}
	return ids, cases, nil
}

func (s *Server) discover() error {
	ids, cases, err := s.read()
	if err != nil {
		return err
	}
	for i, r := range s.suite.Foresee(cases) {
		if r.Status == "" && s.Options.SkipSpark && s.startsSpark(cases[i]) {
			r.Skip(run.NeedsSpark)
		}
		found := s.describe("found", ids[i], r)
		found.TimeoutMs = s.timeoutInTest(cases[i]).Milliseconds()
		s.client.send(found)
	}
	if s.Options.Match != "" {
		return nil
	}
	orphans, err := s.suite.Orphans()
	for _, r := range orphans {
		s.client.send(s.describe("found", filepath.ToSlash(r.Pos.File), r))
	}
	return err
}

func (s *Server) startsSpark(c suite.Case) bool {
	scenario, err := s.loader.Scenario(c)
	return err == nil && scenario.StartsSpark()
}

// timeoutInTest returns 0 for a scenario that a worker runs, since that keeps the time itself.
func (s *Server) timeoutInTest(c suite.Case) time.Duration {
	if !s.runsInTest(c) {
		return 0
	}
	if scenario, _ := s.loader.Scenario(c); scenario.HasStage() { // runsInTest has read it
		return s.Worker.SparkTimeout
	}
	return s.Worker.Timeout
}

func (s *Server) describe(op, id string, r *result.Result) scenario {
	described := scenario{Op: op, ID: id, Orphan: r.Orphan, JSONScenario: report.ScenarioJSON(r, s.Rerun)}
	if r.Golden != nil {
		described.Report += s.Review + "\n"
	}
	return described
}

func (s *Server) run(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return errors.New("run needs ids, as discover gives them")
	}
	if s.suite == nil {
		if _, _, err := s.read(); err != nil {
			return err
		}
	}
	var inTest, onSpark, others []string
	for _, id := range ids {
		switch c, known := s.cases[id]; {
		case !known:
			return fmt.Errorf("no scenario has the id %q; has its file changed?", id)
		case c.OnSpark:
			onSpark = append(onSpark, id)
		case s.runsInTest(c):
			inTest = append(inTest, id)
		default:
			others = append(others, id)
		}
	}
	// A result must not cut into a conversation with the test's process, so nothing runs beside those.
	if err := s.runEach(ctx, s.loader, queueOf(inTest)); err != nil {
		return err
	}
	return s.runInWorkers(ctx, queueOf(onSpark), queueOf(others))
}

func (s *Server) runsInTest(c suite.Case) bool {
	if s.Language == "" || c.OnSpark {
		return false
	}
	scenario, err := s.loader.Scenario(c)
	return err == nil && slices.ContainsFunc(scenario.CodeNames(), s.test.Runs)
}

func queueOf(ids []string) <-chan string {
	queue := make(chan string, len(ids))
	for _, id := range ids {
		queue <- id
	}
	close(queue)
	return queue
}

// runInWorkers leaves the scenarios on Spark to the first worker, so that they share a JVM.
func (s *Server) runInWorkers(ctx context.Context, onSpark, others <-chan string) error {
	errs := make([]error, len(s.pool))
	var working sync.WaitGroup
	for i, w := range s.pool[:min(len(s.pool), len(others)+min(len(onSpark), 1))] {
		working.Go(func() {
			if i == 0 {
				errs[i] = s.runEach(ctx, w, onSpark)
			}
			errs[i] = cmp.Or(errs[i], s.runEach(ctx, w, others))
		})
	}
	working.Wait()
	return cmp.Or(errs...)
}

func (s *Server) runEach(ctx context.Context, executor run.Executor, queue <-chan string) error {
	for id := range queue {
		c := s.cases[id]
		reply, err := executor.Do(ctx, run.CaseTask(c, s.Options))
		if err != nil {
			return err
		}
		s.suite.Vet(c, reply.Result)
		s.client.send(s.describe("result", id, reply.Result))
	}
	return nil
}
