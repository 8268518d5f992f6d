"""The declarations on iso_c_binding. Each name has raw_ in place of bitdose_, and unsigned integers are signed."""

import textwrap

from headers import NOTICE, Function, Interface, Library, Value

SCALARS = {"char": "character(kind=c_char)", "float": "real(c_float)", "double": "real(c_double)"}
COUNTS = ("index", "byte_count", "passes")  # pointers to one number; the others are arrays
NULLABLE = ("template_path",)  # passed as addresses


def scalar_type(value: Value, interface: Interface) -> str:
    if interface.is_struct(value):
        return f"type(raw_{value.type})"
    if interface.is_callback(value):
        return "type(c_funptr)"
    return SCALARS.get(value.type) or f"integer(c_{value.type.removeprefix('u')})"


def stored(value: Value, name: str, interface: Interface) -> str:
    kind = "type(c_ptr)" if value.pointers else scalar_type(value, interface)
    return f"{kind} :: {name}" + (f"({value.length})" if value.length else "")


def argument(value: Value, interface: Interface) -> str:
    if value.pointers == 2:
        return f"type(c_ptr), intent(out) :: {value.name}"
    if interface.is_handle(value) or value.type == "void" or value.name in NULLABLE:
        return f"type(c_ptr), value :: {value.name}"
    if not value.pointers:
        return f"{scalar_type(value, interface)}, value :: {value.name}"
    shape = "" if interface.is_struct(value) or value.name in COUNTS else "(*)"
    return f"{scalar_type(value, interface)}, intent({'in' if value.is_const else 'inout'}) :: {value.name}{shape}"


def procedure(function: Function, binding: str, interface: Interface) -> list[str]:
    name = f"raw_{function.name}"
    kind = "subroutine" if (function.returns.type, function.returns.pointers) == ("void", 0) else "function"
    body = ["import", "implicit none", *(argument(value, interface) for value in function.arguments)]
    body += [stored(function.returns, name, interface)] if kind == "function" else []
    arguments = ", ".join(value.name for value in function.arguments)
    return [f"{kind} {name}({arguments}) {binding}", *indented(body), f"end {kind} {name}"]


def indented(lines: list[str]) -> list[str]:
    return ["    " + line if line else "" for line in lines]


def continued(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 8)
    return " &\n".join(textwrap.wrap(line, 118, subsequent_indent=indent))


def declarations(library: Library, interface: Interface) -> str:
    body = ["use, intrinsic :: iso_c_binding"] + ([] if library is interface.engine else ["use bitdose_raw"])
    body += ["implicit none", "public"] + ([""] if library.constants else [])
    body += [f"integer(c_int32_t), parameter :: BITDOSE_{name} = {value}" for name, value in library.constants.items()]
    for name, fields in library.structs.items():
        members = [stored(field, field.name, interface) for field in fields]
        body += ["", f"type, bind(c) :: raw_{name}", *indented(members), f"end type raw_{name}"]
    for callback in library.callbacks.values():
        body += ["", "abstract interface", *indented(procedure(callback, "bind(c)", interface)), "end interface"]
    body += ["", "interface"]
    for function in library.functions:
        body += indented(procedure(function, f'bind(c, name="bitdose_{function.name}")', interface))
    module = f"module {library.name}_raw"
    lines = [f"! {NOTICE}", module, *indented([*body, "end interface"]), f"end {module}"]
    return "".join(continued(line) + "\n" for line in lines)
