package cli

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/guest"
	"github.com/twsrun/twsrun/internal/guest/jvm"
	"github.com/twsrun/twsrun/internal/sparkversion"
	"github.com/twsrun/twsrun/internal/tool/launch"
)

const versionHelp = `Version prints twsrun's version and that of the Go that built it, on its first line.
The other lines show the Python, Spark, Scala and Java that the suite at PATH would
use. That is the suite of the working directory by default.`

func versionCommand(_ *app, flags *flag.FlagSet) func([]string) error {
	var c common
	c.declareRuntime(flags)
	return func(args []string) error {
		if len(args) > 1 {
			return usagef("name at most one suite")
		}
		show("twsrun version %s %s %s/%s", env.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		if launch.IsTrial() {
			return nil
		}
		root, err := c.rootAt(filepath.Clean(strings.Join(args, "")))
		if err != nil {
			return err
		}
		setup := root.Guests()
		showPython(setup)
		showJVM(setup.ForJVM())
		show("rules:    %s", rulesLine(root.Config.SparkVersion))
		return nil
	}
}

func showPython(setup guest.Setup) {
	has, err := setup.InstalledPython()
	if err != nil {
		show("python:   none (%v)", err)
		return
	}
	orNone := func(version string) string { return cmp.Or(version, "missing") }
	show("python:   %s at %s", has.Python, has.Executable)
	show("pyspark:  %s (pandas %s, pyarrow %s, protobuf %s)",
		orNone(has.PySpark), orNone(has.Pandas), orNone(has.PyArrow), orNone(has.Protobuf))
}

func showJVM(setup jvm.Setup) {
	if path, version, err := setup.JavaVersion(); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		show("java:     none (%s)", cause)
	} else {
		show("java:     %s at %s", version, path)
	}
	if spark, err := setup.Spark(); err != nil {
		show("jars:     none (%v)", err)
	} else {
		show("jars:     Spark %s for Scala %s", spark.Release, spark.Scala)
	}
}

func rulesLine(stated sparkversion.Version) string {
	if stated.Given() {
		return fmt.Sprintf("Spark %s, as spark.version in twsrun.yaml says", stated)
	}
	return "those of the Spark above if it runs the scenario's code, and otherwise those of Spark " +
		sparkversion.Default.String()
}
