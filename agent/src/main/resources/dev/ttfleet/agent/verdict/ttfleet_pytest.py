"""Repeats the selected tests in one pytest process, and appends each result to a file as it comes.

The agent loads this through PYTEST_PLUGINS. It records facts and judges nothing: the agent decides what a failure
means. It must work with any pytest from 7 on, and needs no other package.
"""

from __future__ import annotations

import copy
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import pytest
from ttfleet_outputs import OUTPUTS
from ttfleet_seeds import SEEDS, Scrubber, refresh
from ttfleet_select import TESTS, select

MAX_TEXT = 8 * 1024 * 1024
ANSWER_SECONDS = 30

# Taken out of the environment, so that a pytest that a test starts is an ordinary one.
RECORD = os.environ.pop("TTFLEET_PYTEST_RECORD", "")
RUNS = int(os.environ.pop("TTFLEET_PYTEST_RUNS", "1"))
COLD = os.environ.pop("TTFLEET_PYTEST_COLD", "") == "true"
RESEED = os.environ.pop("TTFLEET_PYTEST_RESEED", "") == "true"
STEPS = os.environ.pop("TTFLEET_PYTEST_STEPS", "") == "true"
LIST = os.environ.pop("TTFLEET_PYTEST_LIST", "")


def forget(variable: str, separator: str, ours: str) -> None:
    others = [item for item in os.environ.get(variable, ours).split(separator) if item != ours]
    if others:
        os.environ[variable] = separator.join(others)
    else:
        os.environ.pop(variable, None)


def record(event: str, **fields: Any) -> None:
    line = json.dumps({"event": event, **fields}) + "\n"
    descriptor = os.open(RECORD, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
    try:
        os.write(descriptor, line.encode())
    finally:
        os.close(descriptor)


def say(mark: str) -> None:
    try:
        sys.stdout.flush()
        sys.stderr.flush()
        os.write(1, f"{mark}\n".encode())
    except (OSError, ValueError):
        pass  # A test closed the stream; the record still has its result.


def announce(run: int, part: int = 0) -> None:
    """Tells the agent which run, and which part of it, the output that follows belongs to; run 0 is none."""
    say(f"[ttfleet-run {run}.{part}]")


def shortened(text: str) -> str:
    half = MAX_TEXT // 2
    return text if len(text) <= MAX_TEXT else text[:half].rpartition("\n")[0] + "\n" + text[-half:].partition("\n")[2]


def message_of(report: pytest.TestReport) -> str:
    """The exceptions' own words, without the source code that a traceback quotes."""
    problem = report.longrepr
    if isinstance(problem, tuple):
        return str(problem[-1])
    if hasattr(report, "wasxfail"):
        return f"expected to fail (--runxfail counts its failures): {report.wasxfail}"
    crashes = [link[1] for link in getattr(problem, "chain", [])] or [getattr(problem, "reprcrash", None)]
    messages = [crash.message for crash in crashes if crash is not None]
    # A failing call that opens the device shows that the test had not got under way.
    messages += re.findall(r"(?m)^> .*open_(?:mesh_)?device\(.*", str(problem)) if messages else []
    return "\n".join(messages) if messages else str(problem or "")


def output_of(report: pytest.TestReport) -> str:
    return shortened("\n".join(text for title, text in report.sections if title.endswith(report.when)))


def name_captures(config: pytest.Config) -> None:
    """Moves pytest's captured output from unnamed files to ones that the agent can read, even after an abort."""
    capturing = getattr(config.pluginmanager.getplugin("capturemanager"), "_global_capturing", None)
    for stream in ("out", "err"):
        capture = getattr(capturing, stream, None)
        if capture is not None and hasattr(capture, "targetfd") and hasattr(capture, "tmpfile"):
            unnamed = capture.tmpfile.fileno()
            named = os.open(f"{RECORD}.{os.getpid()}.{stream}", os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o666)
            os.write(named, os.pread(unnamed, MAX_TEXT, 0))
            os.dup2(named, unnamed, inheritable=False)
            os.close(named)


class Repeater(Scrubber):
    def __init__(self, captures_all: bool) -> None:
        super().__init__()
        self.scrubs = self.compares = RESEED
        self.captures_all = captures_all
        self.run = 1
        self.part = 0
        self.last_run = self.failed = False
        self.answers = 0
        self.words: dict[int, int] = {}

    def scrub(self, item: pytest.Item, nextitem: pytest.Item | None) -> list[pytest.TestReport]:
        announce(0)
        reports = super().scrub(item, nextitem)
        self.note_unjudged(reports)
        self.last_run |= self.raised
        self.raised = False
        announce(self.run, self.part)
        return reports

    def note_unjudged(self, reports: list[pytest.TestReport]) -> None:
        """Records a run that has no verdict, in which the agent looks only for a hang."""
        failed = [report for report in reports if report.failed]
        record("unjudged", run=self.run, message=shortened("\n".join(map(message_of, failed))), output="\n".join(map(output_of, failed)))

    def ask(self) -> str:
        """Waits for the agent to say whether this process is still fit to go on."""
        record("ask", run=self.run)
        answers, deadline = Path(RECORD + ".answers"), time.monotonic() + ANSWER_SECONDS
        while time.monotonic() < deadline:
            lines = answers.read_text().split("\n")[self.answers:-1] if answers.exists() else []
            if lines:
                self.answers += len(lines)
                return lines[-1]
            time.sleep(0.01)
        return "end-after-run"

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if TESTS:
            session.config.option.maxfail = 0

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            record("collect", message=shortened(str(report.longrepr)))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Pytest would repeat a wide fixture's error without trying it again, and that is no new evidence.
        self.last_run |= report.failed and report.when != "call"
        self.failed |= report.failed or str(report.outcome) == "rerun"
        # A plugin that retries flaky tests would hide the very failure that is sought.
        outcome = "failed" if str(report.outcome) == "rerun" else report.outcome
        self.record_phase(report.nodeid, report.when, outcome, "" if report.passed else shortened(message_of(report)), output_of(report))

    def record_phase(self, test: str, when: str, outcome: str, message: str = "", output: str = "") -> None:
        record("phase", run=self.run, test=test, when=when, outcome=outcome, message=message, output=output,
               slow="TT_METAL_SLOW_DISPATCH_MODE" in os.environ, part=self.part)
        if not self.captures_all and when != "call":
            self.part += 1
            announce(self.run, self.part)

    @pytest.hookimpl(tryfirst=True, optionalhook=True)
    def pytest_timeout_set_timer(self) -> bool | None:
        """Keeps pytest-timeout off while a cold JIT cache fills, which is no hang. The agent's deadline still holds."""
        return True if COLD and self.run == 1 and (RUNS > 1 or STEPS) else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        config = session.config
        if session.testsfailed or config.option.collectonly or config.pluginmanager.hasplugin("dsession"):
            return None  # Pytest's or xdist's own loop makes one run, and the agent starts a process for the next.
        try:
            if session.items:
                self.loop(session)
        finally:
            announce(0)
        if session.shouldfail:
            raise session.Failed(session.shouldfail)
        if session.shouldstop:
            raise session.Interrupted(session.shouldstop)
        return True

    def loop(self, session: pytest.Session) -> None:
        self.make_runs(session, RUNS)

    def make_runs(self, session: pytest.Session, runs: int) -> None:
        for self.run in range(1, runs + 1):
            record("begin", run=self.run)
            self.part, self.words = 0, {}
            announce(self.run)
            began, OUTPUTS.hashes = time.monotonic(), []
            self.run_all(session)
            outputs = OUTPUTS.take()
            record("run", run=self.run, seconds=time.monotonic() - began, words=self.words,
                   digest=outputs and {"input": f"{'live' if STEPS else 'seed'}{SEEDS.offset}", "hash": outputs})
            if self.is_over(session):
                break

    def is_over(self, session: pytest.Session) -> bool:
        return bool(self.last_run or session.shouldfail or session.shouldstop or os.path.exists(RECORD + ".stop"))

    def goes_on(self) -> bool:
        return self.run < RUNS

    def run_all(self, session: pytest.Session) -> None:
        items = session.items
        # What the next item shares with this one stays set up. A copy shares all but the function's own fixtures.
        after_last = copy.copy(items[0]) if self.goes_on() else None
        for number, item in enumerate(items, 1):
            following = items[number] if number < len(items) else after_last
            if self.run > 1 or STEPS:
                refresh(item)
            self.failed = False
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            answer = self.ask() if self.raised and self.failed and following is not None else "go-on"
            self.last_run |= answer != "go-on"
            if answer == "end-now" or session.shouldfail or session.shouldstop:
                return

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if TESTS and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = 0  # This commit lacks the tests that were asked for, which is no fault of the host.
        record("finish", status=int(session.exitstatus))


def pytest_configure(config: pytest.Config) -> None:
    if RECORD:
        name_captures(config)
        select(config)
        if TESTS or LIST:
            # Pytest-xdist would leave the tests to workers that know nothing of the choice.
            config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []
        # They import this module.
        from ttfleet_list import Lister
        from ttfleet_steps import Stepper

        captures_all = config.getoption("capture", "no") == "fd"
        config.pluginmanager.register(Lister() if LIST else (Stepper if STEPS else Repeater)(captures_all), "ttfleet-repeater")


if RECORD:
    forget("PYTEST_PLUGINS", ",", __name__)
    forget("PYTHONPATH", os.pathsep, os.path.dirname(__file__))
    record("start", pid=os.getpid())
