"""The pytest plugin. It makes a test of each scenario that twsrun lists, with twsrun's verdict.

It never writes a golden.
"""

import pytest

from twsrun.testing import Runner, ScenarioWarning

__all__ = ["ScenarioWarning"]  # a filterwarnings that was written for release 0.2.0 names it here

pytest_plugins = ["twsrun._pytest.by_folder" if hasattr(pytest, "Directory") else "twsrun._pytest.by_file"]


@pytest.fixture
def twsrun() -> Runner:
    """Runs a scenario, or steps given in Python, against a processor object in the test's own process."""
    return Runner()
