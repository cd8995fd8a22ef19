package guest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/twsrun/twsrun/internal/env"
	"github.com/twsrun/twsrun/internal/guest/wire"
	"github.com/twsrun/twsrun/internal/proc"
	"github.com/twsrun/twsrun/internal/value"
)

// PythonPackage holds the Python sources. Package python sets it, because files
// can be embedded only from their own folder.
var PythonPackage fs.FS

var python = &language{
	name:  "Python",
	start: func(s Setup) (*wire.Process, error) { return StartPython(s, "_guest", nil, wire.None{}) },
	attach: func(s Setup, conn *wire.Conn) (*wire.Process, error) {
		return wire.Attach("Python", conn, pythonHello{s.PythonFolders()})
	},
	refresh:   (*running).refreshPython,
	learn:     (*source).learnFromPython,
	configure: (*processor).configureForPython,
}

// interpreterVar is set by the Python package, to the interpreter that the wheel is installed for.
const interpreterVar = "TWSRUN_PYTHON"

func (s *source) learnFromPython(d description) error {
	s.params = value.StructOf()
	for _, name := range d.Params {
		s.params = s.params.WithField(name, value.AnyType)
	}
	if d.AnyParams {
		s.params = value.RowType
	}
	s.learnOfInitialState(d)
	return nil
}

// defaultMaxRecords is Spark's spark.sql.execution.arrow.maxRecordsPerBatch.
const defaultMaxRecords = 10_000

func (p *processor) configureForPython(params value.Value, schema proc.Schema) error {
	if schema.StateEncoder != "" {
		return errors.New("schema.state names an encoder, which is for Scala and Java")
	}
	if p.groups == proc.PandasGroups && schema.State == nil {
		return errors.New("it needs schema.state, the stateStructType that the job gives applyInPandasWithState")
	}
	p.spec.Params = value.Resolve(params)
	p.spec.TimeZone = cmp.Or(p.setup.TimeZone, "UTC")
	p.spec.MaxRecords = cmp.Or(p.query.MaxRecords, defaultMaxRecords)
	p.spec.SafeArrow = !p.query.UnsafeArrow
	if !p.output.Open {
		p.spec.Output = wire.SparkType(p.output)
	}
	if schema.State != nil {
		p.spec.State = schema.State.String()
	}
	return nil
}

// PythonFolders returns the folders in which users' modules are found.
func (s Setup) PythonFolders() (folders []string) {
	for _, folder := range append(slices.Clip(s.PythonPath), ".") {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(s.Root, filepath.FromSlash(folder))
		}
		folder, _ = filepath.Abs(folder) // this fails only without a working directory, and then so does the rest
		folders = append(folders, folder)
	}
	return folders
}

// Interpreter returns the Python that runs a suite's processors.
func (s Setup) Interpreter() string {
	if strings.ContainsAny(s.Python, `/\`) && !filepath.IsAbs(s.Python) {
		path, _ := filepath.Abs(filepath.Join(s.Root, s.Python)) // as in PythonFolders
		return path
	}
	return cmp.Or(s.Python, os.Getenv("PYSPARK_PYTHON"), os.Getenv(interpreterVar), "python3")
}

// pythonCommand returns what runs the function main of a module of twsrun's Python package.
func pythonCommand(s Setup, module string) (*exec.Cmd, error) {
	sources, err := PythonArchive()
	if err != nil {
		return nil, err
	}
	// The package is imported before the working directory or the root is on the
	// path, so that no file of the user's can stand in for it.
	start := fmt.Sprintf("import sys; sys.path[0] = sys.argv[1]; import twsrun.%s as m; m.main()", module)
	cmd := exec.Command(s.Interpreter(), "-B", "-u", "-c", start, sources)
	cmd.Env = append(os.Environ(), "TZ=UTC", "PYTHONUTF8=1", "PYTHONHASHSEED=0") // the seed that Spark gives its workers
	return cmd, nil
}

// StartPython starts a module of twsrun's Python package, and greets it with the fields of a struct.
// Loads is as in wire.Lender.
func StartPython(s Setup, module string, loads []string, hello any) (*wire.Process, error) {
	cmd, err := pythonCommand(s, module)
	if err != nil {
		return nil, err
	}
	pyenvsChoice := filepath.Join(s.Root, ".python-version")
	lender := wire.Lender{Home: s.Warm(), Kind: module, Loads: append(loads, pyenvsChoice)}
	process, err := lender.Start("Python", cmd, hello, pythonHello{s.PythonFolders()})
	if errors.Is(err, wire.ErrCannotStart) {
		err = fmt.Errorf("%w\ninstall Python 3.10 or later with pyspark, "+
			"or name the interpreter under `python:` in twsrun.yaml", err)
	}
	return process, err
}

// PythonArchive returns a zip file of the package, from which Python can import.
func PythonArchive() (string, error) {
	data, err := zippedPackage()
	if err != nil {
		return "", err
	}
	return env.CacheFile("twsrun.zip", data)
}

var zippedPackage = sync.OnceValues(func() (string, error) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	// Compressing would take a tenth of a run with `twsrun warm`.
	w.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(out, flate.NoCompression)
	})
	err := errors.Join(w.AddFS(PythonPackage), w.Close())
	return data.String(), err
})
