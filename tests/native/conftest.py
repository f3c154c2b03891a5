import ctypes
from types import SimpleNamespace

import pytest

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.memory_layout import Memory, zeroed
from chesslogic.kernel.python_subset import fields_of
from chesslogic.kernel.scratch import Work


@pytest.fixture(scope="session")
def memory_for():
    """A game with no rules, on a board of some size. Every array has four items."""

    def memory(size=64):
        game = GameData()
        for name, annotation in fields_of(GameData).items():
            if annotation is int:
                setattr(game, name, 4)
        game.size, game.everywhere = size, (1 << size) - 1
        game.kinds, game.worths, game.standing = (2, 3, 5, 8), (0, -7, 1 << 40), (1, 1 << size - 1, 6)
        game.chooses = False
        return Memory(game)

    return memory


@pytest.fixture(scope="session")
def built():
    """Translate and compile. Each function then takes records, which it may change, and numbers."""
    from chesslogic.runtime.llvm import machine
    from chesslogic.runtime.llvm.translator import translate

    def build(memory, functions, **options):
        text = translate(memory, functions, {}, **options).text()
        library = machine.Library(
            machine.object_code(text, 2)
        )  # Only the optimiser exploits what is undefined.

        def wrapped(name):
            def call(*arguments):
                passed, changed = [], []
                for argument in arguments:
                    if isinstance(argument, int):
                        passed.append(ctypes.c_int64(argument))
                    elif isinstance(argument, GameData):
                        passed.append(ctypes.c_void_p())
                    else:
                        codec = memory.codec(memory.layout(type(argument)))
                        passed.append(ctypes.create_string_buffer(codec.pack(argument)))
                        changed.append((argument, codec, passed[-1]))
                result = library.function(name, ctypes.c_int64)(*passed)
                for record, codec, data in changed:
                    after = codec.unpack(data.raw, 0)
                    for field in record.__slots__:
                        setattr(record, field, getattr(after, field))
                return result

            return call

        return SimpleNamespace(library=library, **{f.__name__: wrapped(f.__name__) for f in functions})

    return build


@pytest.fixture(scope="session")
def blank_work():
    def blank(memory):
        layout = memory.layout(Work)
        return memory.codec(layout).unpack(zeroed(layout.size), 0)

    return blank
