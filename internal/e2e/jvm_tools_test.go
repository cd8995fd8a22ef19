package e2e

import (
	"bufio"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/testing/needs"
)

// TestJVMTools has JaCoCo, PIT, an agent and a debugger work on Scala and Java, in a guest and in a whole job.
func TestJVMTools(t *testing.T) {
	needs.Spark(t)
	needs.Program(t, "javac")
	needs.Program(t, "bash")
	t.Parallel()
	f := newFolder(t)
	f.copy("examples/maven/src/main", "src/main")
	f.copy("examples/maven/scenarios", "scenarios")
	f.replace("scenarios/function.yaml", "key: user", "key: user\ngolden: false")
	f.run(0, "twsrun", "init", "jvm")
	f.compile()

	f.contains(f.run(0, "twsrun", "-cover"), "100.0%  src/main/java/shop/Total.java", "Refunds.scala  not run: 33\n")

	const boundary = "Total.java:36: survived: changed conditional boundary"
	report := f.run(1, "twsrun", "mutate", "scenarios/total.yaml", "scenarios/function.yaml")
	f.contains(report, boundary, "Refunds.scala:33: survived, since no scenario gets there", "25 caught, 4 survived")

	f.replace("src/main/java/shop/Total.java", "total > limit);", "total > limit); // twsrun:harmless a test says so")
	f.contains(f.run(0, "twsrun", "mutate", "scenarios/total.yaml"), "0 survived", "marked harmless")

	// Only main has the mutant that makes all keys one.
	report = f.run(1, "twsrun", "mutate", "scenarios/job.yaml", "-run", "its function", "-checks", "none")
	if f.contains(report, "Refunds.scala:14: survived, since no"); strings.Contains(report, "$anonfun$main$1") {
		t.Errorf("the job's key function was not mutated:\n%s", report)
	}

	f.write("twsrun.yaml", `jvm: {options: ["-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:0"]}`)
	waiting := f.command("twsrun", "scenarios/total.yaml")
	stderr, err := waiting.StderrPipe()
	f.must(err)
	f.must(waiting.Start())
	lines := bufio.NewReader(stderr)
	first, _ := lines.ReadString('\n')
	second, _ := lines.ReadString('\n')
	f.must(waiting.Process.Kill())
	_ = waiting.Wait()                                                  // it was killed
	f.contains(first, "Total.java is newer than your compiled classes") // it has got a comment since
	f.contains(second, "Listening for transport dt_socket at address: ")
}
