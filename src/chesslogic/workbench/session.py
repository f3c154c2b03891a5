"""Following a rule file on disk: the last good rules, and what is wrong with the latest save."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from chesslogic.api.background import Background
from chesslogic.api.board.mixes import Choice
from chesslogic.api.watching import Watch
from chesslogic.model.errors import ChessLogicError, TimeLimitError
from chesslogic.workbench import reports
from chesslogic.workbench.places import Json, error_of

_POLL_SECONDS, _QUIET_SECONDS, _EMPTY_SECONDS = 0.1, 0.05, 3
_MOST_WORKERS = 6
LOADING_SECONDS, CHECKING_SECONDS = 8, 64
_TEST_ROUNDS = (2, 8, CHECKING_SECONDS)
"""In seconds. A test that outlasts one round waits for the next, so that quick ones report first."""


class WatchedRules:
    def __init__(self, name: str) -> None:
        self._name, self._watch, self.choice = name, Watch(name), Choice()
        # Counting on from the time, no run repeats a number that a tab remembers from an earlier one.
        version = time.time_ns() // 1000
        self.status: Json = {"version": version, "loaded": 0, "rules": None, "error": None, "report": None}
        self._changed = asyncio.Event()
        # Apart, so that a slow query or test holds up neither the board nor a reload.
        workers = partial(Background, preload="chesslogic.workbench.views")
        self.board, self.pool, self._checker = workers(1), workers(_MOST_WORKERS), workers(1)

    def _update(self, **changes: Any) -> None:
        self.status = {**self.status, **changes, "version": self.status["version"] + 1}
        self._changed.set()
        self._changed.clear()

    async def news(self) -> None:
        """Wait for the status to change."""
        await self._changed.wait()

    async def load(self) -> None:
        try:
            self._watch = await self.pool.run(self._watch.followed, LOADING_SECONDS)
            self.choice, rules = await self.pool.run(partial(reports.loaded, self._name), LOADING_SECONDS)
            self._update(rules=rules, loaded=self.status["version"], error=None, report=None)
        except ChessLogicError as error:
            self._update(error=error_of(error), report=None)

    async def follow(self) -> None:
        """Check what was loaded, and load each new save, until cancelled."""
        while True:
            checking = asyncio.create_task(self._check())
            try:
                while not self._watch.has_changed():
                    await asyncio.sleep(_POLL_SECONDS)
            finally:
                checking.cancel()
            await self._settle()
            await self.load()

    async def _settle(self) -> None:
        """Wait for a save to be over. A file that has been emptied is most likely about to be written."""
        quiet = 0.0
        while quiet < (_EMPTY_SECONDS if self._watch.has_empty_file else _QUIET_SECONDS):
            await asyncio.sleep(_QUIET_SECONDS)
            quiet = 0 if self._watch.has_changed() else quiet + _QUIET_SECONDS

    async def _check(self) -> None:
        report: Json = {"findings": [], "sources": {}, "tests": None}
        try:
            report |= await self._checker.run(partial(reports.findings, self._name), CHECKING_SECONDS)
            if not any(finding["severity"] == "error" for finding in report["findings"]):
                await self._test(report)
        except ChessLogicError as error:
            report["findings"].append({"severity": "error", **error_of(error)})
            report["tests"] = None
        self._update(report=report)

    async def _test(self, report: Json) -> None:
        """The results are shown as they come."""
        save = self.status["version"]

        async def run(job: Callable[..., Any], seconds: float, *arguments: int) -> Any:
            return await self._checker.run(partial(job, self._name, save, *arguments), seconds)

        tests = report["tests"] = await run(reports.tests_to_run, CHECKING_SECONDS)
        for seconds in _TEST_ROUNDS:
            waiting = [at for at, test in enumerate(tests) if test.get("pending")]
            is_last = seconds == CHECKING_SECONDS or len(waiting) == 1
            for at in waiting:
                tests[at]["pending"] = "running"
                self._update(report=report)
                try:
                    tests[at] = await run(reports.result_of, CHECKING_SECONDS if is_last else seconds, at)
                except TimeLimitError as error:
                    stopped = {"pending": None, "failure": error_of(error)["message"]}
                    tests[at] |= stopped if is_last else {"pending": "slow"}
                    await run(reports.tests_to_run, CHECKING_SECONDS)  # A new worker loads on no test's time.

    def close(self) -> None:
        for each in (self.board, self.pool, self._checker):
            each.close()
