"""Turns a module of plain Python declarations into C ones, so that mypy and Cython read one source.

MAX_PLY = 128                             a compile-time constant
Bitboard = cython.ulonglong               a typedef
BoardRef = cython.pointer[Board]          a pointer to one
Moves = Span[MoveCode]                    a pointer to many
Table = Annotated[list[list[Key]], 2, 64] an array
class Board(Struct): ...                  a struct
def popcount(bits: Bitboard) -> int: ...  a function of the header named like the module
class IntVector: ...                      a type of that header
Lanes = cython.int                        in a .pyi, a type of that header that has an int's operators
"""

import ast
from collections.abc import Container, Iterator
from pathlib import Path

C_NAMES = {
    "uchar": "unsigned char",
    "schar": "signed char",
    "ushort": "unsigned short",
    "uint": "unsigned int",
    "longlong": "long long",
    "ulonglong": "unsigned long long",
    "p_void": "void *",
}


def _declare(kind: ast.expr, name: str) -> str:
    """The C declaration of `name` with the type that `kind` spells."""
    match kind:
        case ast.Constant(value=None):
            return f"void {name}"
        case ast.Constant(value=str(forward)) | ast.Name(id=forward):
            return f"{forward} {name}"
        case ast.Attribute(attr=scalar):
            return f"{C_NAMES.get(scalar, scalar)} {name}"
        case ast.Subscript(value=ast.Name(id="Annotated"), slice=ast.Tuple(elts=[item, *lengths])):
            return _declare(item, name + "".join(f"[{ast.unparse(length)}]" for length in lengths))
        case ast.Subscript(value=ast.Name(id="list"), slice=item):
            return _declare(item, name)
        case ast.Subscript(value=ast.Attribute(attr="pointer") | ast.Name(id="Span"), slice=item):
            return _declare(item, f"*{name}")
    raise SyntaxError(f"line {kind.lineno}: no C type for {ast.unparse(kind)}")


def _lines(module: ast.Module, path: Path, variables: Container[str]) -> Iterator[str]:
    header = f"{path.stem}.h"
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name in variables:
                yield f"cdef int {name} = {ast.unparse(value)}"
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name.isupper():
                yield f"cdef enum:\n    {name} = {ast.unparse(value)}"
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if path.suffix == ".pyi":
                yield f'cdef extern from "{header}":\n    ctypedef {_declare(value, name)}'
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                yield f"ctypedef {_declare(value, name)}"
            case ast.ClassDef(name=name, bases=[]):
                yield f'cdef extern from "{header}":\n    ctypedef struct {name}:\n        pass'
            case ast.ClassDef(name=name, body=body):
                yield f"cdef struct {name}:"
                for field in body:
                    if isinstance(field, ast.AnnAssign):
                        yield "    " + _declare(field.annotation, ast.unparse(field.target))
            case ast.FunctionDef(name=name, args=signature, returns=ast.expr() as result):
                parameters = ", ".join(_declare(p.annotation, p.arg) for p in signature.args if p.annotation)
                yield f'cdef extern from "{header}" nogil:\n    {_declare(result, name)}({parameters})'


def translate(path: Path, variables: Container[str] = ()) -> str:
    """The constants named in `variables` can be changed while the program runs."""
    module = ast.parse(path.read_text(encoding="utf-8"), path)
    return "".join(f"{line}\n" for line in _lines(module, path, variables))
