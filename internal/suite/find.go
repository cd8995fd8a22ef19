package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/golden"
	"github.com/twsrun/twsrun/internal/guest"
	"github.com/twsrun/twsrun/internal/guest/jvm"
	"github.com/twsrun/twsrun/internal/syntax"
	"github.com/twsrun/twsrun/internal/value"
)

// The fixed names in a root.
const (
	ConfigFile   = syntax.ConfigFile
	ScenariosDir = syntax.ScenariosDir
	seedsDir     = "seeds"
)

// Root is the folder that holds a suite's scenarios, goldens and seeds.
type Root struct {
	Dir    string // relative to the working directory, if the path given was
	Config syntax.Config
	// OwnPartitions lets real Spark have the number of shuffle partitions that Config gives it.
	OwnPartitions bool
}

// UseRuntime lays one of the suite's runtimes over its settings. The empty name changes nothing.
func (r *Root) UseRuntime(name string) error {
	return diag.Pos{File: filepath.Join(r.Dir, ConfigFile)}.Wrap(r.Config.Use(name))
}

// Seeds returns the folder of seed files.
func (r *Root) Seeds() string { return filepath.Join(r.Dir, seedsDir) }

// Goldens returns the suite's goldens.
func (r *Root) Goldens() golden.Store { return golden.Store{Root: r.Dir} }

// Guests returns how the suite's processors in other languages are started.
func (r *Root) Guests() guest.Setup {
	c := r.Config
	return guest.Setup{
		Root:       r.Dir,
		Python:     c.Python,
		PythonPath: c.PythonPath,
		TimeZone:   c.Spark["spark.sql.session.timeZone"],
		JVM:        jvm.Setup{Classpath: c.Classpath, Java: c.Java, Options: c.JavaOptions},
	}
}

// File is a scenario file.
type File struct {
	Path string
	Root *Root
	Stem string // its path in the suite, with slashes and without the extension
}

// Selection is what some paths stand for.
type Selection struct {
	Files []File  // in path order
	Roots []*Root // all that the paths lie in
	Whole []*Root // those whose every scenario file is in Files
}

type finder struct {
	Selection
	roots   map[string]*Root // by the absolute path of any folder in them
	byDir   map[string]*Root
	bases   map[*Root]string // absolute
	visited map[string]bool
	cwd     string
}

func newFinder() (*finder, error) {
	cwd, err := os.Getwd()
	return &finder{
		roots:   map[string]*Root{},
		byDir:   map[string]*Root{},
		bases:   map[*Root]string{},
		visited: map[string]bool{},
		cwd:     cwd,
	}, err
}

// Find lists the scenario files that the paths stand for.
func Find(paths []string) (*Selection, error) {
	f, err := newFinder()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		path = filepath.Clean(strings.TrimSuffix(path, "/..."))
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, f.missing(path)
		case err != nil:
		case info.IsDir():
			err = f.addDir(path, nil)
		case !info.Mode().IsRegular():
			err = fmt.Errorf("%s is not a regular file", path)
		case filepath.Base(path) == ConfigFile:
			err = f.addDir(filepath.Dir(path), nil)
		default:
			err = f.addFile(path)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(f.Files,
		func(a, b File) int { return strings.Compare(filepath.ToSlash(a.Path), filepath.ToSlash(b.Path)) })
	return &f.Selection, nil
}

// missing looks for a path in the suite around the working directory, for a user who is in another of its folders.
func (f *finder) missing(path string) error {
	root := syntax.RootOf(f.cwd)
	for _, meant := range []string{filepath.Join(root, path), filepath.Join(root, ScenariosDir, path)} {
		if fromHere, err := filepath.Rel(f.cwd, meant); err == nil && exists(meant) {
			return fmt.Errorf("%s does not exist; did you mean %s?", path, value.Quote(fromHere))
		}
	}
	return fmt.Errorf("%s does not exist; name a scenario file or a folder of them, "+
		"or start a suite with `twsrun init`", path)
}

// RootOf returns the root that a folder lies in.
func RootOf(dir string) (*Root, error) {
	f, err := newFinder()
	if err != nil {
		return nil, err
	}
	return f.rootOf(dir)
}

// Locate returns the File for a path, which need not exist any more.
func Locate(path string) (File, error) {
	f, err := newFinder()
	if err != nil {
		return File{}, err
	}
	if err := f.addFile(filepath.Clean(path)); err != nil {
		return File{}, err
	}
	return f.Files[0], nil
}

func (f *finder) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.cwd, path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsScenarioFile reports whether a file's name is that of a scenario file.
func IsScenarioFile(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return (ext == ".yaml" || ext == ".yml") && name != ConfigFile
}

func (f *finder) addDir(dir string, parents []fs.FileInfo) error {
	if inner := filepath.Join(dir, ScenariosDir); !f.inScenarios(dir, len(parents)) {
		if info, err := os.Stat(inner); err == nil && info.IsDir() {
			dir = inner
		}
	}
	root, err := f.rootOf(dir)
	if err != nil {
		return err
	}
	base, here := f.bases[root], f.abs(dir)
	if (here == filepath.Join(base, ScenariosDir) || here == base) && !slices.Contains(f.Whole, root) {
		f.Whole = append(f.Whole, root)
	}
	info, err := os.Stat(dir)
	if err != nil || slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }) {
		return err // a link back up would never end
	}
	entries, err := os.ReadDir(dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		kind := entries[i].Type()
		path := filepath.Join(dir, name)
		if kind&fs.ModeSymlink != 0 {
			if target, err := os.Stat(path); err == nil {
				kind = target.Mode().Type()
			}
		}
		switch {
		case name[0] == '.', here == base && kind.IsDir() && (name == "goldens" || name == seedsDir):
		case kind.IsDir():
			err = f.addDir(path, append(parents, info))
		case IsScenarioFile(name) && kind&^fs.ModeSymlink == 0: // a broken link is reported when it is read
			err = f.addFile(path)
		}
	}
	return err
}

// inScenarios reports whether the walk, which is depth folders down, is within a
// scenarios folder already. There, another folder of that name hides nothing.
func (f *finder) inScenarios(dir string, depth int) bool {
	parts := strings.Split(filepath.ToSlash(f.abs(dir)), "/")
	return slices.Contains(parts[max(0, len(parts)-1-depth):], ScenariosDir) && !exists(filepath.Join(dir, ConfigFile))
}

func (f *finder) addFile(path string) error {
	abs := f.abs(path)
	if f.visited[abs] {
		return nil
	}
	f.visited[abs] = true
	root, err := f.rootOf(filepath.Dir(path))
	if err != nil {
		return err
	}
	rel, err := filepath.Rel(f.bases[root], abs)
	stem := strings.TrimPrefix(filepath.ToSlash(strings.TrimSuffix(rel, filepath.Ext(rel))), ScenariosDir+"/")
	f.Files = append(f.Files, File{path, root, stem})
	return err
}

// rootOf returns the root of the suite that dir is in.
func (f *finder) rootOf(dir string) (*Root, error) {
	start := f.abs(dir)
	if root := f.roots[start]; root != nil {
		return root, nil
	}
	base := syntax.RootOf(start)
	root := f.byDir[base]
	if root == nil {
		root = &Root{Dir: base}
		if rel, err := filepath.Rel(f.cwd, base); err == nil && !filepath.IsAbs(dir) {
			root.Dir = rel
		}
		if path := filepath.Join(root.Dir, ConfigFile); exists(path) {
			var err error
			if root.Config, err = syntax.LoadConfig(path); err != nil {
				return nil, diag.Pos{File: path}.Wrap(err)
			}
		}
		if classpathFile, java := env.Build(); classpathFile != "" {
			root.Config.UseBuild(classpathFile, java)
		}
		f.byDir[base] = root
		f.bases[root] = base
		f.Roots = append(f.Roots, root)
	}
	f.roots[start] = root
	return root, nil
}

// claimsOutside reports whether a golden is that of a scenario which lies beside the
// scenarios folder, where a run of the whole suite does not look.
func (r *Root) claimsOutside(stem, name string) bool {
	if stem == "." || !exists(filepath.Join(r.Dir, ScenariosDir)) {
		return false
	}
	for _, ending := range []string{".yaml", ".yml"} {
		f := File{filepath.Join(r.Dir, filepath.FromSlash(stem)+ending), r, stem}
		scenarios, _ := syntax.Load(f.Path) // most often there is no such file
		for i, e := range f.entries(scenarios) {
			if e.Golden == name || e.Invalid && len(scenarios[i].Steps) > 0 {
				return true
			}
		}
	}
	return false
}
