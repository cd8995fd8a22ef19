package jvm

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestWhichSparkSomeJarsAre(t *testing.T) {
	for jars, want := range map[string]string{
		"spark-sql_2.13-4.1.2.jar scala-library-2.13.17.jar": "4.1 2.13 <nil>",
		"spark-sql_2.13-4.1.0-preview4.jar":                  "4.1 2.13 <nil>",
		"spark-sql_2.13-4.10.0.jar":                          "4.10 2.13 <nil>",
		"spark-sql_2.12-3.5.6.jar scala-library-2.12.20.jar": "3.5 2.12 <nil>",
		"spark-sql_2.13-3.5.6.jar":                           "3.5 2.13 <nil>",
		"spark-sql-api_2.13-4.1.2.jar":                       "there are no jars of Spark",
		"spark-sql_2.12-3.4.4.jar":                           "needs Spark 3.5 or later, and this is 3.4.4",
		"spark-sql_2.13-4.1.2.jar scala-library-2.12.20.jar": "build with scalaVersion 2.13",
		"spark-sql_2.12-3.5.6.jar scala-library-2.13.17.jar": "build with scalaVersion 2.12",
	} {
		spark, err := sparkOf(strings.Fields(jars))
		if got := fmt.Sprintln(spark.Version, spark.Scala, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", jars, got, want)
		}
	}
}

func TestTheGuestHasProcessorsOnlyWhereSparkDoes(t *testing.T) {
	for jar, want := range map[string]bool{"spark-sql_2.12-3.5.6.jar": false, "spark-sql_2.13-4.0.0.jar": true} {
		files := sourcesFor([]string{jar}, "*.java")
		hasProcessors := slices.Contains(files, "spark4/twsrun/ProcessorCode.java")
		if hasProcessors != want || !slices.Contains(files, "twsrun/Guest.java") {
			t.Errorf("%s: got %v", jar, files)
		}
	}
}
