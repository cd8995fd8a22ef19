package reconcile

import (
	_ "embed" // for the page
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/report"
	"github.com/twsrun/twsrun/internal/result"
)

// Report has the findings of a suite.
type Report struct {
	Runtimes [2]string `json:"runtimes"`
	Findings []Finding `json:"scenarios"`
}

func (r Report) count(v Verdict) (n int) {
	for _, f := range r.Findings {
		if f.Verdict == v {
			n++
		}
	}
	return n
}

// Summary is the last line of the text.
func (r Report) Summary() string {
	line := fmt.Sprintf("%d same, %d differ", r.count(Same), r.count(Differs))
	for _, v := range []Verdict{Skipped, Broken} {
		if n := r.count(v); n > 0 {
			line += fmt.Sprintf(", %d %s", n, v)
		}
	}
	return line
}

// ExitCode is 0 only if something was compared, and all is the same.
func (r Report) ExitCode() int {
	switch {
	case r.count(Broken) > 0 || r.count(Same)+r.count(Differs) == 0:
		return result.ExitInvalid
	case r.count(Differs) > 0:
		return result.ExitFailed
	default:
		return result.ExitOK
	}
}

// Text returns the lines of a finding.
func (r Report) Text(f Finding) string {
	label := map[Verdict]string{Same: "same", Differs: "DIFF", Skipped: "skip", Broken: "FAIL"}[f.Verdict]
	text := label + "  " + report.Safe(f.Title) + "\n"
	for _, line := range r.Details(f) {
		text += "  " + report.Safe(line) + "\n"
	}
	return text
}

// Details says what differs, and what to do.
func (r Report) Details(f Finding) []string {
	if f.Difference == nil {
		return linesOf(f.Reason)
	}
	lines := r.describe(f.Difference, f.Spark)
	a, b := r.Runtimes[0], r.Runtimes[1]
	if f.Settings == nil {
		return append(lines, fmt.Sprintf("no setting explains it; %d were tried that might give %s the behaviour of %s",
			f.Searched, b, a))
	}
	for _, s := range f.Settings {
		lines = append(lines, fmt.Sprintf("the cause: %s is %s in %s", s.Name, s.Was, b))
	}
	lines = append(lines, fmt.Sprintf("to keep the behaviour of %s, give the job:", a))
	for _, s := range f.Settings {
		lines = append(lines, "  "+report.ShellCommand("--conf", s.Name+"="+s.Value))
	}
	if f.Remains != nil {
		lines = slices.Concat(lines, []string{"with that, a later difference remains:"}, r.describe(f.Remains, f.Spark))
	}
	return lines
}

func (r Report) describe(d *Difference, spark [2]string) []string {
	const mostLines = 10
	where := []string{fmt.Sprint("step ", d.Step), d.Where, "output " + d.Output}
	where = slices.DeleteFunc(where, func(part string) bool { return part == "" || part == "output " })
	if d.Step == 0 {
		where = []string{"at the start"}
	}
	what := map[string]string{"rows": "the rows differ", "schema": "the schemas differ", "error": "the errors differ"}
	lines := []string{strings.Join(where, ", ") + ": " + what[d.In]}
	for i, side := range d.Sides {
		name := r.Runtimes[i]
		if spark[0] != spark[1] && spark[i] != "" {
			name += " (Spark " + spark[i] + ")"
		}
		switch {
		case d.In == "error" && len(side) == 0:
			lines = append(lines, "  in "+name+": no error")
		case d.In == "rows" && len(side) > 0:
			lines = append(lines, "  only in "+name+":")
		case len(side) > 0:
			lines = append(lines, "  in "+name+":")
		}
		for _, line := range side[:min(len(side), mostLines)] {
			lines = append(lines, "    "+line)
		}
		if len(side) > mostLines {
			lines = append(lines, fmt.Sprintf("    and %d more, which -format json shows", len(side)-mostLines))
		}
	}
	return lines
}

// WriteJSON writes the whole report.
func (r Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Format int `json:"format"`
		Report
	}{1, r})
}

//go:embed page.html
var page string

// WriteHTML writes one page that needs no network, with what is wrong at its top.
func (r Report) WriteHTML(w io.Writer) error {
	order := []Verdict{Differs, Broken, Same, Skipped}
	r.Findings = slices.SortedStableFunc(slices.Values(r.Findings), func(a, b Finding) int {
		return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
	})
	return template.Must(template.New("").Parse(page)).Execute(w, r)
}
