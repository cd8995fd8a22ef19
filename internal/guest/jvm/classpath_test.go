package jvm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEntries(t *testing.T) {
	root := t.TempDir()
	files := map[string]string{"b.jar": "", "a.jar": "", "a.txt": "", "listed": join([]string{"x", "y.jar"}) + "\r\n"}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := Setup{Root: root, Classpath: []string{"classes", "*", "b*.jar", "none/*", "@listed"}}.Entries()
	for i := range got {
		got[i], _ = filepath.Rel(root, got[i])
	}
	if want := []string{"classes", "a.jar", "b.jar", "b.jar", "x", "y.jar"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := (Setup{Root: root, Classpath: []string{"@missing"}}).Entries(); err == nil {
		t.Error("a list that is missing was taken for an empty one")
	}
}

func TestAMissingJavaSaysWhatToDo(t *testing.T) {
	if _, _, err := (Setup{Java: "no/java"}).Command(); err == nil || !strings.Contains(err.Error(), "install a JDK") {
		t.Errorf("got %v", err)
	}
}

func TestWhichEntriesAreLoadedAnew(t *testing.T) {
	s := Setup{Root: t.TempDir()}
	classes, job := s.absolute("target/classes"), s.absolute("target/job.jar")
	guava := filepath.Join(t.TempDir(), "guava.jar")
	const spark = "spark-sql_2.13-4.1.2.jar"
	for name, c := range map[string]struct{ classpath, users []string }{
		"without Spark":        {[]string{classes, job, guava}, []string{classes, job, guava}},
		"with Spark elsewhere": {[]string{classes, job, guava, filepath.Join(t.TempDir(), spark)}, []string{classes, job}},
		"with Spark within":    {[]string{classes, job, s.absolute("lib/" + spark)}, []string{classes}},
	} {
		users, libraries := s.split(c.classpath)
		if !slices.Equal(users, c.users) || len(users)+len(libraries) != len(c.classpath) {
			t.Errorf("%s: want %v, got %v beside %v", name, c.users, users, libraries)
		}
	}
}

func TestTheFoldersOfEachBuildAreFoundWithTestsLast(t *testing.T) {
	s := Setup{Root: t.TempDir()}
	const sbt = "target/out/jvm/scala-2.13.18/shop/"
	want := []string{
		"target/classes", sbt + "classes", "build/resources/main", "src/main/resources",
		"target/test-classes", "build/classes/java/test", sbt + "test-classes",
	}
	for i, folder := range want {
		want[i] = s.absolute(folder)
		if err := os.MkdirAll(want[i], 0o700); err != nil {
			t.Fatal(err)
		}
	}
	got, err := s.Entries()
	if got = slices.DeleteFunc(got, func(path string) bool { return !exists(path) }); !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAMissingSparkSaysWhereItWasLookedFor(t *testing.T) {
	for home, want := range map[string]string{"": "no/python has no pyspark", "elsewhere": "SPARK_HOME is elsewhere"} {
		t.Setenv("SPARK_HOME", home)
		if _, err := (Setup{Python: "no/python"}).sparkJars(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
