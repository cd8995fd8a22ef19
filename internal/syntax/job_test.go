package syntax_test

import (
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/syntax"
)

func TestWhatAJobsScenarioMayNotHave(t *testing.T) {
	for keys, want := range map[string]string{
		"job: a.py, outputMode: update":                      "the job sets that itself",
		"job: a.py, allow: [localhost]":                      "must be HOST:PORT",
		"job: a.py, mocks: [pyspark.sql]":                    "Spark needs it",
		"job: a.py, mocks: [a-b]":                            "not the name of a Python module",
		"job: a.py, env: {A: [1]}":                           "quote JSON",
		"job: a.py, inputs: {a: {rows: [], file: a.csv}}":    "either rows or a file",
		"processor: dedupe, args: [a]":                       "needs a job",
		"processor: dedupe, inputs: {a: {source: 'shop.*'}}": "needs a job",
	} {
		scenarios, err := syntax.Parse("s.yaml", []byte("{"+keys+", steps: [{batch: []}]}"))
		if err == nil {
			err = scenarios[0].Err
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
