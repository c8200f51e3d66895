"""Kernels that stay LLVM IR until an entry point links them in.

Numba would optimise each one and make machine code of it, and do both again within each of its callers.
Doing that once, for the entry point, halves the time.
"""

from collections.abc import Callable, Mapping, Sequence

from llvmlite.binding import ModuleRef
from numba.core import codegen, compiler, registry, types
from numba.core.types.misc import unliteral


class _UnoptimizedLibrary(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Left to the entry point."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelCompiler(compiler.Compiler):
    def compile_extra(self, function: Callable[..., object]) -> compiler.CompileResult:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _UnoptimizedLibrary(context.codegen(), function.__qualname__)
        result = super().compile_extra(function)
        # Callers look a function up by its machine code. There is none, so its description is the key.
        context.insert_user_function(result.fndesc, result.fndesc, [result.library])
        return result._replace(entry_point=result.fndesc)


class Kernel(registry.CPUDispatcher):
    """A function that only compiled code can call."""

    def __init__(self, function: Callable[..., object], options: Mapping[str, object]) -> None:
        targetoptions = {**options, "nopython": True, "no_cpython_wrapper": True}
        super().__init__(function, targetoptions=targetoptions, pipeline_class=_KernelCompiler)

    def __call__(self, *arguments: object) -> None:
        raise TypeError(f"{self.__name__} is a kernel. Python can call only an entry point.")

    def add_overload(self, result: compiler.CompileResult) -> None:
        self.overloads[tuple(result.signature.args)] = result


class SharedKernel(Kernel):
    """One copy serves all callers. Numba would make another for each constant that it is called with."""

    def get_call_template(
        self, kinds: Sequence[types.Type], named: Mapping[str, types.Type]
    ) -> tuple[object, ...]:
        return super().get_call_template([*map(unliteral, kinds)], named)
