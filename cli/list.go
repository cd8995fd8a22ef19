package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/tool/catalog"
)

const listHelp = `List describes the built-in processors and those of the suite at PATH, by default
the working directory: params with their defaults, fields and state variables.
Of Python, Scala and Java, it describes the processors that the scenarios name.`

func listCommand(a *app, flags *flag.FlagSet) func([]string) error {
	scenarios := flags.Bool("scenarios", false, "list the scenarios at PATH instead, and run none")
	orphans := flags.Bool("orphans", false, "list the goldens that have lost their scenarios instead")
	var c common
	c.declareRuntime(flags)
	var format string
	choice(flags, &format, "format", "the format of -scenarios and -orphans", "text", "json")
	return func(args []string) error {
		if err := exclusive(flags, "scenarios", "orphans"); err != nil {
			return err
		}
		switch {
		case len(args) > 1:
			return usagef("name at most one suite")
		case (*scenarios || *orphans) && c.runtime != "":
			return usagef("-runtime cannot be used with -scenarios or -orphans, whose lists are the same in every runtime")
		case *scenarios || *orphans:
			return listFiles(args, *orphans, format)
		default:
			return a.listProcessors(&c, filepath.Clean(strings.Join(args, "")))
		}
	}
}

func listFiles(paths []string, orphans bool, format string) error {
	s, err := suite.Open(paths)
	if err != nil {
		return err
	}
	var results []*result.Result
	if orphans {
		results, err = s.Orphans()
	} else {
		results = s.Foresee(s.Cases())
	}
	if err != nil {
		return err
	}
	asJSON := &report.JSON{Out: os.Stdout, Rerun: report.Rerun{program()}}
	for _, r := range results {
		asJSON.Add(r)
		if format == "text" {
			show("%s", strings.TrimSpace(r.Pos.String()+" "+r.Name))
		}
	}
	if format == "text" {
		return nil
	}
	return asJSON.Close(result.Summary{})
}

func (a *app) listProcessors(c *common, path string) error {
	if _, err := os.Stat(path); err != nil {
		return usagef("%v; list takes the path of a suite, and describes all its processors", err)
	}
	root, err := c.rootAt(path)
	if err != nil {
		return err
	}
	if err := a.withProcessors(defaultTimeout, root); err != nil {
		return err
	}
	var entries [][]string
	for _, name := range proc.Names() {
		entries = append(entries, catalog.Describe(name))
	}
	for i, lines := range slices.Concat(entries, catalog.Guests(root)) {
		if i > 0 {
			fmt.Println()
		}
		for _, line := range lines {
			show("%s", line)
		}
	}
	return nil
}
