"""What the C headers declare, as the C preprocessor and pycparser read them."""

import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pycparser import CParser, c_ast, c_generator

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "Written from the C headers by bindings/generator/generate.py. Do not edit."


@dataclass(frozen=True)
class Value:
    """A field, an argument or a return value. Names lack the prefix bitdose_."""

    name: str
    type: str
    pointers: int = 0
    length: int = 0  # of an array
    is_const: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    returns: Value
    arguments: list[Value]


@dataclass
class Library:
    name: str
    constants: dict[str, int] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    callbacks: dict[str, Function] = field(default_factory=dict)
    structs: dict[str, list[Value]] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)


@dataclass(frozen=True)
class Interface:
    engine: Library
    clinic: Library

    def is_handle(self, value: Value) -> bool:
        return value.type in self.engine.handles + self.clinic.handles

    def is_callback(self, value: Value) -> bool:
        return value.type in self.engine.callbacks | self.clinic.callbacks

    def is_struct(self, value: Value) -> bool:
        return value.type in self.engine.structs | self.clinic.structs


def short(name: str | None) -> str:
    return (name or "").removeprefix("bitdose_").removeprefix("BITDOSE_")


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def read_value(node: c_ast.Node) -> Value:
    if isinstance(node, c_ast.PtrDecl):
        target = read_value(node.type)
        return replace(target, pointers=target.pointers + 1)
    if isinstance(node, c_ast.ArrayDecl):
        return replace(read_value(node.type), length=int(node.dim.value))
    return Value(short(node.declname), short(" ".join(node.type.names)), is_const="const" in node.quals)


def read_function(node: c_ast.FuncDecl) -> Function:
    returns = read_value(node.type)
    arguments = [read_value(argument.type) for argument in node.args.params]
    return Function(returns.name, returns, [argument for argument in arguments if argument.name])


def add_declaration(library: Library, node: c_ast.Node) -> None:
    declared = node.type
    if isinstance(declared, c_ast.Enum):
        for item in declared.values.enumerators:
            library.constants[short(item.name)] = int(c_generator.CGenerator().visit(item.value))
    elif isinstance(declared, c_ast.FuncDecl):
        library.functions.append(read_function(declared))
    elif isinstance(declared.type, c_ast.FuncDecl):
        library.callbacks[short(node.name)] = read_function(declared.type)
    elif declared.type.decls is None:
        library.handles.append(short(node.name))
    else:
        library.structs[short(node.name)] = [read_value(member.type) for member in declared.type.decls]


def preprocess(include: Path) -> str:
    """Every header, with a stand-in for <stdint.h>, whose extensions pycparser does not read."""
    integers = "".join(f"typedef int {sign}int{bits}_t;\n" for sign in ("", "u") for bits in (8, 16, 32, 64))
    headers = [include / "bitdose/clinic.h", *sorted(include.rglob("*.h"))]
    source = "".join(f'#include "{header.relative_to(include).as_posix()}"\n' for header in headers)
    with TemporaryDirectory() as folder:
        Path(folder, "stdint.h").write_text(integers)
        command = ["cc", "-E", "-std=c99", "-nostdinc", "-D__attribute__(x)=", "-I", folder, "-I.", "-"]
        return subprocess.check_output(command, input=source, text=True, cwd=include)


def read_interface(include: Path = ROOT / "include") -> Interface:
    interface = Interface(Library("bitdose"), Library("bitdose_clinic"))
    for node in CParser().parse(preprocess(include)).ext:
        if not node.coord.file.endswith("stdint.h"):
            add_declaration(interface.clinic if "bitdose/clinic" in node.coord.file else interface.engine, node)
    return interface
