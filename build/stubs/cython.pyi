"""Cython's pure-Python mode as mypy should see it: C integers are `int`, a pointer is what it points to."""

import builtins
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar, overload

_T = TypeVar("_T")

compiled: bool
NULL: Any

bint: TypeAlias = builtins.int
char: TypeAlias = builtins.int
schar: TypeAlias = builtins.int
uchar: TypeAlias = builtins.int
short: TypeAlias = builtins.int
ushort: TypeAlias = builtins.int
int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
size_t: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
Py_UCS4: TypeAlias = str
float: TypeAlias = builtins.float
double: TypeAlias = builtins.float
void: TypeAlias = None
p_void: TypeAlias = Any
p_char: TypeAlias = Any
p_uchar: TypeAlias = Any
pointer: TypeAlias = Annotated[_T, "pointer"]
const: TypeAlias = Annotated[_T, "const"]
volatile: TypeAlias = Annotated[_T, "volatile"]

class _NoGil:
    def __call__(self, function: _T) -> _T: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *exception: object) -> None: ...

nogil: _NoGil

def cfunc(function: _T) -> _T: ...
def ccall(function: _T) -> _T: ...
def cclass(kind: _T) -> _T: ...
def final(kind: _T) -> _T: ...
def freelist(size: int) -> Callable[[_T], _T]: ...
def exceptval(value: Any = ..., *, check: bool = ...) -> Callable[[_T], _T]: ...
def inline(function: _T) -> _T: ...
def address(value: Any) -> Any: ...
def sizeof(kind: Any) -> builtins.int: ...
@overload
def declare(kind: type[_T], value: Any = ..., *, visibility: str = ...) -> _T: ...
@overload
def declare(kind: Any, value: Any = ..., *, visibility: str = ...) -> Any: ...
@overload
def cast(kind: type[_T], value: Any) -> _T: ...
@overload
def cast(kind: Any, value: Any) -> Any: ...
