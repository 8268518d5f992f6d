"""Holds the libraries' binary interface against the baselines beside this file, with libabigail.

A release build has no debug information, and a debug build's is full of private C++ types. So libabigail reads a
stand-in: a C library made from the headers, with the real library's SONAME and exactly its versioned symbols.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
ABIDW_OPTIONS = ["--no-architecture", "--no-comp-dir-path", "--no-corpus-path", "--no-elf-needed", "--no-show-locs"]


class AbiError(Exception):
    """A library breaks the rules of the interface."""


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def soname_of(library: Path) -> str:
    found = re.search(r"SONAME +(\S+)", output_of("objdump", "--private-headers", library))
    if not found:
        raise AbiError(f"{library} has no SONAME")
    return found[1]


def exports_of(library: Path) -> dict[str, list[str]]:
    """The exported functions, by symbol version."""
    exports: dict[str, list[str]] = {}
    for symbol in output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split():
        if function := re.fullmatch(r"(bitdose_\w+)@@(BITDOSE_[\w.]+)", symbol):
            exports.setdefault(function[2], []).append(function[1])
        elif not symbol.startswith("BITDOSE_"):
            raise AbiError(f"{library} exports {symbol}, which is not a versioned bitdose_* function")
    return exports


def stand_in_source(header: Path, exported: list[str]) -> str:
    """Defines each exported function as the headers declare it, and one more whose argument holds the constants."""
    text = output_of("gcc", "-E", "-P", f"-I{header.parents[1]}", header)
    declared = {name: whole for whole, name in re.findall(r'\("default"\)\)\) ([^;(]*\b(bitdose_\w+)\([^;]*);', text)}
    if undeclared := set(exported) - set(declared):
        raise AbiError(f"{header.name} does not declare {', '.join(sorted(undeclared))}")
    constants = ", ".join(f"value_of_{name} = {name}" for name in sorted(set(re.findall(r"\bBITDOSE_\w+", text))))
    definitions = [declared[name] for name in exported] + ["void constants(enum constant value)"]
    lines = [f"#include <bitdose/{header.name}>", f"enum constant {{ {constants} }};"]
    return "\n".join(lines + [f"{definition} {{}}" for definition in definitions])


def describe(library: Path, include: Path, scratch: Path) -> Path:
    """Writes libabigail's description of a library into `scratch`, under the name of its baseline."""
    soname, exports = soname_of(library), exports_of(library)
    header = include / "bitdose" / ("clinic.h" if "clinic" in soname else "bitdose.h")
    (scratch / "interface.c").write_text(
        stand_in_source(header, [name for names in exports.values() for name in names])
    )
    (scratch / "versions").write_text("".join(f"{key} {{ {'; '.join(names)}; }};" for key, names in exports.items()))
    linking = ["-shared", "-nostdlib", f"-Wl,-soname,{soname},--version-script=versions"]
    output_of("gcc", "-g", "-w", "-fPIC", f"-I{include}", "interface.c", *linking, "-o", soname, folder=scratch)
    description = scratch / f"{soname}.abi"
    description.write_text(output_of("abidw", *ABIDW_OPTIONS, "--type-id-style", "hash", scratch / soname))
    return description


def drop_appended_fields(description: Path, baseline: Path) -> None:
    """Cuts each struct that begins with `size` back to the baseline's length.

    libabigail's own rule for appended fields would hide any other change to the same struct.
    """
    sized = ".//class-decl/data-member[@layout-offset-in-bits='0']/var-decl[@name='size']/../.."
    old_bits = {
        old.attrib["name"]: int(old.attrib["size-in-bits"]) for old in ElementTree.parse(baseline).findall(sized)
    }
    tree = ElementTree.parse(description)
    for struct in tree.findall(sized):
        bits = old_bits.get(struct.attrib["name"])
        if bits is None or bits >= int(struct.attrib["size-in-bits"]):
            continue
        struct.set("size-in-bits", str(bits))
        for field in struct.findall("data-member"):
            if int(field.attrib["layout-offset-in-bits"]) >= bits:
                struct.remove(field)
    tree.write(description)


def check(description: Path) -> None:
    baseline = HERE / description.name
    if not baseline.exists():
        raise AbiError(f"there is no baseline {baseline.name}; a new SONAME needs ./dev abi")
    drop_appended_fields(description, baseline)
    if subprocess.run(["abidiff", "--no-added-syms", baseline, description], check=False).returncode != 0:
        raise AbiError(f"{description.stem} would break programs that were built against its baseline")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "renew"])
    parser.add_argument("libraries", type=Path, nargs="+")
    parser.add_argument("--include", type=Path, default=HERE.parents[1] / "include", help="the folder of bitdose/*.h")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for library in arguments.libraries:
            description = describe(library, arguments.include.resolve(), Path(scratch))
            if arguments.action == "renew":
                (HERE / description.name).write_text(description.read_text())
            else:
                check(description)


if __name__ == "__main__":
    try:
        main()
    except AbiError as error:
        sys.exit(str(error))
