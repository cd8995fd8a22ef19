package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/twsrun/twsrun/internal/golden"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/suite"
)

const historyHelp = `History lists the versions of a scenario's golden: who approved each, when and
why. SCENARIO is its file, its name, or the path of its golden; either path works
after the file is gone. To compare two versions, put their numbers after it, or use -diff.`

func historyCommand(_ *app, flags *flag.FlagSet) func([]string) error {
	var c common
	var pair []string
	c.declareRun(flags)
	choice(flags, &c.color, "color", "when to colour", "auto", "always", "never")
	list(flags, &pair, "diff", "show the difference between versions `A,B`, or between A and the newest")
	return func(args []string) error {
		if len(args) > 1 {
			pair = append(pair, args[1:]...)
			args = args[:1]
		}
		if len(pair) > 2 {
			return usagef("name one scenario, and at most two versions")
		}
		store, name, err := goldenOf(args, &c)
		if err != nil {
			return err
		}
		versions, damaged, err := store.Versions(name)
		for _, d := range damaged {
			say("warning: " + d)
		}
		switch {
		case err != nil:
			return err
		case len(versions) == 0:
			return fmt.Errorf("%s has no versions yet; `twsrun review` and `twsrun -update` make the first", store.Path(name))
		case pair == nil:
			return listVersions(versions)
		}
		return diffVersions(versions, append(pair, versions[len(versions)-1].Label()), &c)
	}
}

func goldenOf(args []string, c *common) (golden.Store, string, error) {
	if len(args) == 1 {
		path, isGolden := strings.CutSuffix(filepath.ToSlash(filepath.Clean(args[0])), ".golden")
		if parts := strings.Split(path, "/"); isGolden && slices.Contains(parts, "goldens") {
			root, name, _ := strings.Cut("/"+path, "/goldens/")
			return golden.Store{Root: filepath.Clean(strings.TrimPrefix(root, "/"))}, name, nil
		}
		if suite.IsScenarioFile(path) && !exists(path) {
			f, err := suite.Locate(path)
			if err != nil {
				return golden.Store{}, "", err
			}
			return f.Root.Goldens(), f.Stem, nil
		}
	}
	selected, err := c.selectOne(args)
	if err != nil {
		return golden.Store{}, "", err
	}
	name, err := selected.File.GoldenName(selected.Path)
	return selected.File.Root.Goldens(), name, err
}

func listVersions(versions []golden.Version) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "version\tapproved\tby\treason")
	for _, v := range slices.Backward(versions) {
		label := v.Label()
		if v.Current {
			label += " (current)"
		}
		if !v.Intact() {
			label += " (text lost)"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", label, v.Approval.At.Format(time.RFC3339), report.Safe(v.Approval.By),
			report.Safe(v.Approval.Reason))
	}
	return w.Flush()
}

func diffVersions(versions []golden.Version, labels []string, c *common) error {
	from, err := golden.Pick(versions, labels[0])
	if err != nil {
		return err
	}
	to, err := golden.Pick(versions, labels[1])
	if err != nil {
		return err
	}
	if from.Body == to.Body {
		fmt.Printf("%s and %s have the same transcript\n", from.Label(), to.Label())
	}
	text := report.NewText(os.Stdout, report.TextOptions{Color: c.colored(), WholeDiff: true})
	text.Diff(udiff.Unified(from.Label(), to.Label(), from.Body, to.Body))
	text.Flush()
	return nil
}
