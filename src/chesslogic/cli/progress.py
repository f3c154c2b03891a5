"""Progress on standard error, for jobs that turn out to be long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 2.0
_PLAIN_EVERY_SECONDS = 5.0


@contextmanager
def progress(what: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """Gives a function to call with how much is done and, if it has changed, the total.

    Nothing shows for the first moments. After that a terminal gets a bar, and a log a line now and then.
    """
    status, finished, began = [0.0, total], threading.Event(), time.monotonic()

    def report(done: float, new_total: float | None = None) -> None:
        status[:] = done, new_total or status[1]

    def plain() -> None:
        while True:
            share = f"{(status[0] or 0) / status[1]:.0%}" if status[1] else "working"
            print(f"{what}: {share} after {time.monotonic() - began:.0f} s", file=sys.stderr, flush=True)
            if finished.wait(_PLAIN_EVERY_SECONDS):
                return

    def bar() -> None:
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns(), TimeElapsedColumn())
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as rows:
            task = rows.add_task(what)
            while not finished.is_set():
                rows.update(task, completed=status[0], total=status[1])
                finished.wait(0.2)

    def watch() -> None:
        if not finished.wait(_QUIET_SECONDS):
            (bar if sys.stderr.isatty() else plain)()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield report
    finally:
        finished.set()
        watcher.join()
