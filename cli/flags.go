package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/run"
	"github.com/twsrun/twsrun/internal/syntax"
	"github.com/twsrun/twsrun/internal/value"
)

// parse reads flags wherever they stand, and returns the other arguments.
func parse(flags *flag.FlagSet, args []string) (rest []string, err error) {
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, flagError(flags, err)
		}
		left := flags.Args()
		if used := len(args) - len(left); len(left) == 0 || used > 0 && args[used-1] == "--" {
			return append(rest, left...), nil
		}
		rest = append(rest, left[0])
		args = left[1:]
	}
	return rest, nil
}

func flagError(flags *flag.FlagSet, err error) error {
	if errors.Is(err, flag.ErrHelp) {
		return err
	}
	if _, name, ok := strings.Cut(err.Error(), "not defined: "); ok {
		var names []string
		flags.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
		err = diag.Unknown("flag", name, names)
	}
	return usageError{err}
}

// choice declares a flag that takes one of some words; the first is the default.
func choice[S ~string](flags *flag.FlagSet, to *S, name, usage string, words ...string) {
	*to = S(words[0])
	usage = fmt.Sprintf("%s: `%s` (default %s)", usage, strings.Join(words, "|"), words[0])
	flags.Func(name, usage, func(s string) error {
		word := strings.ToLower(s)
		if !slices.Contains(words, word) {
			return fmt.Errorf("it must be one of %s", strings.Join(words, ", "))
		}
		*to = S(word)
		return nil
	})
}

// list declares a flag that takes words, separated by commas or by repeating it.
func list(flags *flag.FlagSet, to *[]string, name, usage string) {
	flags.Func(name, usage, func(s string) error {
		for word := range strings.SplitSeq(s, ",") {
			word = strings.TrimSpace(word)
			if word == "" {
				return errors.New("a name is empty")
			}
			*to = append(*to, word)
		}
		return nil
	})
}

func duration(flags *flag.FlagSet, to *time.Duration, name, usage string) {
	flags.Func(name, usage, func(s string) error {
		ms, err := value.ParseDuration(s)
		if _, notBare := strconv.Atoi(s); err == nil && (ms < 0 || ms > 0 && notBare == nil) {
			err = errors.New("write a duration such as 30s or 5m")
		}
		*to = time.Duration(ms) * time.Millisecond
		return err
	})
}

func whole[N int | int64](flags *flag.FlagSet, to *N, name, usage string, least N) {
	flags.Func(name, usage, func(s string) error {
		n, err := strconv.Atoi(s)
		*to = N(n)
		if err != nil || *to < least {
			return fmt.Errorf("it must be a whole number, at least %d", least)
		}
		return nil
	})
}

func given(flags *flag.FlagSet, names ...string) (set []string) {
	flags.Visit(func(f *flag.Flag) {
		if slices.Contains(names, f.Name) {
			set = append(set, "-"+f.Name)
		}
	})
	return set
}

// exclusive refuses flags that contradict each other.
func exclusive(flags *flag.FlagSet, names ...string) error {
	if set := given(flags, names...); len(set) > 1 {
		return usagef("%s and %s cannot be used together", set[0], set[1])
	}
	return nil
}

// common holds the flags that several commands have.
type common struct {
	run.Options
	jobs    int
	timeout time.Duration
	color   string
	ci      bool
	runtime string
}

func (c *common) declareRun(flags *flag.FlagSet) {
	flags.Func("run", "only scenarios whose name matches `REGEX`", func(s string) error {
		c.Match = s
		_, err := regexp.Compile(s)
		return err
	})
}

func (c *common) declare(flags *flag.FlagSet) {
	c.declareRun(flags)
	c.declareRuntime(flags)
	c.timeout = defaultTimeout
	duration(flags, &c.timeout, "timeout", "fail a scenario that takes longer than `D`; 0 sets no limit (default 60s, "+
		"on Spark 10m)")
	choice(flags, &c.color, "color", "when to colour", "auto", "always", "never")
}

func (c *common) declareRuntime(flags *flag.FlagSet) {
	flags.StringVar(&c.runtime, "runtime", "", "use the runtime `NAME` from twsrun.yaml")
}

// runtimeFlag returns the words with which a command chooses the same runtime.
func (c *common) runtimeFlag() []string {
	if c.runtime == "" {
		return nil
	}
	return []string{"-runtime", c.runtime}
}

// sameRuntime returns the start of a command that runs a scenario in that runtime.
func (c *common) sameRuntime() report.Rerun {
	return append(report.Rerun{program()}, c.runtimeFlag()...)
}

func (c *common) declareJobs(flags *flag.FlagSet) {
	c.jobs = runtime.GOMAXPROCS(0)
	whole(flags, &c.jobs, "j", "work in `N` processes (default: one for each core)", 1)
}

func (c *common) declareChecks(flags *flag.FlagSet) {
	choice(flags, &c.Checks, "checks", "which scenarios to rerun with retries, checkpoints and partitions",
		syntax.ChecksQuick, syntax.ChecksNone, syntax.ChecksAll)
}

func (c *common) declareCI(flags *flag.FlagSet) {
	flags.BoolVar(&c.ci, "ci", false, "refuse to approve or update, as twsrun does whenever the variable CI is set")
}

func (c *common) inCI() bool { return c.ci || env.InCI() }

var errInCI = errors.New("goldens cannot be approved or updated in CI (-ci, " +
	"or a variable such as CI or JENKINS_URL); " +
	"review and update on your own machine, and commit the goldens")

func (c *common) colored() bool {
	return c.color == "always" || c.color == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

const (
	defaultTimeout = time.Minute
	sparkTimeout   = 10 * time.Minute
)
