"""Keeps one pytest process for many units. The agent sends each as a step: words for the device's L1, and a number of runs."""

from __future__ import annotations

import copy
import json
import os
import pickle
import sys
import time
from collections.abc import Iterator
from typing import Any, BinaryIO

import pytest
import ttfleet_l1
from _pytest.runner import call_and_report, runtestprotocol
from ttfleet_pytest import RECORD, Repeater, record, say
from ttfleet_seeds import SEEDS, refresh

OFFSETS = (1, 2, 3)


def random_state() -> bytes:
    torch, numpy = sys.modules.get("torch"), sys.modules.get("numpy.random")
    return pickle.dumps((torch.get_rng_state().tolist() if torch else None, numpy.get_state() if numpy else None))


def next_step(steps: BinaryIO) -> dict[str, Any] | None:
    """Waits for the agent's next line. None once the agent asks the process to end."""
    line = steps.readline()
    while not line.endswith(b"\n"):
        if os.path.exists(RECORD + ".stop"):
            return None
        time.sleep(0.0002)
        line += steps.readline()
    return dict(json.loads(line))


class Stepper(Repeater):
    def __init__(self, captures_all: bool) -> None:
        super().__init__(captures_all)
        self.order: dict[str, Any] = {}
        self.step: dict[str, Any] = {}
        self.cluster: Any = None
        self.has_device = False
        self.keeps_fixtures = self.is_set_up = False
        self.other_offset = 0
        # While this is a list, runs are trials of the plugin's own, and their reports go here.
        self.trial: list[pytest.TestReport] | None = None

    def loop(self, session: pytest.Session) -> None:
        # A long traceback takes as long to render as a run takes, and no failure may end the session.
        session.config.option.tbstyle, session.config.option.maxfail = "line", 0
        terminal = session.config.pluginmanager.getplugin("terminalreporter")
        with open(RECORD + ".steps", "rb") as steps:
            order = next_step(steps)
            if order is None or not self.prepare(session, order["step"]):
                return
            while order is not None:
                self.order, session.testsfailed = order, 0
                self.make_runs(session, order["runs"])
                if self.is_over(session):
                    return
                getattr(terminal, "stats", {}).clear()
                record("idle")
                say("[ttfleet-idle]")
                order = next_step(steps)

    def prepare(self, session: pytest.Session, step: dict[str, Any]) -> bool:
        """Finds out, with no delay, whether the test passes with its fixtures kept and with which other seed."""
        self.step = {**step, "writes": [], "reads": []}
        self.keeps_fixtures, self.scrubs = len(session.items) == 1, False
        first = self.try_run(session, 0)
        if self.last_run or all(report.skipped for report in first if report.when == "call"):
            self.report_as_run(first)
            return False
        if self.cluster is None:
            record("unfit", message="this tt-metal has no known way to write L1 from Python" if self.has_device
                   else "the test gets no ttnn device from a fixture")
            return False
        seeded = SEEDS.repeats_input()
        if self.keeps_fixtures and not self.passes(session, 0):
            self.stop_keeping(session.items[0])
        if len(session.items) > 1:
            self.scrubs = True  # Alternating is not enough where one test leaves the very input of the next.
        elif seeded:
            self.other_offset = next((offset for offset in OFFSETS if self.passes(session, offset)), 0)
            if not self.other_offset:
                self.stop_keeping(session.items[0])
                self.scrubs, SEEDS.offset = True, 0
        self.last_run = False
        return True

    def try_run(self, session: pytest.Session, offset: int) -> list[pytest.TestReport]:
        reports: list[pytest.TestReport] = []
        self.trial, SEEDS.offset = reports, offset
        followers = [*session.items[1:], copy.copy(session.items[0])]
        for number, item in enumerate(session.items):
            refresh(item)
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=followers[number])
            record("unjudged", run=1)
            if self.raised:
                self.last_run = True
                break
        self.trial = None
        return reports

    def passes(self, session: pytest.Session, offset: int) -> bool:
        reports = self.try_run(session, offset)
        self.note_unjudged(reports)
        return not any(report.failed for report in reports)

    def report_as_run(self, reports: list[pytest.TestReport]) -> None:
        record("begin", run=1)
        for report in reports:
            self.pytest_runtest_logreport(report)
        record("run", run=1, seconds=sum(report.duration for report in reports))

    def stop_keeping(self, item: pytest.Item) -> None:
        if self.is_set_up:
            call_and_report(item, "teardown", log=False, nextitem=copy.copy(item))
            vars(item).update(_request=False, funcargs=None)
        self.keeps_fixtures = self.is_set_up = False

    def goes_on(self) -> bool:
        return True

    def run_all(self, session: pytest.Session) -> None:
        each, index = self.order["step"].get("each", []), self.order["first"] + self.run - 1
        self.step = each[index] if 0 <= index < len(each) else self.order["step"]
        SEEDS.offset = 0 if SEEDS.offset else self.other_offset
        super().run_all(session)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        if self.trial is not None:
            self.trial += self.try_keeping(item) if self.keeps_fixtures else runtestprotocol(item, log=False, nextitem=nextitem)
        elif self.keeps_fixtures:
            self.record_phase(item.nodeid, "setup", "passed")
            call_and_report(item, "call")
            self.record_phase(item.nodeid, "teardown", "passed")
        else:
            return None
        return True

    def try_keeping(self, item: pytest.Item) -> list[pytest.TestReport]:
        if self.is_set_up:
            return [call_and_report(item, "call", log=False)]
        before = random_state()
        reports = [call_and_report(item, "setup", log=False)]
        self.is_set_up = True
        # Input that a fixture makes would be the same in every run, and so would a kernel's stale data.
        makes_input = SEEDS.used or random_state() != before
        if reports[0].passed:
            reports.append(call_and_report(item, "call", log=False))
        if makes_input:
            self.stop_keeping(item)
        return reports

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        devices = [value for value in getattr(item, "funcargs", {}).values() if ttfleet_l1.is_device(value)]
        if devices and not self.has_device:
            self.has_device, self.cluster = True, ttfleet_l1.find_cluster()
        devices = devices if self.cluster is not None else []
        for device in devices:
            ttfleet_l1.write_step(self.cluster, device, self.step)
        outcome: Any = yield
        # After any other exception the device may hang, and must not be read.
        if outcome.excinfo is None or issubclass(outcome.excinfo[0], AssertionError):
            for device in devices:
                ttfleet_l1.read_step(self.cluster, device, self.step, self.words)
