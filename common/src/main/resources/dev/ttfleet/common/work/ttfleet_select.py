"""Keeps pytest to some of the tests that its command selects, and collects only their files."""

from __future__ import annotations

import hashlib
import json
import os

import pytest

# Taken out of the environment, so that a pytest that a test starts is an ordinary one.
TESTS: list[str] = json.loads(os.environ.pop("TTFLEET_PYTEST_TESTS", "[]"))


def is_wanted(node: str) -> bool:
    """A very long id is named by its start and its hash."""
    ending = "..." + hashlib.sha256(node.encode(errors="replace")).hexdigest()[:8]
    return any(name == node or name.endswith(ending) for name in TESTS)


class Selector:
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        files = {session.config.rootpath / name.partition("::")[0] for name in TESTS}
        config = session.config
        # The ids of tests outside pytest's root folder do not name their files.
        outside = [arg for arg in config.args if config.option.pyargs or not os.path.abspath(arg).startswith(str(config.rootpath))]
        config.args = sorted(str(file) for file in files if file.exists()) or outside

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = {item.nodeid: item for item in items if is_wanted(item.nodeid)}.values()


def select(config: pytest.Config) -> None:
    if TESTS:
        config.pluginmanager.register(Selector(), "ttfleet-selector")
