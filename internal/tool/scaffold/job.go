package scaffold

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/twsrun/twsrun/internal/suite"
)

// A Job is one that a suite is started for.
type Job struct {
	Name     string // as a scenario gives it
	Scenario string // the path of its first one
	language string
}

// JobAt takes a file, python:MODULE or jvm:CLASS.
func JobAt(name string) (Job, error) {
	job := Job{Name: name, language: "python"}
	stem := name[strings.LastIndexAny(name, ".:")+1:]
	if strings.HasPrefix(name, "jvm:") {
		job.language = "jvm"
	} else if !strings.HasPrefix(name, "python:") {
		if _, err := os.Stat(name); err != nil {
			return job, fmt.Errorf("there is no file %s; name the job's file, or write python:MODULE or jvm:CLASS", name)
		}
		if ext := path.Ext(name); ext == ".scala" || ext == ".java" || ext == ".jar" {
			return job, fmt.Errorf("%s cannot be named by its file; compile the job, and name its main class "+
				"with its package, as in jvm:shop.Orders", name)
		}
		job.Name = filepath.ToSlash(fromHere(name))
		stem = strings.TrimSuffix(path.Base(job.Name), path.Ext(job.Name))
	}
	job.Scenario = "scenarios/" + stem + ".yaml"
	if _, err := os.Stat(job.Scenario); err == nil {
		return job, fmt.Errorf("%s is there already; move it away to have another one written", job.Scenario)
	}
	return job, nil
}

// fromHere returns a path from the working directory, so that it is right on other machines too.
func fromHere(file string) string {
	here, _ := os.Getwd() // without one, the path stays as it is
	if relative, err := filepath.Rel(here, file); err == nil {
		return relative
	}
	return filepath.Clean(file)
}

// StartSuite writes what the suite needs before the job can run.
func (j Job) StartSuite(out io.Writer) error {
	return errors.Join(createAll(out, j.language, []string{suite.ConfigFile}, asItIs), ignore(out, ignoreLine))
}

// Write writes the scenario of one of the job's stages, or for 0 that of the whole job.
func (j Job) Write(out io.Writer, stage int, scenario string) error {
	file := j.Scenario
	if stage > 0 {
		file = fmt.Sprintf("%s-stage-%d.yaml", strings.TrimSuffix(file, ".yaml"), stage)
	}
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), write(file, os.O_EXCL, scenario))
	if err == nil {
		fmt.Fprintf(out, "wrote %s\n", file)
	}
	return err
}
