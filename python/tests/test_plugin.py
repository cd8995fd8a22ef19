"""pytest is red whenever twsrun is."""

import re
import subprocess

import pytest

GOLDEN = "processor: running-count\nsteps: [{batch: [{key: a}], expect: {output: [{key: a, count: 1}]}}]\n"
GOOD = "golden: false\n" + GOLDEN
BAD = GOOD.replace("count: 1", "count: 2")

beyond_pytest_7 = pytest.mark.skipif(pytest.version_tuple < (8,), reason="pytest 7 shows only the files that it finds")


class Suite:
    def __init__(self, pytester):
        self.pytester, self.root = pytester, pytester.path
        self.write({"twsrun.yaml": "", "scenarios/good.yaml": GOOD})

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def twsrun(self, *arguments):
        return subprocess.run(["twsrun", *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def approve(self):
        approval = re.search(r"-approve ([0-9a-f]+)", self.twsrun("review").stdout)[1]
        assert self.twsrun("review", "-approve", approval, "-reason", "first", "-by", "twsrun maintainers").stderr == ""
        assert self.twsrun("-update").returncode == 0

    def pytest(self, *arguments):
        return self.pytester.runpytest_inprocess("-p", "twsrun._pytest", *arguments)

    def is_red(self, says, *arguments):
        assert self.twsrun().returncode != 0
        run = self.pytest(*arguments)
        assert run.ret in (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.INTERRUPTED)
        assert says in run.stdout.str()


@pytest.fixture
def suite(binary, pytester, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return Suite(pytester)


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"scenarios/BAD.YML": BAD}, "want 2, got 1"),
        ({"scenarios/sub/__init__.py": "", "scenarios/sub/bad.yaml": BAD}, "want 2, got 1"),
        ({"scenarios/broken.yaml": "steps: ["}, "broken.yaml:"),
        ({"scenarios/empty.yaml": ""}, "empty.yaml"),
        ({"scenarios/typo.yaml": GOOD + "stpes: []"}, "stpes"),
        ({"scenarios/twice.yaml": f"name: a\n{GOOD}---\nname: a\n{GOOD}"}, "names that differ"),
        ({"twsrun.yaml": "pyhton: x"}, "pyhton"),
        ({"scenarios/good.yaml": GOOD + "skip: later"}, "nothing to run"),
    ],
)
def test_a_fault_is_red(suite, files, says):
    suite.write(files)
    suite.is_red(says)


@beyond_pytest_7
@pytest.mark.parametrize(
    "files",
    [
        {"scenarios/build/dist/bad.yaml": BAD},
        {"scenarios/node_modules/bad.yaml": BAD},
        {"scenarios/bad.yaml": BAD, "pytest.ini": "[pytest]\ntestpaths = tests", "tests/a.py": ""},
    ],
)
def test_a_fault_is_red_where_pytest_would_not_look(suite, files):
    suite.write(files)
    suite.is_red("want 2, got 1")


@beyond_pytest_7
def test_a_broken_link_is_red(suite):
    (suite.root / "scenarios/link.yaml").symlink_to("gone.yaml")
    suite.is_red("link.yaml")


def test_two_files_with_one_golden_are_red(suite):
    suite.write({"scenarios/same.yaml": "name: same\n" + GOLDEN})
    suite.approve()
    suite.write({"scenarios/same.yml": "name: same\n" + GOLDEN})
    suite.is_red("would share one golden")


@pytest.mark.parametrize(
    "left",
    [pytest.param({}, marks=beyond_pytest_7), {"scenarios/.lint.yaml": "rules: {}", "scenarios/good.yaml": GOOD}],
)
def test_an_orphan_is_red_whichever_files_are_left(suite, left):
    suite.write({"scenarios/good.yaml": GOLDEN})
    suite.approve()
    suite.pytest().assert_outcomes(passed=2)
    (suite.root / "scenarios/good.yaml").unlink()
    suite.write(left)
    suite.is_red("golden orphan")


@beyond_pytest_7
def test_xdist_runs_the_same_tests(suite):
    pytest.importorskip("xdist")
    suite.write({"scenarios/build/bad.yaml": BAD, "scenarios/two.yaml": f"name: a\n{GOOD}---\nname: b\n{BAD}"})
    suite.write({"pytest.ini": "[pytest]\ntestpaths = tests", "tests/test_a.py": "def test_a(): pass"})
    run = suite.pytester.runpytest_subprocess("-p", "twsrun._pytest", "-p", "xdist.plugin", "-n", "2")
    run.assert_outcomes(passed=4, failed=2)


def test_what_twsrun_passes_over_is_no_test(suite):
    suite.write({"scenarios/.hidden/bad.yaml": BAD, "other/scenarios/bad.yaml": BAD})
    suite.pytest().assert_outcomes(passed=2)


@beyond_pytest_7
def test_python_tests_among_scenarios_are_collected_as_usual(suite):
    suite.write({"scenarios/test_beside.py": "def test_a(): pass", "scenarios/build/good.yaml": GOOD})
    suite.write({"scenarios/build/test_built.py": "def test_a(): assert False"})
    suite.pytest().assert_outcomes(passed=4)


@beyond_pytest_7
@pytest.mark.parametrize(
    ("arguments", "counts"),
    [
        (["scenarios/build/two.yaml::a (1)"], {"passed": 1}),
        (["scenarios/build"], {"passed": 1, "failed": 1}),
        (["-k", "wrong"], {"failed": 1}),
        (["--ignore", "scenarios/build"], {"passed": 2}),
        (["--ignore-glob", "*/two.yaml"], {"passed": 2}),
    ],
)
def test_the_user_selects_as_usual(suite, arguments, counts):
    suite.write({"scenarios/build/two.yaml": f"name: a (1)\n{GOOD}---\nname: wrong\n{BAD}"})
    suite.pytest(*arguments).assert_outcomes(**counts)


@pytest.mark.parametrize("module", ["twsrun.testing", "twsrun._pytest"])
def test_a_filter_makes_a_warning_a_failure(suite, module):
    suite.write({"scenarios/good.yaml": GOOD + "ignore: [absent]"})
    suite.pytest().assert_outcomes(passed=2, warnings=1)
    suite.write({"pytest.ini": f"[pytest]\nfilterwarnings = error::{module}.ScenarioWarning"})
    suite.pytest().assert_outcomes(passed=1, failed=1)
