"""Lists a page of the selected tests as one run, and runs none of them."""

from __future__ import annotations

import pytest
from ttfleet_pytest import LIST, RUNS, announce, record


class Lister:
    def __init__(self) -> None:
        self.broken: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.broken.append(report.nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        outcomes = {**{item.nodeid: "passed" for item in session.items}, **dict.fromkeys(self.broken, "failed")}
        first, last = map(int, LIST.split(":"))
        for run in range(1, RUNS + 1):
            record("begin", run=run)
            for test in sorted(outcomes)[first:last]:
                record("phase", run=run, test=test, when="call", outcome=outcomes[test], slow=True)
            record("run", run=run)
        announce(0)
        return True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        session.exitstatus = int(bool(self.broken))
        record("finish", status=session.exitstatus)
