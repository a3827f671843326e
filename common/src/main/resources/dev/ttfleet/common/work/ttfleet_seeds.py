"""A pytest plugin that keeps stale data from passing for right data.

A test that seeds its input leaves that very input in the device's memory, so a kernel that reads too early still reads
the right values on the next run. This plugin runs such a test once more with other seeds, and ignores the result.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

SEEDERS = (("torch", "manual_seed"), ("torch.random", "manual_seed"), ("numpy.random", "seed"), ("numpy.random", "default_rng"))


class Seeds:
    """Adds an offset to every seed that a test sets, and notes whether it set one."""

    def __init__(self) -> None:
        self.offset = 0
        self.used = False
        self.wrapped: set[tuple[str, str]] = set()

    def watch(self) -> None:
        self.used = False
        for module, name in set(SEEDERS) - self.wrapped:
            if hasattr(sys.modules.get(module), name):
                self.wrapped.add((module, name))
                setattr(sys.modules[module], name, self.shifting(getattr(sys.modules[module], name)))

    def shifting(self, seeder: Any) -> Any:
        def shifted(seed: Any = None, *others: Any, **named: Any) -> Any:
            if isinstance(seed, int):
                self.used = True
                seed ^= self.offset  # Unlike a sum, this stays within the seeder's range.
            return seeder(seed, *others, **named)

        return shifted


SEEDS = Seeds()


def is_exception(call: pytest.CallInfo[None]) -> bool:
    """Whether a phase ended in something other than a failed check or a skip."""
    checks = (AssertionError, pytest.fail.Exception, pytest.skip.Exception)
    return call.excinfo is not None and not call.excinfo.errisinstance(checks)


def refresh(item: pytest.Item) -> None:
    """Drops what an item keeps from its last run. Pytest itself makes its fixtures anew."""
    item._report_sections.clear()
    if getattr(item, "cls", None) is not None and "_obj" in vars(item):
        vars(item).pop("_instance", None)
        vars(item)["_obj"] = None


class Scrubber:
    """Follows each test that set a seed with a run of other seeds."""

    def __init__(self) -> None:
        self.scrubs = True
        self.raised = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        self.raised |= is_exception(call)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True, specname="pytest_runtest_protocol")
    def pytest_around_each_test(self, item: pytest.Item, nextitem: pytest.Item | None) -> Iterator[None]:
        SEEDS.watch()
        self.raised = False
        yield
        # tt-metal's caches do not survive an exception, and another run could wait for ever.
        if self.scrubs and SEEDS.used and not self.raised:
            self.scrub(item, nextitem)

    def scrub(self, item: pytest.Item, nextitem: pytest.Item | None) -> list[pytest.TestReport]:
        refresh(item)
        SEEDS.offset = 1
        try:
            return runtestprotocol(item, log=False, nextitem=nextitem)
        finally:
            SEEDS.offset = 0


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Scrubber(), "ttfleet-scrubber")
