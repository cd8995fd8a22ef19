package env_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/env"
)

func TestEveryPartHasTheSameVersion(t *testing.T) {
	if _, err := os.Stat("../../twsbeam"); err != nil {
		t.Skip("the other modules are only in a checkout")
	}
	for file, line := range map[string]string{
		"CHANGELOG.md":           "\n## VERSION\n",
		"docs/builds.md":         "io.github.twsrun:twsrun:VERSION",
		"examples/maven/pom.xml": "<version>VERSION</version>",
		"examples/sbt/build.sbt": `"twsrun" % "VERSION"`,
		"jvm/pom.xml":            "\n  <version>VERSION</version>",
		"python/pyproject.toml":  `version = "VERSION"`,
		"twsbeam/go.mod":         env.Module + " vVERSION\n",
	} {
		want := strings.Replace(line, "VERSION", strings.TrimPrefix(env.Version, "v"), 1)
		text, err := os.ReadFile(filepath.Join("../..", file))
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q (%v)", file, want, err)
		}
	}
}
