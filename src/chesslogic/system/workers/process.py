"""A process that runs jobs one at a time. Unlike a thread, it can be stopped at any moment.

A job is anything that can be pickled and called with no arguments. The process is a plain subprocess or a fork:
those of `multiprocessing` run the user's script again, and are left behind when their parent is killed.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from enum import Enum
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any, TypeVar, cast

from chesslogic.model.errors import ChessLogicError, TimeLimitError
from chesslogic.system.stack import deep_stack
from chesslogic.system.workers.threads import wait_for

R = TypeVar("R")
CAN_FORK = sys.platform == "linux"
"""Elsewhere, system libraries don't survive a fork."""
_PROGRAM = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(0, 1, sys.argv[1])"
_COUNTS_PROCESSOR_TIME = hasattr(signal, "setitimer")
_SLACK = 10 if _COUNTS_PROCESSOR_TIME else 1
"""A limit is of processor time, so that a busy machine is no fault of the job. The clock allows this multiple."""
_GRACE_SECONDS = 1.0
"""A job that is no longer wanted may run for this long, since a new process would cost about as much."""


class WorkerError(ChessLogicError):
    """A process could not be started, or died."""


class _Reply(Enum):
    BEGUN, YIELDED, RETURNED, RAISED = range(4)


def can_start() -> bool:
    """A frozen or embedding program has no interpreter to run."""
    return bool(sys.executable) and not getattr(sys, "frozen", False)


class Fork:
    """A copy of this process, which has whatever it had loaded and compiled. Its members are those of a `Popen`."""

    def __init__(self, siblings: "list[Fork]") -> None:
        (jobs, to_jobs), (from_replies, replies) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(to_jobs, "wb"), os.fdopen(from_replies, "rb")
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self._id = os.fork()  # The only other thread shows progress, and a worker writes nothing.
            if not self._id:
                try:
                    os.setsid()
                    for each in (self, *siblings):  # Or their pipes would outlast the parent.
                        each.stdin.close()
                        each.stdout.close()
                    serve(jobs, replies)
                finally:
                    os._exit(1)
        finally:
            os.close(jobs)
            os.close(replies)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._id, signal.SIGKILL)

    def wait(self) -> int:
        with suppress(ChildProcessError):
            return os.waitstatus_to_exitcode(os.waitpid(self._id, 0)[1])
        return 0


def _spawn(preload: str) -> "subprocess.Popen[bytes]":
    if not can_start():
        raise WorkerError("can't start a worker process: this program has no Python interpreter to run")
    try:
        # In a group of its own, a worker never sees Ctrl-C, which is for the parent to act on.
        return subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, preload, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as cause:
        raise WorkerError(f"can't start a worker process: {cause.strerror}") from None


class Worker:
    """Its process starts at once, and imports the module `preload`. A job that doesn't end closes the worker."""

    def __init__(self, preload: str = "", fork: Fork | None = None) -> None:
        self._process, self._is_closed = fork or _spawn(preload), False
        self._jobs, self._replies = cast("IO[bytes]", self._process.stdin), SimpleQueue[bytes | None]()
        ends = self._process.stdout, self._replies.put, lambda: self._replies.put(None)
        self._listener = threading.Thread(target=_listen, args=ends, daemon=True)
        self._listener.start()

    def run(
        self,
        job: Callable[[], R],
        seconds: float = 0,
        is_wanted: Callable[[], bool] = lambda: True,
        take: Callable[[Any], object] = lambda item: None,
    ) -> R:
        """What the job returns or raises. If it is a generator, `take` gets each of its items as it comes.

        After `seconds` of processor time, if they are given, or when it is no longer wanted, TimeLimitError.
        """
        request, began = pickle.dumps((job, seconds)), None
        too_long = TimeLimitError(f"it did not finish within {seconds:g} s")

        def check() -> None:
            elapsed = time.monotonic() - began if began else 0
            if elapsed > _GRACE_SECONDS and not is_wanted():
                raise TimeLimitError("it is no longer wanted")
            if 0 < _SLACK * seconds < elapsed:
                raise too_long

        try:
            with suppress(OSError):  # The listener reports a process that has died.
                _send(self._jobs, request)
            while message := wait_for(self._replies, check):
                reply, value = pickle.loads(message)
                if reply is _Reply.BEGUN:
                    began = time.monotonic()
                elif reply is _Reply.YIELDED:
                    take(value)
                else:
                    break
        except BaseException:
            self.close()
            raise
        if message:
            return cast("R", result_of(reply, value))
        status = self.close()
        is_late = _COUNTS_PROCESSOR_TIME and status == -signal.SIGPROF
        raise too_long if is_late else WorkerError("a worker process died")

    @property
    def is_alive(self) -> bool:
        return self._listener.is_alive()

    def kill(self) -> None:
        """Any thread may call this. The job under way then fails."""
        if not self._is_closed:
            self._process.kill()

    def close(self) -> int:
        """Gives the exit status."""
        self.kill()
        self._is_closed = True  # Once it has been waited for, its id may be another process's.
        with suppress(OSError):
            self._jobs.close()
        self._listener.join()
        return self._process.wait()


def result_of(reply: _Reply, value: Any) -> Any:
    """The result in a job's last reply. What the job raised is raised again."""
    if reply is _Reply.RAISED:
        raise value
    return value


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _listen(pipe: IO[bytes], take: Callable[[bytes], None], at_end: Callable[[], None]) -> None:
    try:
        with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                take(pickle.load(pipe))
    finally:
        at_end()


def replies_to(request: bytes) -> Iterator[bytes]:
    """Run a pickled job with its limit. Importing the job's module is not counted against that."""
    try:
        job, seconds = pickle.loads(request)
        yield pickle.dumps((_Reply.BEGUN, None))
        if seconds and _COUNTS_PROCESSOR_TIME:
            signal.setitimer(signal.ITIMER_PROF, seconds)
        if isinstance(result := job(), Generator):
            yield from (pickle.dumps((_Reply.YIELDED, item)) for item in result)
            result = None
        yield pickle.dumps((_Reply.RETURNED, result))
    except Exception as error:
        import traceback

        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        yield pickle.dumps((_Reply.RAISED, error))


def serve(source: int, sink: int, preload: str = "") -> None:
    """Run the jobs from one file descriptor, and end when it closes: at once, however the parent ended."""
    jobs, replies = os.fdopen(os.dup(source), "rb"), os.fdopen(os.dup(sink), "wb")
    # Nothing else may touch the pipes. On Windows, loading a library waits for any read of descriptor 0.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    gc.set_threshold(100_000, 20, 100)  # Grounding makes many objects and frees few.
    requests = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(jobs, requests.put, lambda: os._exit(0)), daemon=True).start()
    if preload:
        import_module(preload)
    with deep_stack(), suppress(OSError):
        while True:
            for message in replies_to(requests.get()):
                _send(replies, message)
            if _COUNTS_PROCESSOR_TIME:
                signal.setitimer(signal.ITIMER_PROF, 0)
    os._exit(0)
