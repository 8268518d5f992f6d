"""Finds the Debian source package that a header, a library or an unpacked source comes from."""

import os
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Origin:
    name: str
    version: str | None = None  # None for a library that is not from Debian
    copyright_file: Path | None = None


def output(*command: str | Path, may_fail: bool = False) -> str:
    environment = os.environ | {"LC_ALL": "C"}
    errors = subprocess.DEVNULL if may_fail else None
    return subprocess.run(
        command, check=not may_fail, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
    ).stdout


def of_source(folder: Path) -> Origin:
    name, version = (folder / "debian/changelog").read_text(errors="replace").split(maxsplit=2)[:2]
    return Origin(name, version.strip("()"), folder / "debian/copyright")


def of_package(package: str) -> Origin:
    fields = output("dpkg-query", "--show", "--showformat=${source:Package} ${source:Version} ${Package} ", package)
    name, version, binary = fields.split()[:3]
    return Origin(name, version, Path("/usr/share/doc", binary, "copyright"))


def of_files(files: Iterable[Path]) -> list[Origin]:
    """Passes over the files that no installed package owns."""
    real = {str(file.resolve()) for file in files}
    names = real | {name.removeprefix("/usr") for name in real}  # dpkg may know a file of /usr/lib as one of /lib
    found = output("dpkg-query", "--search", *names, may_fail=True)
    return [of_package(package) for package in sorted(set(re.findall(r"^(\S+?)(?:, \S+)*: /", found, re.MULTILINE)))]


def of_headers(build: Path) -> list[Origin]:
    """Of the headers that the compiler read for the two libraries and for the program `bitdose`."""
    if (build / "build.ninja").exists():
        rules = output("ninja", "-C", build, "-t", "deps").split("\n\n")
    else:
        rules = [file.read_text() for file in build.rglob("*.o*.d")]
    shipped = re.compile(r"(lib|apps/service|apps/cli)/(?!\S*bitdose_mpi)")
    words = {word for rule in rules if shipped.match(rule) for word in rule.split()}
    found = of_files(Path(word) for word in words if word.startswith("/usr/"))
    return [origin for origin in found if origin.name != "linux"]  # whose headers only describe the system's calls


def is_elf(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def of_linked_libraries(folder: Path) -> list[Origin]:
    """Of the libraries that the folder's ELF files name, and that the folder does not hold."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    held = {file.name for file in files}
    paths: dict[str, Path] = {}
    for file in filter(is_elf, files):
        found = dict(re.findall(r"(\S+) => (/\S+)", output("ldd", file, may_fail=True)))
        needed = re.findall(r"\(NEEDED\).*\[(.+)\]", output("readelf", "--dynamic", file))
        paths |= {name: Path(found[name]) for name in needed if name in found and name not in held}
    return [origin for name, path in sorted(paths.items()) for origin in of_files([path]) or [Origin(name)]]
