package cli

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/twsrun/twsrun/internal/golden"
	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
	"github.com/twsrun/twsrun/internal/worker"
)

const reviewHelp = `Review runs the scenarios and shows each difference from a golden. On a terminal
it asks what to do with each. Otherwise it prints them with ids for -approve.

Goldens that have changed in the same way are shown once, and approved together.

An approval covers exactly what was shown. It is kept in .twsrun/ for a day.
` + "`twsrun -update`" + ` then writes the golden. A scenario whose own expectations
fail cannot be approved.`

type review struct {
	common
	ids              []string
	by, reason       string
	upgrade, showAll bool

	text        *report.Text
	differences group
	groups      []group
	outdated    []*golden.Item
	approved    int
}

func reviewCommand(a *app, flags *flag.FlagSet) func([]string) error {
	v := &review{}
	v.declare(flags)
	v.declareJobs(flags)
	v.declareCI(flags)
	v.declareChecks(flags)
	list(flags, &v.ids, "approve", "approve the differences with this `ID`; it may be repeated")
	flags.StringVar(&v.reason, "reason", "", "the `TEXT` that says why the difference is right; it is kept in the golden")
	flags.BoolVar(&v.upgrade, "upgrade", false, "offer all goldens that pass, but have an earlier format, as one item")
	flags.BoolVar(&v.showAll, "v", false, "show the diff of each golden in a group, and not only the first")
	flags.StringVar(&v.by, "by", "", "the approver's `NAME` (default: git's user.name)")
	return func(paths []string) error {
		switch {
		case v.ids != nil && v.inCI():
			return errInCI
		case v.ids != nil && strings.Trim(v.reason, ". \t\n") == "":
			return usagef("-approve needs -reason, which says in words why the difference is right")
		}
		return v.review(a, paths)
	}
}

func (v *review) review(a *app, paths []string) error {
	failing, err := v.gather(a, paths)
	if err != nil {
		return err
	}
	switch {
	case v.upgrade:
		err = v.offerUpgrade(paths)
	case v.ids != nil:
		err = v.approveByID()
	case len(v.differences) == 0:
		fmt.Println("no golden to review")
	case v.interactive():
		err = v.ask()
	default:
		v.list(paths)
	}
	if v.approved > 0 {
		show("%s", v.updateAdvice(v.approved, paths))
	}
	if n := failing.Failed + failing.Invalid; err == nil && n > 0 {
		show("%s above cannot be approved; mend the code or the scenario", result.Count(n, "failure"))
		return exit(failing.ExitCode())
	}
	return err
}

// gather runs the scenarios, and shows and counts the failures that no review can settle.
func (v *review) gather(a *app, paths []string) (failing result.Summary, err error) {
	s, err := a.open(paths, &v.common)
	if err != nil {
		return failing, err
	}
	v.text = report.NewText(os.Stdout, report.TextOptions{Color: v.colored(), WholeDiff: true})
	v.Upgrades = v.upgrade
	v.Rows = true
	_, err = v.runInWorkers(s, worker.Worker{}, func(r *result.Result) {
		switch {
		case r.Upgrade != nil:
			v.outdated = append(v.outdated, r.Upgrade)
		case r.Golden != nil && !v.upgrade:
			v.differences = append(v.differences, r)
		case r.Bad():
			failing.Add(r)
			v.text.Add(r)
		}
	})
	v.groups = groupByKind(v.differences)
	return failing, err
}

func (v *review) interactive() bool {
	return isTerminal(os.Stdin) && isTerminal(os.Stdout) && !v.inCI()
}

func (v *review) show(i int) {
	g := v.groups[i]
	show("[%d/%d] %s  %s  id %s", i+1, len(v.groups), g[0].Golden.Verdict, g.title(), g.id())
	for n, r := range g {
		if len(g) > 1 {
			show("  %s  id %s", report.Title(r), r.Golden.ID())
		}
		if n == 0 || v.showAll {
			v.text.Body(r)
			v.text.Flush()
		}
		if a, err := r.Golden.Approved(time.Now()); err == nil {
			show("  approved already by %s: %s", a.By, a.Reason)
		}
	}
	if len(g) > 1 {
		show("  Nothing else differs in these.")
		for _, line := range g.values() {
			show("  The %s", line)
		}
	}
	fmt.Println()
}

func (v *review) list(paths []string) {
	for i := range v.groups {
		v.show(i)
	}
	if v.inCI() {
		fmt.Println("CI cannot approve, so do this on your own machine.")
	}
	fmt.Println("To approve all of the above (or only one, with its own id), run:")
	v.showApproval(v.commandLine("review", paths), v.differences.id())
}

func (v *review) showApproval(command, id string) {
	if v.by != "" {
		command += " " + report.ShellCommand("-by", v.by)
	}
	show("  %s -approve %s -reason \"...\"", command, id)
}

func (v *review) approveByID() error {
	byID := map[string]group{v.differences.id(): v.differences}
	for _, g := range v.groups {
		byID[g.id()] = g
		for _, r := range g {
			byID[r.Golden.ID()] = group{r}
		}
	}
	chosen := map[*result.Result]bool{}
	for _, id := range v.ids {
		if byID[id] == nil {
			return unknownID(id)
		}
		for _, r := range byID[id] {
			chosen[r] = true
		}
	}
	for _, r := range v.differences {
		if !chosen[r] {
			continue
		}
		if err := v.approve(r.Golden); err != nil {
			return err
		}
		show("approved %s (%s)", r.Golden.Path(), r.Golden.Verdict)
	}
	return nil
}

func unknownID(id string) error {
	say("no difference has the id " + id + ", so nothing is approved: it is cut short, " +
		"or the behaviour, the golden or the selection has changed since it was shown; review again")
	return exit(result.ExitFailed)
}

func (v *review) approve(item *golden.Item) error {
	if v.by == "" {
		name, _ := exec.Command("git", "-C", item.Store.Root, "config",
			"user.name").Output() // Approve tells if there is none
		v.by = strings.TrimSpace(string(name))
	}
	err := item.Approve(golden.Approval{By: v.by, At: time.Now().UTC().Truncate(time.Second), Reason: v.reason})
	if err == nil {
		v.approved++
	}
	return err
}

var errQuit = errors.New("quit")

func (v *review) ask() error {
	prompt := newPrompt()
	for i, g := range v.groups {
		v.show(i)
		if err := v.decide(prompt, g.items()...); errors.Is(err, errQuit) {
			break
		} else if err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

func newPrompt() func(string) (string, error) {
	in := bufio.NewScanner(os.Stdin)
	return func(text string) (string, error) {
		fmt.Print(report.Safe(text))
		if !in.Scan() {
			fmt.Println()
			return "", errQuit
		}
		return strings.TrimSpace(in.Text()), nil
	}
}

func each(items []*golden.Item, do func(*golden.Item) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}

func (v *review) decide(prompt func(string) (string, error), items ...*golden.Item) error {
	for {
		answer, err := prompt("[a]pprove, [r]eject, [s]kip or [q]uit? ")
		if err != nil {
			return err
		}
		switch strings.ToLower(answer) {
		case "a", "approve":
			if err := v.askReason(prompt); err != nil {
				return err
			}
			return each(items, v.approve)
		case "r", "reject":
			fmt.Println("rejected: the golden stays, and the scenario fails until the two agree")
			return each(items, (*golden.Item).Reject)
		case "s", "skip":
			return nil
		case "q", "quit":
			return errQuit
		}
	}
}

func (v *review) askReason(prompt func(string) (string, error)) error {
	for question := "reason: "; ; question = "an approval needs a reason: " {
		if v.reason != "" {
			question = fmt.Sprintf("reason [%s]: ", v.reason)
		}
		answer, err := prompt(question)
		if answer != "" {
			v.reason = answer
		}
		if err != nil || v.reason != "" {
			return err
		}
	}
}
