package plan_test

import (
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/plan"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/syntax"
)

func TestWhatAStageIsRefusedFor(t *testing.T) {
	stages := []query.Captured{
		{Name: "count", Key: []string{"user"}, Time: "processing"},
		{Name: "count", Time: "event"},
		{Name: "Closing", Form: "python", HasBroadcasts: true},
	}
	env := plan.Env{Stages: func(*query.Job) ([]query.Captured, error) { return stages, nil }}
	for keys, want := range map[string]string{
		"stage: 4":                        "no stage 4; it has: 1 (count), 2 (count), 3 (Closing)",
		"stage: count":                    "several stages are called count",
		"stage: 1, time: event":           "the job decides that: processing",
		"stage: 1, key: user":             "the job decides that: user",
		"stage: 1, seed: {watermark: 1s}": "has no watermark",
		"stage: 2":                        "move it with watermark steps",
		"stage: shop.Closing":             "captures a broadcast variable",
	} {
		scenarios, err := syntax.Parse("s.yaml", []byte("{job: a.py, "+keys+", steps: [{batch: []}]}"))
		if err != nil || scenarios[0].Err != nil {
			t.Fatal(keys, err, scenarios)
		}
		if _, err := plan.Bind(scenarios[0], env); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
