"""A pytest plugin that keeps stale data from passing for right data.

A test that seeds its input leaves that very input in the device's memory, so a kernel that reads too early still reads
the right values on the next run. This plugin runs such a test once more with other seeds, and ignores the result.
"""

from __future__ import annotations

import os
import random
import sys
from collections.abc import Iterator
from typing import Any

import pytest
from _pytest.runner import runtestprotocol
from ttfleet_outputs import OUTPUTS
from ttfleet_select import select

SEEDERS = (("torch", "manual_seed"), ("torch.random", "manual_seed"), ("numpy.random", "seed"), ("numpy.random", "default_rng"))


class Seeds:
    """Adds an offset to every seed that a test sets, and notes whether it set one."""

    def __init__(self) -> None:
        self.offset = 0
        self.used = self.rewound = False
        self.wrapped: set[tuple[str, str]] = set()

    def watch(self) -> None:
        self.used = False
        for module, name in set(SEEDERS) - self.wrapped:
            if hasattr(sys.modules.get(module), name):
                self.wrapped.add((module, name))
                setattr(sys.modules[module], name, self.shifting(getattr(sys.modules[module], name)))

    def rewind(self) -> None:
        """Gives a ttnn test that sets no seed the same input in every run, so that its outputs can be compared."""
        self.rewound = OUTPUTS.watches
        if self.rewound:
            random.seed(0)  # With no offset, since tests draw their shapes from it.
            if hasattr(sys.modules.get("torch"), "default_generator"):
                sys.modules["torch"].default_generator.manual_seed(self.offset)
            if "numpy.random" in sys.modules:
                sys.modules["numpy.random"].seed(0)  # It is wrapped, and adds the offset.
            self.used = False

    def repeats_input(self) -> bool:
        return self.used or self.rewound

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
        self.scrubs = self.compares = True
        self.raised = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        self.raised |= is_exception(call)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True, specname="pytest_runtest_protocol")
    def pytest_around_each_test(self, item: pytest.Item, nextitem: pytest.Item | None) -> Iterator[None]:
        SEEDS.watch()
        if self.compares:
            OUTPUTS.watch()
            SEEDS.rewind()
        self.raised = False
        yield
        # tt-metal's caches do not survive an exception, and another run could wait for ever.
        if self.scrubs and SEEDS.repeats_input() and not self.raised:
            self.scrub(item, nextitem)

    def scrub(self, item: pytest.Item, nextitem: pytest.Item | None) -> list[pytest.TestReport]:
        refresh(item)
        SEEDS.offset, judged = 1, list(OUTPUTS.hashes)
        SEEDS.rewind()
        try:
            return runtestprotocol(item, log=False, nextitem=nextitem)
        finally:
            SEEDS.offset, OUTPUTS.hashes = 0, judged


def pytest_configure(config: pytest.Config) -> None:
    """This and the next hook serve an exported reproducer. An agent loads a plugin of its own."""
    select(config)
    config.pluginmanager.register(Scrubber(), "ttfleet-scrubber")


def pytest_sessionfinish() -> None:
    with open(os.environ.get("TTFLEET_OUTPUTS", os.devnull), "a") as hashes:
        print(OUTPUTS.take(), file=hashes)
