"""The declarations for ctypes."""

from headers import NOTICE, Function, Interface, Library, Value, camel_case


def type_of(value: Value, interface: Interface) -> str:
    pointers = value.pointers
    if pointers and (value.type == "void" or interface.is_handle(value)):
        name, pointers = "ct.c_void_p", pointers - 1
    elif pointers and value.type == "char":
        name, pointers = "ct.c_char_p", pointers - 1
    elif interface.is_struct(value) or interface.is_callback(value):
        name = camel_case(value.type)
    else:
        name = "None" if value.type == "void" else "ct.c_" + value.type.removesuffix("_t")
    return "ct.POINTER(" * pointers + name + ")" * pointers + (f" * {value.length}" if value.length else "")


def call(target: str, callee: str, arguments: list[str]) -> str:
    line = f"{target} = {callee}({', '.join(arguments)})"
    return line if len(line) <= 120 else f"{target} = {callee}(\n" + "".join(f"    {a},\n" for a in arguments) + ")"


def signature(function: Function, interface: Interface) -> list[str]:
    return [type_of(value, interface) for value in [function.returns, *function.arguments]]


def declarations(library: Library, interface: Interface) -> str:
    lines = [f'"""{NOTICE}"""', "", "import ctypes as ct", ""]
    if library is not interface.engine:
        used = {value.type for function in library.functions for value in function.arguments}
        used |= {field.type for fields in library.structs.values() for field in fields}
        shared = [*interface.engine.structs, *interface.engine.callbacks]
        names = sorted(camel_case(name) for name in shared if name in used)
        lines.append(f"from ._engine_c import {', '.join(names)}")
    lines += ["from ._library import Library", "", f'_declare = Library("{library.name}").declare', ""]
    lines += [f"{name} = {value}" for name, value in library.constants.items()]
    for name in library.structs:
        lines += ["", "", f"class {camel_case(name)}(ct.Structure):", "    pass"]
    lines += ["", ""] if library.callbacks else [""] if library.structs else []
    for name, callback in library.callbacks.items():
        lines.append(call(camel_case(name), "ct.CFUNCTYPE", signature(callback, interface)))
    for name, fields in library.structs.items():
        lines += ["", f"{camel_case(name)}._fields_ = ["]
        lines += [f'    ("{field.name}", {type_of(field, interface)}),' for field in fields] + ["]"]
    lines += [""] if library.structs else []
    for function in library.functions:
        lines.append(call(function.name, "_declare", [f'"bitdose_{function.name}"', *signature(function, interface)]))
    return "\n".join(lines) + "\n"
