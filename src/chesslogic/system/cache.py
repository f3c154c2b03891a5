"""The one cache on disk: named bytes that any run may find missing, and must then make again.

A name should hold all that the bytes depend on, such as `source_digest()` and a library's version.
"""

import atexit
import os
import pickle
import re
import sys
from _blake2 import blake2b  # `hashlib` has the same, but loads OpenSSL.
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from chesslogic.system import atomic
from chesslogic.system.files import shipped

T = TypeVar("T")
MOST_BYTES, MOST_LARGE_BYTES = 256 * 2**20, 4 * 2**30
"""Large entries have a folder and a limit of their own, so that one of them doesn't push out all the rest."""
_BLOCK_BYTES = 4096
_SEAL_BYTES = 32
_OUR_FILE = r"[0-9a-f]{32}(\.[0-9a-f]{16})?\.chesslogic"
_BINARY = getattr(os, "O_BINARY", 0)
# A link or a pipe in an entry's place is not followed or waited for.
_READING = os.O_RDONLY | _BINARY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_used: dict[str, int] = {}
"""By folder, the bytes that it held when it was last measured, and those written since."""
_waiting: dict[str, Callable[[], object]] = {}
"""What is still to be saved, with the longest unchanged first."""


def folder() -> str:
    if chosen := os.environ.get("CHESSLOGIC_CACHE"):
        return os.path.expanduser(chosen)
    import platformdirs

    return platformdirs.user_cache_dir("chesslogic", appauthor=False)


def has(name: str, is_large: bool = False) -> bool:
    """Whether there seems to be an entry. Only `read` finds whether it is sound."""
    with suppress(RuntimeError):
        return os.path.exists(_path(name, is_large))
    return False


def read(name: str, is_large: bool = False) -> bytes | None:
    """What was last written under a name; None if it is gone, damaged, or open to another user's changes."""
    try:
        path = _path(name, is_large)
        with open(path, "rb", opener=lambda path, _: os.open(path, _READING)) as file:
            if not _is_trusted(os.fstat(file.fileno()), _limit(is_large)):
                return None
            seal, data = file.read(_SEAL_BYTES), file.read()
    except (OSError, RuntimeError):  # The second is for a user with no home.
        return None
    if data is None or seal != _seal(name, data):
        return None
    with suppress(OSError):
        os.utime(path)
    return data


def write(name: str, data: bytes, is_large: bool = False) -> None:
    """Keep bytes if the folder allows it. A reader sees the old entry or the new, never part of one."""
    if _SEAL_BYTES + len(data) > (limit := _limit(is_large)):
        return
    with suppress(OSError, RuntimeError):
        home = os.path.dirname(path := _path(name, is_large))
        for each in (folder(), home):
            os.makedirs(each, mode=0o700, exist_ok=True)
        atomic.write_bytes(path, _seal(name, data) + data, permissions=0o600, durable=False)
        used = _used.get(home, limit) + max(_SEAL_BYTES + len(data), _BLOCK_BYTES)
        _used[home] = used if used <= limit else _trim(path, limit)


def load(name: str) -> Any:
    """The value that this version of our source last saved under a name, or None."""
    data = read(f"{source_digest()} {name}")
    return data and pickle.loads(data)  # An entry is trusted as far as our own code is: see `_is_trusted`.


def save(name: str, value: object) -> None:
    with suppress(RecursionError):
        write(f"{source_digest()} {name}", pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


def save_later(name: str, value: Callable[[], object]) -> None:
    """For what keeps growing. Unless it is None then, it is saved by `flush`, or at exit."""
    _waiting.pop(name, None)
    _waiting[name] = value


@atexit.register
def flush(keeping: int = 0) -> None:
    """Save what is waiting, but for the latest few. A process that may be ended without warning calls this early."""
    for name in list(_waiting)[: -keeping or None]:
        if (value := _waiting.pop(name, lambda: None)()) is not None:
            save(name, value)


def kept(name: str, make: Callable[[], T]) -> T:
    """The value that was saved, or else one that is made and saved now."""
    value: T | None = load(name)
    if value is None:
        save(name, value := make())
    return value


@cache
def source_digest() -> str:
    """Changes when any of our Python or grammar files does. It reads their sizes and times, not their text."""
    stamps = [sys.version]
    folders = list({os.path.dirname(os.path.dirname(__file__)), str(shipped("grammar"))})
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.name.endswith((".py", ".lark")):
                    with suppress(OSError):  # An editor's lock file is a link to nothing.
                        found = entry.stat()
                        # Some installers give every file one `mtime`, but none can choose its `ctime`.
                        stamps.append(f"{entry.path} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}")
                elif entry.name != "__pycache__" and entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return digest(*sorted(stamps))


def digest(*texts: str) -> str:
    """A short stand-in for some texts, to put in a name."""
    return _hash("".join(f"{len(text)} {text}" for text in texts)).hex()


def _hash(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _limit(is_large: bool) -> int:
    return MOST_LARGE_BYTES if is_large else MOST_BYTES


def _path(name: str, is_large: bool) -> str:
    return os.path.join(folder(), *["large"] * is_large, f"{_hash(name).hex()}.chesslogic")


def _seal(name: str, data: bytes) -> bytes:
    """A checksum that covers the name too, so that one entry can't pass for another."""
    return blake2b(data, digest_size=_SEAL_BYTES, key=_hash(name)).digest()


def _is_trusted(found: os.stat_result, limit: int) -> bool:
    """Entries may hold machine code, so only this user may have been able to write one."""
    private = not hasattr(os, "geteuid") or (found.st_uid == os.geteuid() and not found.st_mode & 0o022)
    return private and found.st_size <= limit


def _trim(newest: str, limit: int) -> int:
    """Delete our least recently used files, and the drafts of killed runs with them, until the rest fit.

    It gives the bytes that are left. It makes some room to spare, or a full cache would be measured at every write.
    """
    ours = []
    with os.scandir(os.path.dirname(newest)) as entries:
        for entry in entries:
            if re.fullmatch(_OUR_FILE, entry.name):
                with suppress(OSError):
                    found = entry.stat(follow_symlinks=False)
                    ours.append((found.st_mtime_ns, entry.path, max(found.st_size, _BLOCK_BYTES)))
    used = sum(size for _, _, size in ours)
    for _, path, size in sorted(ours) if used > limit else ():
        if used > limit - limit // 8 and path != newest:
            with suppress(OSError):
                os.unlink(path)
            used -= size
    return used
