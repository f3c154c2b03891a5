"""LLVM's text to object code for this processor, and object code to functions that can be called."""

import ctypes
import re
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm

VERSION: str = llvmlite.__version__
_SLOW_PEXT = ("znver1", "znver2", "bdver4")
"""These processors have the instruction, but a loop is quicker."""
_SPARE_PAGE = "\n@spare_page = global i8 1, align 4096"
"""llvmlite reserves the data's size plus its alignment. It forgets the table of external calls, and aborts if that
doesn't fit."""


@cache
def processor() -> tuple[str, str]:
    """Its name and its features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return "generic", ""


def has_pext() -> bool:
    name, features = processor()
    return "+bmi2" in features.split(",") and name not in _SLOW_PEXT


def _target(level: int) -> Any:
    name, features = processor()
    # The default model calls through registers, which is slower to compile and to run.
    model = (
        {"reloc": "pic", "codemodel": "small"} if re.match("x86_64.*linux", llvm.get_default_triple()) else {}
    )
    return llvm.Target.from_default_triple().create_target_machine(name, features, level, jit=True, **model)


def object_code(text: str, level: int) -> bytes:
    """At level 0 nothing is optimised. Level 1 runs a few passes, and level 2 all of LLVM's usual ones."""
    target, module = _target(level), llvm.parse_assembly(text + _SPARE_PAGE)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    if level:
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
        builder = llvm.create_pass_builder(target, options)
        (builder.getModulePassManager() if level > 1 else _few_passes()).run(module, builder)
    return bytes(target.emit_object(module))


def _few_passes() -> Any:
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_always_inliner_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    return passes


class Library:
    """Loaded object code, which lasts as long as this does."""

    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target(0), use_lmm=True)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        """Of a function or a variable; 0 if the code has none by that name."""
        return int(self._engine.get_global_value_address(name))

    def function(self, name: str, result: Any, *parameters: Any) -> Any:
        """None if the code has no such function."""
        address = self.address(name)
        return ctypes.CFUNCTYPE(result, *parameters)(address) if address else None
