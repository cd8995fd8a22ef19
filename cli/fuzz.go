package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/tool/fuzz"
	"github.com/twsrun/twsrun/internal/worker"
)

const fuzzHelp = `Fuzz makes new sequences from a scenario's own rows: reordered, duplicated,
delayed, dropped and recut, with restarts, crashes and jumps in time. It looks
for one on which the processor fails, or breaks the scenario's invariants or
properties. It shrinks that and writes it as a scenario beside the original.

If there are several scenarios, each gets an equal share of the time.

The exit code is 0 if it finds none, and 1 if it does.`

const (
	defaultFuzzTime = 10 * time.Second
	// A task grows until it takes about this long, which bounds how far a search overruns.
	fuzzTaskTime = 50 * time.Millisecond
)

type fuzzFlags struct {
	common

	limit  time.Duration
	count  int
	output string
	seed   uint64
}

// search is the fuzzing of one scenario.
type search struct {
	fuzzFlags
	task  fuzz.Task // without a range
	title string    // to tell it from others
	began time.Time
	line  status

	mu          sync.Mutex
	next, tried int
	failed      fuzz.Task  // the earliest that failed
	reply       *run.Reply // to that
}

func fuzzCommand(a *app, flags *flag.FlagSet) func([]string) error {
	f := &fuzzFlags{count: math.MaxInt}
	f.declare(flags)
	f.declareJobs(flags)
	duration(flags, &f.limit, "for", "search for `D` in all (default 10s, without -n)")
	whole(flags, &f.count, "n", "try `N` sequences of each scenario", 1)
	flags.Uint64Var(&f.seed, "seed", 0, "repeat the search that had the random seed `N` (default: a new one)")
	flags.StringVar(&f.output, "o", "", "write the failing scenario to `FILE`")
	return func(args []string) error {
		cases, err := f.selectAll(args)
		switch {
		case err != nil:
			return err
		case f.output != "" && len(cases) > 1:
			return usagef("-o takes the failure of one scenario, and there are %d; choose one:%s", len(cases), choices(cases))
		case f.output != "" && exists(f.output):
			return fmt.Errorf("%s is there already; name another file", f.output)
		}
		var roots []*suite.Root
		for _, c := range cases {
			roots = append(roots, c.File.Root)
		}
		if err := a.withProcessors(f.timeout, slices.Compact(roots)...); err != nil {
			return err
		}
		if given(flags, "seed") == nil {
			f.seed = rand.Uint64N(1e9)
		}
		if f.limit == 0 && given(flags, "n") == nil {
			f.limit = defaultFuzzTime
		}
		f.limit /= time.Duration(len(cases))
		return f.searchAll(cases)
	}
}

// searchAll goes on after a finding, and returns the highest exit code.
func (f *fuzzFlags) searchAll(cases []suite.Case) error {
	ctx, stop := interruptible()
	defer stop()
	pool := worker.NewPool(f.jobs, worker.Worker{Timeout: f.timeout})
	defer pool.Close()
	var highest exit
	for _, c := range cases {
		s := &search{fuzzFlags: *f, task: fuzz.Task{Case: c, RandomSeed: f.seed, OneOfMany: len(cases) > 1}}
		if len(cases) > 1 {
			s.title = report.Title(c.Result()) + ": "
		}
		err := s.search(ctx, pool)
		code, isExit := errors.AsType[exit](err)
		if err != nil && !isExit {
			return err
		}
		highest = max(highest, code)
	}
	return highest
}

func (s *search) search(ctx context.Context, pool worker.Pool) error {
	s.began = time.Now()
	errs := make([]error, len(pool))
	var searching sync.WaitGroup
	for i, w := range pool {
		searching.Go(func() { errs[i] = s.work(ctx, w) })
	}
	searching.Wait()
	s.line.clear()
	took := time.Since(s.began).Round(10 * time.Millisecond)
	if s.reply == nil {
		show("%sno failure in %d sequences (%v, -seed %d)", s.title, s.tried, took, s.task.RandomSeed)
		return errors.Join(errs...)
	}
	if s.reply.Result.Status == result.Skipped {
		show("%sskipped: %s", s.title, s.reply.Result.Notes[0])
		return nil
	}
	r, err := s.shrink(ctx, pool[0])
	if err != nil {
		return err
	}
	report.NewText(os.Stdout, report.TextOptions{Color: s.colored(), Rerun: s.sameRuntime()}).Add(r)
	if r.Status == result.Invalid {
		return exit(result.ExitInvalid)
	}
	show("found a failure after %v with -seed %d, and wrote it to %s", took, s.task.RandomSeed, s.output)
	return exit(result.ExitFailed)
}

// work does tasks until the search is over. They are handed out in order and
// each is finished, so the failure with the lowest number is always the one found.
func (s *search) work(ctx context.Context, w *worker.Worker) error {
	for size := 1; ; {
		task, more := s.take(size)
		if !more {
			return nil
		}
		start := time.Now()
		reply, err := w.Do(ctx, task)
		if err != nil {
			return err
		}
		if time.Since(start) < fuzzTaskTime {
			size *= 2
		}
		s.note(task, reply)
	}

}

// take returns the next sequences to try, unless the search is over.
func (s *search) take(size int) (task fuzz.Task, more bool) {
	s.mu.Lock()

	defer s.mu.Unlock()
	timeIsUp := s.limit > 0 && s.next > 0 && time.Since(s.began) > s.limit
	if s.reply != nil || s.next == s.count || timeIsUp {
		return task, false
	}
	task = s.task
	task.First = s.next
	s.next += min(size, s.count-s.next)
	task.End = s.next
	return task, true
}

func (s *search) note(task fuzz.Task, reply run.Reply) {
	s.mu.Lock()

	defer s.mu.Unlock()
	s.tried += task.End - task.First
	failed := fuzz.OutcomeOf(reply).Failed || reply.Result.Status != result.Passed
	if failed && (s.reply == nil || task.First < s.failed.First) {
		s.failed = task
		s.reply = &reply
	}
	s.line.set(fmt.Sprintf("%d sequences, -seed %d", s.tried, task.RandomSeed))
}

// shrink writes the failing sequence as a scenario, and returns that one's result.
func (s *search) shrink(ctx context.Context, w *worker.Worker) (*result.Result, error) {
	if s.reply.Result.Status == result.Invalid {
		return s.reply.Result, nil
	}

	task := s.failed
	task.Shrink = true
	if found := fuzz.OutcomeOf(*s.reply); found.Failed {
		task.First = found.Number
	} else {
		task.SendDrafts = true // the process died of one of them
	}
	reply, err := w.Do(ctx, task)
	if err != nil {
		return nil, err
	}
	text := fuzz.OutcomeOf(reply).Scenario
	if text == "" || !reply.Result.Bad() {
		fmt.Fprint(os.Stderr, report.Explain(s.reply.Result, nil))
		say("a sequence failed, but not again by itself; " +
			"the processor may depend on a package variable, the wall clock or chance")
		return nil, exit(result.ExitFailed)
	}
	return reply.Result, s.save(text, reply.Result)
}

// save writes a scenario, and makes its result point into that file.
func (s *search) save(text string, r *result.Result) error {
	if s.output == "" {
		path := s.task.Case.File.Path
		sum := sha256.Sum256([]byte(text))
		s.output = fmt.Sprintf("%s-fuzz-%x.yaml", strings.TrimSuffix(path, filepath.Ext(path)), sum[:3])
	}

	r.Pos.File = s.output
	r.Name = ""
	r.SharesFile = false
	for i := range r.Problems {
		if pos := &r.Problems[i].Pos; pos.File == fuzz.Draft {
			pos.File = s.output
		}
	}
	return writeFile(s.output, []byte(text))
}
