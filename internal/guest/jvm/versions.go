package jvm

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/twsrun/twsrun/internal/sparkversion"
)

// This file tells which Spark, Scala and Java a suite has.

var (
	sparkSQLJar = regexp.MustCompile(`^spark-sql_(\d+\.\d+)-(\d+\.\d+.*)\.jar$`)
	scalaJar    = regexp.MustCompile(`^scala-library-(2\.\d+)\.`)
	javaVersion = regexp.MustCompile(`version "([^"]+)"`)
)

var errNoSpark = errors.New("there are no jars of Spark")

// Spark is what the names of some jars say.
type Spark struct {
	Version sparkversion.Version
	Release string // with its patch number
	Scala   string // that it is built for, such as 2.13
	Folder  string // of the jar spark-sql
}

// sparkSQL returns the jar that has Spark's streaming, or "".
func sparkSQL(classpath []string) string {
	for _, path := range classpath {
		if sparkSQLJar.MatchString(filepath.Base(path)) {
			return path
		}
	}
	return ""
}

// sparkOf refuses a classpath whose Spark is missing or too old, or is built for another Scala than it has.
func sparkOf(classpath []string) (Spark, error) {
	jar := sparkSQL(classpath)
	if jar == "" {
		return Spark{}, errNoSpark
	}
	parts := sparkSQLJar.FindStringSubmatch(filepath.Base(jar))
	version, err := sparkversion.Parse(parts[2])
	if err != nil {
		return Spark{}, fmt.Errorf("%s: %w", jar, err)
	}
	spark := Spark{Version: version, Release: parts[2], Scala: parts[1], Folder: filepath.Dir(jar)}
	for _, path := range classpath {
		if scala := scalaJar.FindStringSubmatch(filepath.Base(path)); scala != nil && scala[1] != spark.Scala {
			return spark, fmt.Errorf("jvm.classpath has %s, and %s is built for Scala %s; build with scalaVersion %[3]s, "+
				"or put a Spark for Scala %s on the classpath", path, filepath.Base(jar), spark.Scala, scala[1])
		}
	}
	return spark, nil
}

// Spark returns the one that runs the suite's Scala and Java code.
func (s Setup) Spark() (Spark, error) {
	user, err := s.Entries()
	if err != nil {
		return Spark{}, err
	}
	jars, err := s.sparkJars(user)
	if err != nil {
		return Spark{}, err
	}
	return sparkOf(slices.Concat(jars, user))
}

// JavaVersion returns the suite's java, and its version.
func (s Setup) JavaVersion() (path, version string, err error) {
	if path, err = s.java(); err != nil {
		return "", "", err
	}
	out, err := exec.Command(path, "-version").CombinedOutput()
	found := javaVersion.FindSubmatch(out)
	if found == nil {
		return "", "", errors.Join(fmt.Errorf("%s does not tell its version", path), err)
	}
	return path, string(found[1]), nil
}
