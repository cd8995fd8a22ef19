package syntax

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func configOf(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), ConfigFile)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadConfig(path)
}

func TestARuntimeIsLaidOverTheSettingsAroundIt(t *testing.T) {
	const text = `
runtimes:
  old: {python: old, jvm: {java: eight}, spark: {version: 4.0, conf: {b: 2, c: 2}}}
  same: {}
python: new
jvm: {classpath: [classes]}
spark: {master: local, conf: {a: 1, b: 1}}
`
	for name, want := range map[string]string{
		"":     "new [classes]  local map[a:1 b:1] false",
		"same": "new [classes]  local map[a:1 b:1] false",
		"old":  "old [classes] eight local map[a:1 b:2 c:2] true",
	} {
		c, err := configOf(t, text)
		if err != nil || c.Use(name) != nil {
			t.Fatal(name, err)
		}
		if got := fmt.Sprintln(c.Python, c.Classpath, c.Java, c.Master, c.Spark, c.SparkVersion.Given()); got != want+"\n" {
			t.Errorf("%q: want %q, got %q", name, want, got)
		}
	}
}

func TestFaultsOfRuntimesAndVersions(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 `there is no runtime "old"`,
		"runtimes: {olde: {}}":             `did you mean "olde"`,
		"runtimes: [old]":                  "a mapping of runtimes",
		"runtimes: {old: {pyton: x}}":      `1:18: unknown key "pyton"; did you mean "python"`,
		"runtimes: {old: {packages: [x]}}": `unknown key "packages"`,
		"spark: {version: 3.4}":            "1:18: twsrun needs Spark 3.5 or later",
		"spark: {version: 4}":              "is not a version of Spark",
		"spark: {conf: {spark.sql.ansi.enabled: off}}": "is true or false",
	} {
		c, err := configOf(t, text)
		if err == nil {
			err = c.Use("old")
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
}
