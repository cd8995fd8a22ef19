package main

import (
	"os"
	"path/filepath"
)

// This file has the benchmarks of Scala and Java processors.

// withJVM gives the suite the example processors.
func (w *workspace) withJVM() {
	check(os.CopyFS(filepath.Join(w.dir, "src"), os.DirFS(filepath.Join(w.repository, "examples", "jvm", "src"))))
	w.run(filepath.Join(w.repository, ".ci", "compile-jvm"), ".")
	w.write("twsrun.yaml", "")
}

func jvmScenarios(w *workspace) {
	const baselineSlack = 3 // seconds
	w.withJVM()
	w.sessions(200, "jvm:example.SessionTimeout")
	one := w.timed(w.twsrun, "scenarios/s0.yaml")
	all, first := alternate(w.timed(w.twsrun), one)
	report("200 such scenarios in Java", all, first+baselineSlack, duration, "one of them, plus 3 s", atMost(1))
	first, onSpark := alternate(one, w.timed(w.twsrun, "-engine", "spark", "scenarios/s0.yaml"))
	report("One of them", first, onSpark, duration, "the same with `-engine spark`", atMost(0.5))
}

func jvmReplay(w *workspace) {
	scala, inGo := w.in("scala"), w.in("go")
	scala.write("src/Peer.scala", string(must(os.ReadFile(filepath.Join("bench", "Peer.scala")))))
	scala.withJVM()
	scala.events(1_000_000, "jvm:example.RunningCount")
	inGo.events(1_000_000, "running-count")
	ours, twin := alternate(scala.timed(w.twsrun), inGo.timed(w.twsrun))
	report("Scala processor: replay 1M rows and check the golden", ours, twin, duration, "its Go twin", atMost(5))

	const findJars = "import pyspark; print(pyspark.__path__[0], end='/jars/*')"
	jars, _ := w.run(*python, "-c", findJars)
	classpath := jars + string(filepath.ListSeparator) + "target/classes"
	counts, _ := scala.run(w.twsrun, "state", "replay", "-format", "csv")
	ours, theirs := alternate(scala.timed(w.twsrun), func() float64 {
		return seconds(func() {
			result, _ := scala.run("java", "-cp", classpath, "bench.Peer")
			agree("the Scala replay", counts, result)
		})
	})
	report("The same replay", ours, theirs, duration, "TwsTester for Scala, same processor", target{})
}
