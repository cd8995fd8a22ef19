package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/guest"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/warm/keeper"
	"github.com/twsrun/twsrun/internal/worker"
)

const warmHelp = `Warm keeps Spark, JVMs and Python loaded for a suite, until you press Ctrl-C.
Start it in a terminal of its own, in the folder where you run twsrun. Your other
runs then use it, also those of pytest and -watch. They run your code as it is now.

It first runs one scenario of each job and processor, and then prints "ready".
No run uses it in CI, or with TWSRUN_WARM=0.`

func warmCommand(_ *app, flags *flag.FlagSet) func([]string) error {
	f := &common{}
	f.declare(flags)
	return func(paths []string) error {
		if env.InCI() {
			return errors.New("twsrun warm is not for CI, where every run starts its own processes")
		}
		s, err := f.openSuite(paths)
		if err != nil {
			return err
		}
		if len(s.Selection().Roots) == 0 {
			return nothingToRun(0, 0)
		}
		ctx, stop := interruptible()
		defer stop()
		for _, root := range s.Selection().Roots {
			k, err := keeper.Listen(root.Dir)
			if err != nil {
				return err
			}
			defer k.Close()
		}
		if err := f.load(ctx, s); err != nil {
			return err
		}
		show("ready")
		<-ctx.Done()
		return nil
	}
}

// load runs some scenarios, for the processes that they leave to the keeper. A failure is for a real run to tell.
func (c *common) load(ctx context.Context, s *suite.Suite) error {
	var line status
	defer line.clear()
	w := c.timed(worker.Worker{}, &line)
	defer w.Close()
	for _, one := range oneOfEachKind(s.Cases()) {
		reply, err := w.Do(ctx, run.CaseTask(one, c.Options))
		if err != nil {
			return err
		}
		if r := reply.Result; r.Status == result.Invalid {
			line.clear()
			say(r.Pos.File + " cannot be run: " + r.Problems[0].Title)
		}
	}
	return nil
}

// oneOfEachKind leaves out the scenarios that need only Go, and those that run the same code as an earlier one.
func oneOfEachKind(all []suite.Case) (some []suite.Case) {
	var reader suite.Reader
	seen := map[string]bool{}
	for _, c := range all {
		s, err := reader.Scenario(c)
		if err != nil || s.Skip != "" {
			continue
		}
		kind := fmt.Sprint(c.File.Root.Dir, s.CodeNames(), s.HasStage())
		needsProcess := s.StartsSpark() || slices.ContainsFunc(s.CodeNames(), guest.IsGuest)
		if needsProcess && !seen[kind] {
			some = append(some, c)
		}
		seen[kind] = true
	}
	return some
}
