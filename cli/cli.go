// Package cli is twsrun's command line. A program that imports its own
// processors and calls [Main] is a twsrun with those built in, and needs no Go
// toolchain where it runs:
//
//	import _ "example.com/shop/processors"
//
//	func main() { cli.Main() }
//
// Such a program is also what Spark starts to run a Go processor.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/twsrun/twsrun/internal/guest"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/serve/tester"
	"github.com/twsrun/twsrun/internal/tool/launch"
	"github.com/twsrun/twsrun/internal/worker"
)

// Main runs the command that os.Args asks for, and exits: with 0 if at least
// one scenario ran and all passed, 1 if one failed, and 2 for bad usage, an
// invalid file or nothing to run.
//
// Call it first in main. The program starts itself again to run scenarios, so
// whatever comes before Main happens in each of those processes too.
func Main() {
	switch {
	case worker.IsChild():
		os.Exit(worker.Serve())
	case guest.IsChild():
		messages := os.Stdout
		os.Stdout = os.Stderr // for what processors print
		os.Exit(exitCode(guest.Serve(os.Stdin, messages)))
	case tester.IsChild():
		os.Exit(exitCode(tester.Serve(os.Stdin, os.Stdout)))
	}
	a := &app{args: os.Args[1:]}
	var warning string
	a.launched, warning = launch.Launched()
	if warning != "" {
		say("warning: " + warning)
	}
	err := a.dispatch()
	worker.Tidy()
	os.Exit(exitCode(err))
}

// app is one invocation.
type app struct {
	args     []string
	launched bool // this is a runner that twsrun has built
}

// A command declares its flags, and returns what runs it with the other arguments.
type command struct {
	name, arguments, summary, help string
	declare                        func(*app, *flag.FlagSet) func(args []string) error
}

func commands() []command {
	return []command{
		{"run", "[PATH...]", "run scenarios; this is the default command", runHelp, runCommand},
		{"review", "[PATH...]", "approve differences from goldens", reviewHelp, reviewCommand},
		{"history", "SCENARIO", "list the versions of a golden", historyHelp, historyCommand},
		{"state", "SCENARIO", "show or save the state of a scenario or of a Spark checkpoint", stateHelp, stateCommand},
		{"mutate", "[PATH...]", "list the bugs that the scenarios would miss", mutateHelp, mutateCommand},
		{"fuzz", "PATH...", "search for a sequence of steps that breaks the processor", fuzzHelp, fuzzCommand},
		{"reconcile", "A B [PATH...]", "compare the results of two runtimes", reconcileHelp, reconcileCommand},
		{"seed", "INPUT OUTPUT", "cut, mask or convert a data file", seedHelp, seedCommand},
		{"init", "[LANGUAGE | job JOB [ARG...]]", "start a suite in the working directory", initHelp, initCommand},
		{"list", "[PATH]", "describe the processors", listHelp, listCommand},
		{"warm", "[PATH...]", "keep Spark, JVMs and Python loaded for other runs", warmHelp, warmCommand},
		{"serve", "[PATH...]", "run scenarios for a test framework", serveHelp, serveCommand},
		{"schema", "", "print the JSON Schema of scenario files", schemaHelp, schemaCommand},
		{"version", "[PATH]", "print the versions of twsrun and of what a suite runs on", versionHelp, versionCommand},
		{"help", "[COMMAND]", "describe a command", "Help describes twsrun, or one of its commands.", helpCommand},
	}
}

func find(name string) (command, bool) {
	all := commands()
	i := slices.IndexFunc(all, func(c command) bool { return c.name == name })
	return all[max(i, 0)], i >= 0
}

func (a *app) dispatch() error {
	args := a.args
	c, named := find(strings.Join(args[:min(1, len(args))], ""))
	if named {
		args = args[1:]
	}
	flags, run := c.flags(a)
	rest, err := parse(flags, args)
	if ofJob, ok := jobArguments(a.args); ok {
		rest, err = ofJob, nil
	}
	if !named && err == nil && len(rest) > 0 {
		c, named = find(rest[0])
		if named { // flags came before the command
			at := slices.Index(args, rest[0])
			flags, run = c.flags(a)
			rest, err = parse(flags, slices.Concat(args[:at], args[at+1:]))
		}
	}
	switch {
	case errors.Is(err, flag.ErrHelp) && named:
		return help(c.name)
	case errors.Is(err, flag.ErrHelp):
		return help("")
	case err == nil:
		err = run(rest)
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return fmt.Errorf("%w\nrun `twsrun help %s` for usage", err, c.name)
	}
	return err
}

func (c command) flags(a *app) (*flag.FlagSet, func([]string) error) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags, c.declare(a, flags)
}

type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exit is an error that has been reported already, or no error but an exit code.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

const exitInterrupted = 130

func exitCode(err error) int {
	if code, ok := errors.AsType[exit](err); ok || err == nil {
		return int(code)
	}
	if errors.Is(err, context.Canceled) {
		say("interrupted")
		return exitInterrupted
	}
	say(err.Error())
	return result.ExitInvalid
}

// say tells the user something that is no part of a command's output.
func say(message string) {
	prefix := "twsrun: "
	for line := range strings.Lines(message) {
		fmt.Fprintln(os.Stderr, prefix+report.Safe(strings.TrimSuffix(line, "\n")))
		prefix = ""
	}
}

// show prints a line that may have users' text in it.
func show(format string, args ...any) { fmt.Println(report.Safe(fmt.Sprintf(format, args...))) }

// interruptible returns a context that Ctrl-C ends.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}
