// Package scaffold starts a suite in a user's module. It overwrites nothing.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/twsrun/twsrun/internal/diag"
	"github.com/twsrun/twsrun/internal/suite"
	"github.com/twsrun/twsrun/internal/tool/launch"
)

//go:embed template
var templates embed.FS

const ignoreLine = ".twsrun/"

const goldenSteps = `
To put the scenario under a golden:
  1. remove the line "golden: false" from scenarios/total.yaml
  2. twsrun review     shows the golden, and asks for your approval
  3. twsrun -update    writes it to goldens/, which you commit
`

// Init starts a suite in the working directory, and tells what it did and what comes next.
func Init(out io.Writer, language string) error {
	if language == "go" {
		return initGo(out)
	}
	choose, ok := starters[language]
	if !ok && strings.ContainsAny(language, ".:") {
		return fmt.Errorf("%s is not a language; to start from a job, write `init job` before it", language)
	}
	if !ok {
		return diag.Unknown("language", language, []string{"go", "python", "jvm", "job"})
	}
	root, err := suite.RootOf(".")
	if err != nil {
		return err
	}
	s := choose(root)
	needsBuild := language == "jvm" && isEmpty()
	err = errors.Join(
		createAll(out, language, []string{suite.ConfigFile}, asItIs),
		createAll(out, s.form, s.files, asItIs),
		ignore(out, ignoreLine),
	)
	next := slices.Concat(s.before, []string{"twsrun scenarios/"})
	if err == nil && needsBuild {
		next, err = addMaven(out, root)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\nNext, run:\n  %s\n%s", strings.Join(next, "\n  "), goldenSteps)
	return nil
}

func initGo(out io.Writer) error {
	module, err := launch.FindModule(".")
	if err != nil {
		return fmt.Errorf("%w\nfor another language, run `twsrun init python` or `twsrun init jvm`", err)
	}
	files := []string{suite.ConfigFile, "processors/total.go", "scenarios/total.yaml"}
	if existing, _ := filepath.Glob("processors/*.go"); len(existing) > 0 { // the pattern is well formed
		fmt.Fprintln(out, "kept processors/, which has Go files already, so no example is added")
		files = files[:1]
	}
	if err := createAll(out, "go", files, asItIs); err != nil {
		return err
	}
	if err := errors.Join(ignore(out, ignoreLine), addTool(module, out)); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nNext, run:\n  %s\n  twsrun scenarios/\n", strings.Join(module.Setup(), "\n  "))
	if len(files) > 1 {
		fmt.Fprint(out, goldenSteps)
	}
	return nil
}

// asItIs fills in nothing.
var asItIs = strings.NewReplacer()

func createAll(out io.Writer, form string, files []string, blanks *strings.Replacer) error {
	for _, path := range files {
		switch err := create(form, path, blanks); {
		case errors.Is(err, fs.ErrExist):
			fmt.Fprintf(out, "kept %s, which is there already\n", path)
		case err != nil:
			return err
		default:
			fmt.Fprintf(out, "wrote %s\n", path)
		}
	}
	return nil
}

func create(form, path string, blanks *strings.Replacer) error {
	data, err := templates.ReadFile("template/" + form + "/" + filepath.Base(path) + ".txt")
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return write(path, os.O_EXCL, blanks.Replace(string(data)))
}

func write(path string, flag int, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

// appendLine adds a line to a file whose content is old, and leaves that as it is.
func appendLine(path string, old []byte, line string) error {
	if len(old) > 0 && old[len(old)-1] != '\n' {
		line = "\n" + line
	}
	return write(path, os.O_APPEND, line+"\n")
}

func ignore(out io.Writer, line string) error {
	old, err := os.ReadFile(".gitignore")
	if err != nil && !errors.Is(err, fs.ErrNotExist) || slices.Contains(strings.Fields(string(old)), line) {
		return err
	}
	if err = appendLine(".gitignore", old, line); err == nil {
		fmt.Fprintf(out, "added   %s to .gitignore\n", line)
	}
	return err
}

func addTool(module *launch.Module, out io.Writer) error {
	path := filepath.Join(module.Dir, "go.mod")
	old, err := os.ReadFile(path)
	if err != nil || module.HasTool() {
		return err
	}
	if err = appendLine(path, old, "\ntool "+launch.Tool); err == nil {
		fmt.Fprintln(out, "added   the tool directive to go.mod")
	}
	return err
}
