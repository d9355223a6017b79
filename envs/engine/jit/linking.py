"""Lets Numba call a plain function by linking it in. Like `cache`, it uses Numba's internals.

A nested `njit` function is optimised and turned into machine code at every level of the call tree, and
again for every mix of integer types that it is called with. Here each function is translated once, with
the types that its annotations give, and only the finished kernel is optimised. Without this,
compiling takes two thirds longer, and Mastermind loses a quarter of its speed.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature

from hiddenroles.envs.engine.jit.passes import EngineCompiler, in_engine, keep_loops_plain

_SCALARS = {int: types.int64, bool: types.boolean, float: types.float64}


class _UnoptimisedLibrary(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, codegen: Any, function: Callable[..., Any]) -> None:
        super().__init__(codegen, function.__name__)
        self._in_engine = in_engine(function.__module__)

    def add_ir_module(self, module: Any) -> None:
        if self._in_engine:
            for function in module.functions:
                keep_loops_plain(module, function)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        # Symbols name struct types by a per-process counter, so exported copies from two games' caches
        # could clash.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class KernelCompiler(EngineCompiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        library = _KernelLibrary(target.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


@functools.cache
def _translate(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.forceinline = inline
    target = cpu_target.target_context
    library = _UnoptimisedLibrary(target.codegen(), function)
    returns = _SCALARS.get(function.__annotations__["return"])
    typing, how = cpu_target.typing_context, {"library": library, "pipeline_class": EngineCompiler}
    return compiler.compile_extra(typing, target, function, arguments, returns, flags, {}, **how)


def link(name: Callable[..., Any], choose: Callable[[Any], Callable[..., Any]], inline: bool) -> None:
    """Compile calls to `name` as calls to `choose(type of the first argument)`. Defaults must be integers."""

    def translate(given: tuple[Any, ...]) -> tuple[Any, list[int]]:
        function = choose(given[0] if given else None)
        parameters = list(inspect.signature(function).parameters.values())
        defaults = [parameter.default for parameter in parameters[len(given) :]]
        typed = zip(parameters, (*given, *[types.int64] * len(defaults)), strict=True)
        arguments = tuple(_SCALARS.get(parameter.annotation, found) for parameter, found in typed)
        return _translate(function, arguments, inline), defaults

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(name)

        def generic(self, given: tuple[Any, ...], keywords: Any) -> Any:
            if keywords:
                return None
            full = translate(given)[0].signature
            return signature(full.return_type, *full.args[: len(given)])

    def lower(context: Any, builder: Any, call: Any, values: list[Any]) -> Any:
        result, defaults = translate(call.args)
        context.add_linking_libs([result.library])
        values = [*values, *(context.get_constant(types.int64, default) for default in defaults)]
        return context.call_internal(builder, result.fndesc, result.signature, values)

    infer_global(name, types.Function(Template))
    lower_builtin(name, types.VarArg(types.Any))(lower)
