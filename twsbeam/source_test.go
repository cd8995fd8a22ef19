package twsbeam_test

import (
	"os"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"

	"github.com/twsrun/twsrun/internal/testing/trial"
	"github.com/twsrun/twsrun/twsbeam"
)

type (
	sideInput struct{}
	grouped   struct{}
	windowed  struct{}
	finalizer struct{}
	keyless   struct{}
)

func (*sideInput) ProcessElement(string, int, func(*int) bool, func(int))         {}
func (*grouped) ProcessElement(string, func(*int) bool, func(int))                {}
func (*windowed) ProcessElement(window.IntervalWindow, string, int, func(int))    {}
func (*finalizer) ProcessElement(beam.BundleFinalization, string, int, func(int)) {}
func (*keyless) ProcessElement(int, func(int))                                    {}

func init() {
	twsbeam.Register("side-input", &sideInput{})
	twsbeam.Register("grouped", &grouped{})
	twsbeam.Register("windowed", &windowed{})
	twsbeam.Register("finalizer", &finalizer{})
	twsbeam.Register("keyless", &keyless{})
	twsbeam.Register("no-pointer", keyless{})
	twsbeam.Register("misnamed", newVisits(), twsbeam.Outputs("one", "two"))
}

func TestWhatCannotRunIsRefusedByName(t *testing.T) {
	for head, says := range map[string]string{
		"side-input":                 "side inputs",
		"grouped":                    "GroupByKey",
		"windowed":                   "only the global window",
		"finalizer":                  "bundle finalization",
		"keyless":                    "a key and a value",
		"no-pointer":                 "give a pointer",
		"misnamed":                   "1 outputs, and Outputs has 2 names",
		"visits\noutputMode: update": "no meaning for a DoFn",
	} {
		trial.All(t, []trial.Case{{head, trial.Scenario(head, trial.OneRow), trial.Invalid, says}})
	}
}

// Release 0.3.0 has saved this file, after two visits of a. Never write it again.
func TestWhatAReleaseHasSavedStillLoads(t *testing.T) {
	saved, err := os.ReadFile("testdata/0.3.0.checkpoint")
	if err != nil {
		t.Fatal(err)
	}
	scenario := trial.Scenario("visits\ntime: event\neventTime: at\nseed: {checkpoint: saved.checkpoint}",
		"watermark: 4s, expect: {output: []}", "watermark: 5s, expect: {output: [{value: a2}]}")
	trial.All(t, []trial.Case{
		{"state and timers", scenario + "-- seeds/saved.checkpoint --\n" + string(saved), trial.Passes, ""},
	})
}
