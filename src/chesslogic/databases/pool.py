"""Workers on this machine.

They are plain subprocesses, each fed by a thread. The pools of `multiprocessing` run the user's script
again in each worker, leave workers behind when the parent is killed, and stop at 61 on Windows.
"""

import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from chesslogic.databases import worker
from chesslogic.model.errors import ChessLogicError

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from chesslogic.databases.worker import serve; serve()"


def can_start_workers() -> bool:
    """A frozen or embedding program has no interpreter to run."""
    return bool(sys.executable) and not getattr(sys, "frozen", False)


class Pool:
    """A worker starts when there is first work for it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads, self._own = ThreadPoolExecutor(size), threading.local()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._lock, self._closed = threading.Lock(), False

    def submit(self, task: bytes) -> Callable[[], bytes]:
        """Gives a function that waits for the answer."""
        return self._threads.submit(self._ask, task).result

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
        self._threads.shutdown()
        for process in self._processes:
            with suppress(OSError), process:  # Closes its pipes, and waits for it.
                pass
            process.wait()

    def _ask(self, task: bytes) -> bytes:
        if not hasattr(self._own, "process"):
            self._own.process = self._start()
        try:
            worker.send(self._own.process.stdin, task)
            return worker.receive(self._own.process.stdout)
        except (OSError, EOFError):
            raise ChessLogicError("a worker process died; try again with --jobs 1") from None

    def _start(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise ChessLogicError("the search is over")
            try:
                # In a group of its own, a worker never sees Ctrl-C, which is for the parent to act on.
                process = subprocess.Popen(
                    [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
            except OSError as cause:
                raise ChessLogicError(f"can't start a worker: {cause.strerror}; try fewer --jobs") from None
            self._processes.append(process)
        return process
