package conformance_test

import (
	"testing"

	_ "github.com/twsrun/twsrun/conformance/probe"
	"github.com/twsrun/twsrun/twstest"
)

// The expected values were recorded from Spark 4.1.2. They are never edited.
func TestRecordedFromSpark(t *testing.T) { twstest.Run(t, "scenarios") }
