"""Getting a game's object code: from the cache, or else by translating and compiling the kernel for it."""

import os
import sys
from collections.abc import Container
from contextlib import closing, suppress
from enum import IntEnum
from functools import cache as once
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from chesslogic.compiler.codegen.program import FILE_NAME
from chesslogic.compiler.game import CompiledGame, entry_name
from chesslogic.kernel.entry_points import ENTRIES, Entries
from chesslogic.model.errors import ChessLogicError
from chesslogic.system import cache
from chesslogic.system.stack import stack_for

if TYPE_CHECKING:
    from chesslogic.runtime.llvm.translator import Translation

_latest: "tuple[str, Translation | None]" = ("", None)
"""The next tier is often wanted soon after, and is made from the same translation."""
_SHORT_TEXT = (1 << 22, 1 << 20, 0)
"""By level, a text of no more characters is compiled in half a second, before Ctrl-C or a time limit is missed."""


class Tier(IntEnum):
    PYTHON = 0
    DRAFT = 1
    """Machine code that is quick to make, since it is not optimised."""
    MIDDLE = 2
    """The functions that have done most of the work are optimised, by a few passes."""
    OPTIMISED = 3


def _optimises() -> bool:
    return os.environ.get("CHESSLOGIC_OPTIMISE") != "0"


def is_llvm_loaded() -> bool:
    return f"{__package__}.machine" in sys.modules


def checks_bounds() -> bool:
    return bool(os.environ.get("CHESSLOGIC_CHECK_BOUNDS"))


def has_llvm() -> bool:
    return sys.modules.get("llvmlite", True) is not None and _is_installed()


@once
def _is_installed() -> bool:
    return find_spec("llvmlite") is not None


def _name(what: str, compiled: CompiledGame, search: Entries, *more: str) -> str:
    settings, names = f"{checks_bounds()} {_optimises()}", (entry.__name__ for entry in search)
    return entry_name(what, compiled.constants, compiled.program.text, settings, *names, *more)


def best_built(compiled: CompiledGame, search: Entries) -> Tier:
    """The best tier that the cache probably has. To be sure would take loading LLVM, to name the processor."""
    return Tier((cache.read(_name("built", compiled, search)) or b"\0")[0])


def object_code(compiled: CompiledGame, search: Entries, tier: Tier, hot: Container[int] = ()) -> bytes:
    """The middle tier optimises the `hot` functions. If none are given, what the cache has will do."""
    try:
        from chesslogic.runtime.llvm import machine
    except (ImportError, OSError) as cause:
        raise ChessLogicError(
            f"native code needs the package llvmlite, which won't load here: {cause}"
        ) from None
    name = _name("code", compiled, search, tier.name, machine.VERSION, *machine.processor())
    code = None if hot else cache.read(name)
    if code is None:
        code = _compile(
            compiled, search, (tier - Tier.DRAFT) * _optimises(), None if tier is Tier.OPTIMISED else hot
        )
        cache.write(name, code)
    if best_built(compiled, search) < tier:
        cache.write(_name("built", compiled, search), bytes([tier]))
    return code


def _translation(compiled: CompiledGame, search: Entries) -> "Translation":
    from chesslogic.runtime.llvm import machine
    from chesslogic.runtime.llvm.translator import translate

    global _latest
    name, (latest_name, found) = _name("text", compiled, search), _latest
    if found is None or name != latest_name:
        with stack_for(compiled.piece_set.is_deep):
            sources = {FILE_NAME: compiled.program.text}
            found = translate(compiled.memory, ENTRIES + search, sources, machine.has_pext(), checks_bounds())
    _latest = name, found
    return found


def _compile(compiled: CompiledGame, search: Entries, level: int, hot: Container[int] | None) -> bytes:
    """LLVM can't be interrupted, but a process can be ended. Where there can be none, it runs here."""
    from chesslogic.runtime.llvm import machine

    text = once(lambda: _translation(compiled, search).text(hot))
    if not _SHORT_TEXT[level] or len(text()) > _SHORT_TEXT[level]:
        from chesslogic.system.workers.process import Worker, WorkerError

        # The worker loads LLVM while the kernel is translated.
        with suppress(WorkerError), closing(Worker(preload=machine.__name__)) as worker:
            return worker.run(partial(machine.object_code, text(), level))
    return machine.object_code(text(), level)
