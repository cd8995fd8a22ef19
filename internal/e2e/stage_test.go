package e2e

import (
	"fmt"
	"testing"

	"github.com/twsrun/twsrun/internal/sparkversion"
	"github.com/twsrun/twsrun/internal/testing/needs"
)

// Each file of scenarios runs one kind of function twice: within its job on Spark, and alone in memory.
func TestThisSparkAgreesWithTheStagesOfItsJobs(t *testing.T) {
	f, version := onThisSpark(t)
	f.copy("internal/e2e/testdata/stages", ".")
	f.copy(".ci", ".ci")
	f.run(0, needs.Program(t, "bash"), ".ci/compile-jvm", ".")
	kinds := []string{"groups", "timeouts", "initial", "kryo"}
	if version.Has(sparkversion.TransformWithState) {
		kinds = append(kinds, "java", "pandas")
	}
	if version.Has(sparkversion.RowForm) {
		kinds = append(kinds, "rows")
	}
	command := []string{"twsrun", "-j", "1", "wrong.yaml", "named.yaml", "shapes.yaml"}
	for _, kind := range kinds {
		command = append(command, "scenarios/"+kind+".yaml")
	}
	f.contains(f.run(2, command...),
		"watermarkDelay cannot be used with stage, since the job decides that: 5s",
		"the job has no stage 2; it has: 1 (add)",
		"the type of group state cannot change",
		"ok    named.yaml: named/with Kryo", "name the job's encoder with `schema: {state: kryo}`",
		"would lose its field ids", "captures gap from the code around it",
		fmt.Sprintf("\n%d passed, 6 failed", 2*len(kinds)+5))
	if !version.Has(sparkversion.StateReader) {
		return
	}
	f.write("seeds/.keep", "")
	for _, kind := range []string{"kryo", "timeouts"} {
		f.run(0, "twsrun", "state", kind+"/on Spark", "-save", "seeds/"+kind+".checkpoint")
	}
	f.contains(f.run(2, "twsrun", "-j", "1", "seeded.yaml", "broadcast.yaml"),
		"Closing captures a broadcast variable", "\n3 passed, 1 failed")
}
