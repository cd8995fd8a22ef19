package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/tool/mutate"
)

const mutateHelp = `Mutate plants small bugs in the suite's processors, one at a time, and lists those
that no scenario catches. It changes none of your files. The suite must pass first.

A comment "twsrun:harmless REASON", on a line or above it, leaves out that line's mutants.

The exit code is 1 if a mutant survives, or with -min if too few are caught.`

const defaultSuggestTime = 2 * time.Minute

type mutation struct {
	common
	mutate.Campaign
	least      float64
	suggestDir string
	budget     time.Duration
	line       status
}

func mutateCommand(a *app, flags *flag.FlagSet) func([]string) error {
	m := &mutation{least: 100, budget: defaultSuggestTime}
	m.declare(flags)
	m.declareJobs(flags)
	m.declareChecks(flags)
	list(flags, &m.In, "in", "mutate only the source in this file or folder; `PATH` may be repeated")
	flags.Func("min", "pass if at least `PERCENT` of the mutants are caught (default 100)", m.setLeast)
	flags.StringVar(&m.suggestDir, "suggest", "", "look for a scenario that catches each survivor, and write it to `DIR`")
	duration(flags, &m.budget, "for", "let -suggest search for `D` in all; 0 sets no limit (default 2m)")
	return func(paths []string) error {
		if given(flags, "for") != nil && m.suggestDir == "" {
			return usagef("-for limits the search of -suggest, which is not given")
		}
		for _, path := range m.In {
			if !exists(path) {
				return usagef("-in names %s, which does not exist", path)
			}
		}
		s, err := a.open(paths, &m.common)
		if err != nil {
			return err
		}
		ctx, stop := interruptible()
		defer stop()
		defer m.line.clear()
		defer m.Close()
		if err := m.survey(ctx, s); err != nil {
			return err
		}
		return m.try(ctx)
	}
}

func (m *mutation) setLeast(s string) (err error) {
	m.least, err = strconv.ParseFloat(strings.TrimSuffix(s, "%"), 64)
	if inRange := m.least >= 0 && m.least <= 100; err != nil || !inRange {
		return errors.New("it must be a number from 0 to 100")
	}
	return nil
}

// survey runs the suite as it is, and finds the mutants.
func (m *mutation) survey(ctx context.Context, s *suite.Suite) error {
	m.Jobs = m.jobs
	m.Timeout = m.timeout
	m.SparkTimeout = m.timeoutOnSpark()
	m.line.set("building the mutants")
	if err := m.Prepare(s); err != nil {
		return err
	}
	text := report.NewText(os.Stdout, report.TextOptions{Color: m.colored(), Rerun: m.sameRuntime()})
	summary, err := m.runOn(ctx, s, m.Executors(), func(r *result.Result) {
		if r.Bad() {
			m.line.hiding(func() { text.Add(r) })
		}
	})
	if err != nil {
		return err
	}
	if summary.ExitCode() != result.ExitOK {
		return errors.New("the suite must pass before it can tell a mutant from the original")
	}
	if err := m.Plant(); err != nil {
		return err
	}
	m.line.clear()
	for _, pos := range m.IdleMarks {
		say(fmt.Sprintf("warning: %s: this comment marks no mutant as harmless", pos))
	}
	if len(m.Mutants)+m.Harmless > 0 {
		return nil
	}
	return errors.New("nothing to mutate: that takes Go `packages` in twsrun.yaml, or Python, Scala or Java " +
		"with its source in the suite's folders, and -in must name some of their source")
}

func (m *mutation) try(ctx context.Context) error {
	survivors, err := m.Try(ctx, func(done int) { m.line.set(fmt.Sprintf("%d of %d mutants", done, len(m.Mutants))) })
	if err != nil {
		return err
	}
	m.line.clear()
	if m.suggestDir == "" {
		for _, survivor := range survivors {
			showSurvivor(survivor)
		}
	} else if err := m.suggest(ctx, survivors); err != nil {
		return err
	}
	caught := len(m.Mutants) - len(survivors)
	summary := fmt.Sprintf("%d caught, %d survived", caught, len(survivors))
	if m.Harmless > 0 {
		summary += fmt.Sprintf(", %d marked harmless", m.Harmless)
	}
	show("%s", summary)
	if float64(100*caught) < m.least*float64(len(m.Mutants)) {
		return exit(result.ExitFailed)
	}
	return nil
}

// suggest lists the survivors, each with a scenario that catches it if one is found.
func (m *mutation) suggest(ctx context.Context, survivors []*mutate.Mutant) error {
	if len(survivors) == 0 {
		return nil
	}
	suggester := m.Suggester(m.budget)
	defer suggester.Close()
	suggested, cutShort := 0, 0
	for i, survivor := range survivors {
		showSurvivor(survivor)
		doing := fmt.Sprintf("looking for a scenario that catches survivor %d of %d", i+1, len(survivors))
		m.line.announce(doing)
		suggester.OnProgress = func(tried int) { m.line.set(fmt.Sprintf("%s: %d sequences", doing, tried)) }
		text, err := suggester.Suggest(ctx, survivor, len(survivors)-i)
		m.line.clear()
		switch {
		case errors.Is(err, mutate.ErrOutOfTime):
			cutShort++
		case err != nil:
			return err
		case text != "":
			suggested++
			if err := m.save(text); err != nil {
				return err
			}
		}
	}
	if cutShort > 0 {
		show("the time ran out for %s; give -for more than %v, or narrow the search with -in",
			result.Count(cutShort, "survivor"), m.budget)
	}
	found := fmt.Sprintf("found scenarios for %d of %s", suggested, result.Count(len(survivors), "survivor"))
	if suggested > 0 {
		found += fmt.Sprintf("; read each, then run `%s`", m.commandLine("review", []string{m.suggestDir}))
	}
	show("%s", found)
	return nil
}

func showSurvivor(m *mutate.Mutant) {
	if m.Reached() {
		show("%s: survived: %s", m.Pos, m.Change())
	} else {
		show("%s: survived, since no scenario gets there: %s", m.Pos, m.Change())
	}
}

// save writes a suggestion under a name that only this text gets.
func (m *mutation) save(text string) error {
	sum := sha256.Sum256([]byte(text))
	path := filepath.Join(m.suggestDir, fmt.Sprintf("mutant-%x.yaml", sum[:4]))
	show("  caught by %s", path)
	if exists(path) {
		return nil
	}
	return writeFile(path, []byte(text))
}
