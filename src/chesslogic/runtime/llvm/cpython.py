"""CPython's objects and its C interface, for machine code in the kernel's subset. An object is its address.

As in C, 0 stands for an exception, and a function says whether its result is new or borrowed.
"""

# mypy: disable-error-code="empty-body"

import ctypes
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from chesslogic.kernel.python_subset import Record, inline, outside, record
from chesslogic.kernel.state import State
from chesslogic.runtime.llvm.addresses import Words, record_at

_BYTES_START = bytes.__basicsize__ - 1
_FASTCALL_WITH_KEYWORDS = 0x82


@record
class Header(Record):
    """Every object has the first two fields. A tuple, a list and bytes have `length`, and a list `items`."""

    references: int
    type: int
    length: int
    items: int


class Arguments(Record):
    at: Annotated[list[int], 4]


@outside
def Py_IncRef(item: int) -> None: ...
@outside
def Py_DecRef(item: int) -> None: ...
@outside
def PyErr_Occurred() -> int: ...
@outside
def PyErr_Clear() -> None: ...
@outside
def PyLong_FromLongLong(number: int) -> int: ...
@outside
def PyLong_AsSsize_t(item: int) -> int: ...
@outside
def PyBytes_FromStringAndSize(data: State, length: int) -> int: ...
@outside
def PyUnicode_FromStringAndSize(data: int, length: int) -> int: ...
@outside
def PyUnicode_AsUTF8AndSize(text: int, length: Arguments) -> int: ...
@outside
def PyUnicode_GetLength(text: int) -> int: ...
@outside
def PyList_New(length: int) -> int: ...
@outside
def PyList_Append(a_list: int, item: int) -> int: ...
@outside
def PyDict_GetItemWithError(mapping: int, key: int) -> int: ...
@outside
def PyType_GenericAlloc(kind: int, length: int) -> int: ...
@outside
def PyObject_GC_UnTrack(item: int) -> None: ...
@outside
def PyMethod_New(function: int, receiver: int) -> int: ...
@outside
def PyObject_CallOneArg(function: int, argument: int) -> int: ...
@outside
def PyObject_CallNoArgs(function: int) -> int: ...
@outside
def PyObject_Vectorcall(function: int, arguments: Arguments, count: int, keywords: int) -> int: ...
@outside
def PyTuple_GetItem(a_tuple: int, index: int) -> int: ...


def type_of(item: int) -> int:
    return record_at(Header, item).type


def length_of(item: int) -> int:
    return record_at(Header, item).length


def data_of(item: int) -> int:
    """The address of the contents of bytes."""
    return item + _BYTES_START


@inline
def kept(item: int) -> int:
    """A new reference."""
    Py_IncRef(item)
    return item


def slot(item: int, offset: int) -> int:
    """Borrowed."""
    return record_at(Words, item + offset).at[0]


@inline
def fill_slot(item: int, offset: int, value: int) -> None:
    """Of a new object. It takes the reference."""
    record_at(Words, item + offset).at[0] = value


def item_of(a_list: int, index: int) -> int:
    """Borrowed."""
    return record_at(Words, record_at(Header, a_list).items).at[index]


@inline
def set_item(a_list: int, index: int, value: int) -> None:
    """It takes the reference."""
    items = record_at(Words, record_at(Header, a_list).items)
    old, items.at[index] = items.at[index], value
    if old:
        Py_DecRef(old)


def called(function: int, count: int, a: int, b: int, c: int, d: int) -> int:
    """What a function gives for the first few of these numbers. It is new, and 0 once any call has raised."""
    arguments = Arguments()
    arguments.at[0], arguments.at[1], arguments.at[2], arguments.at[3] = a, b, c, d
    for at in range(count):
        arguments.at[at] = PyLong_FromLongLong(arguments.at[at])
    result = 0 if PyErr_Occurred() else PyObject_Vectorcall(function, arguments, count, 0)
    for at in range(count):
        Py_DecRef(arguments.at[at])
    return result


def as_number(result: int) -> int:
    """The number that a call has given, or 0 if it raised. The reference is given up."""
    number = PyLong_AsSsize_t(result) if result else 0
    Py_DecRef(result)
    return number


def ascii_of(text: int) -> int:
    """The address of a string's characters, which end with a 0; or 0 if any is not ASCII."""
    length = Arguments()
    characters = PyUnicode_AsUTF8AndSize(text, length)
    if not characters:
        PyErr_Clear()
    return characters if length.at[0] == PyUnicode_GetLength(text) else 0


# The rest is ordinary Python.


def link(address_of: Callable[[str], int], more: dict[str, int]) -> None:
    """Give loaded code the functions above that it calls, and the numbers that it has `linked`."""
    functions = {name: ctypes.pythonapi[name] for name in globals() if name.startswith("Py")}
    addresses = {name: ctypes.cast(function, ctypes.c_void_p).value for name, function in functions.items()}
    for name, value in (addresses | more).items():
        if setter := address_of(f"link_{name}"):
            ctypes.CFUNCTYPE(None, ctypes.c_void_p)(setter)(value)


def slot_offset(kind: type[Any], name: str) -> int:
    instance, marker = object.__new__(kind), object()
    setattr(instance, name, marker)
    return 8 * list((ctypes.c_size_t * (kind.__basicsize__ // 8)).from_address(id(instance))).index(
        id(marker)
    )


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def method_of(kind: type[Any], function: Callable[..., Any], address: int, code: object) -> Any:
    """Machine code as a method of a class, with a function's signature and docstring.

    It takes the receiver, the address of the arguments, their count, and the keywords. Since a bound method may
    be kept anywhere, the `code` is never freed.
    """
    parameters = (
        each.replace(annotation=each.empty) for each in inspect.signature(function).parameters.values()
    )
    doc = f"{function.__name__}(${str(inspect.Signature(list(parameters)))[1:]}\n--\n\n{inspect.getdoc(function) or ''}"
    method = _MethodDef(function.__name__.encode(), address, _FASTCALL_WITH_KEYWORDS, doc.encode())
    ctypes.pythonapi["Py_IncRef"](ctypes.py_object((method, code)))
    describe = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_void_p)
    return describe(("PyDescr_NewMethod", ctypes.pythonapi))(kind, ctypes.addressof(method))
