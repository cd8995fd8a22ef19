package jvm

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// usual is where Maven, sbt 1, sbt 2 and Gradle put classes and resources. sbt's compile copies no resources, so their
// sources are there too. What belongs to tests comes last, so that it hides nothing.
var usual = []string{
	"target/classes", "target/scala-2.13/classes", "target/scala-2.12/classes",
	"build/classes/java/main", "build/classes/scala/main", sbt2 + "classes",
	"build/resources/main", "src/main/resources",
	"target/test-classes", "target/scala-2.13/test-classes", "target/scala-2.12/test-classes",
	"build/classes/java/test", "build/classes/scala/test", sbt2 + "test-classes",
	"build/resources/test", "src/test/resources",
}

// sbt2 has a folder for each version of Scala and each project. A project in Java alone has u for its Scala.
const sbt2 = "target/out/jvm/*/*/"

// usualEntries has all the usual folders, so that -watch sees one appear, but of sbt 2 only those that are there.
func (s Setup) usualEntries() (all []string) {
	for _, folder := range usual {
		folders := []string{folder}
		if strings.HasPrefix(folder, sbt2) {
			folders, _ = fs.Glob(os.DirFS(s.absolute(".")), folder) // the pattern is well formed
			slices.Reverse(folders)                                 // the newest Scala first, as for sbt 1
		}
		for _, found := range folders {
			all = append(all, s.absolute(found))
		}
	}
	return all
}

// Entries returns the user's classpath as absolute paths, with the jars that each * stands for and each @FILE lists.
func (s Setup) Entries() (all []string, err error) {
	if s.Classpath == nil {
		return s.usualEntries(), nil
	}
	for _, entry := range s.Classpath {
		if file, isList := strings.CutPrefix(entry, "@"); isList {
			text, err := os.ReadFile(s.absolute(file))
			if err != nil {
				return nil, fmt.Errorf("jvm.classpath in twsrun.yaml: %w; have your build write it", err)
			}
			entry = strings.TrimSpace(string(text))
		}
		for _, path := range filepath.SplitList(entry) {
			all = append(all, expand(s.absolute(path))...)
		}
	}
	return all, nil
}

// Users returns the entries that have the user's own classes, which are loaded anew for each scenario.
func (s Setup) Users() ([]string, error) {
	all, err := s.Entries()
	users, _ := s.split(all)
	return users, err
}

// Brief returns the start of the classpath, for a message about a missing class.
func (s Setup) Brief() string {
	const most = 4
	all, _ := s.Entries() // that fails before any class is looked for
	if s.Classpath == nil {
		all = slices.DeleteFunc(all, func(folder string) bool { return !exists(folder) })
	}
	if len(all) > most {
		all = append(all[:most], "...")
	}
	return cmp.Or(strings.Join(all, ", "), "nothing, as none of the folders of Maven, sbt and Gradle is there")
}

func (s Setup) absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Root, filepath.FromSlash(path))
	}
	path, _ = filepath.Abs(path) // this fails only without a working directory, and then so does the rest
	return path
}

// expand returns the jars that a last part such as * or shop-*.jar stands for.
func expand(path string) (jars []string) {
	dir, pattern := filepath.Split(path)
	if !strings.Contains(pattern, "*") {
		return []string{path}
	}
	entries, _ := os.ReadDir(dir) // as for Java, a folder that is missing has no jars
	for _, e := range entries {
		if fits, _ := filepath.Match(pattern, e.Name()); fits && strings.EqualFold(filepath.Ext(e.Name()), ".jar") {
			jars = append(jars, filepath.Join(dir, e.Name()))
		}
	}
	return jars
}

// split tells the user's own entries from those that may be Spark's. Where a classpath
// has Spark with all that it depends on, only folders and the project's jars are the user's.
func (s Setup) split(classpath []string) (users, libraries []string) {
	spark := sparkSQL(classpath)
	if spark == "" {
		return classpath, nil
	}
	project := s.absolute(".") + string(filepath.Separator)
	sparkIsInProject := strings.HasPrefix(spark, project)
	for _, path := range classpath {
		isFolder := !strings.EqualFold(filepath.Ext(path), ".jar")
		if isFolder || strings.HasPrefix(path, project) && !sparkIsInProject {
			users = append(users, path)
		} else {
			libraries = append(libraries, path)
		}
	}
	return users, libraries
}

// sparkJars returns what a classpath lacks of Spark: nothing, the jars of SPARK_HOME, or those of pyspark.
func (s Setup) sparkJars(user []string) (jars []string, err error) {
	if sparkSQL(user) == "" {
		jars = expand(filepath.Join(s.sparkHome(), "jars", "*"))
		slices.SortStableFunc(jars, func(a, b string) int { return rank(a) - rank(b) })
	}
	_, err = sparkOf(slices.Concat(jars, user))
	if errors.Is(err, errNoSpark) {
		return nil, fmt.Errorf("%w: %s", err, s.whyNoSpark())
	}
	return jars, err
}

func (s Setup) whyNoSpark() string {
	if home := os.Getenv("SPARK_HOME"); home != "" {
		return "SPARK_HOME is " + home + ", which has none in its folder jars; correct or unset it"
	}
	return s.Python + " has no pyspark, and SPARK_HOME is not set\n" +
		"for PySpark, activate your virtual environment or run `pip install pyspark`\n" +
		"for Scala or Java, set SPARK_HOME or add the jars to jvm.classpath in twsrun.yaml\n" +
		"if your build runs the scenarios as tests, run .twsrun/twsrun, which has that build's classpath"
}

// busiest are the jars that most classes come from. Java looks for each class in one jar after another, and Spark has
// some 250. Java's own `jars/*` promises no order.
var busiest = []string{"scala-library", "scala-reflect", "spark-", "janino", "jackson-", "hadoop-client", "log4j-"}

func rank(jar string) int {
	at := slices.IndexFunc(busiest, func(prefix string) bool { return strings.HasPrefix(filepath.Base(jar), prefix) })
	if at < 0 {
		return len(busiest)
	}
	return at
}

func (s Setup) sparkHome() string {
	home := os.Getenv("SPARK_HOME")
	if home == "" {
		const where = "import importlib.util as u; print(u.find_spec('pyspark').submodule_search_locations[0], end='')"
		out, _ := exec.Command(s.Python, "-c", where).Output() // sparkOf tells if there is none
		home = string(out)
	}
	home, _ = filepath.Abs(home) // as in absolute
	return home
}
