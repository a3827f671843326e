"""Lists a page of the selected tests as one run, and runs none of them."""

from __future__ import annotations

import pytest
from ttfleet_pytest import LIST, RUNS, announce, record, say


class Lister:
    def __init__(self) -> None:
        self.modules: dict[str, str] = {}

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        # One broken module must not end the collection.
        session.config.option.maxfail = 0

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.modules[report.nodeid] = report.outcome
        if report.skipped:
            say(f"skipped {report.nodeid}: {report.longrepr}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        outcomes = {**{item.nodeid: "passed" for item in session.items}, **self.modules}
        first, last = map(int, LIST.split(":"))
        for run in range(1, RUNS + 1):
            record("begin", run=run)
            for test in sorted(outcomes)[first:last]:
                record("phase", run=run, test=test, when="call", outcome=outcomes[test], slow=True)
            record("run", run=run)
        announce(0)
        return True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        session.exitstatus = int("failed" in self.modules.values())
        record("finish", status=session.exitstatus)
