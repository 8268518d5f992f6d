#!/usr/bin/python3 -B
"""Adds a CycloneDX 1.6 bill of materials, and the licences of its components, to the unpacked files of a package."""

import argparse
import email
import json
import platform
import re
import shutil
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import quote

import origins
from origins import Origin

Json = dict[str, Any]

KNOWN = tomllib.loads(Path(__file__).with_name("components.toml").read_text())
COMMON_LICENCES = Path("/usr/share/common-licenses")
INCLUDED = "included"
NEEDED = "needed"  # from the system, or from pip


def component(kind: str, name: str, presence: str, licence: str | None, **fields: str | None) -> Json:
    return {
        "type": kind,
        "bom-ref": name,
        "name": name,
        **{key: value for key, value in fields.items() if value},
        "licenses": [{"expression": licence}] if licence else [],
        "properties": [{"name": "bitdose:presence", "value": presence}],
    }


def licence_of(origin: Origin) -> str | None:
    return next((licence for names, licence in KNOWN["licences"].items() if fnmatchcase(origin.name, names)), None)


def library_component(origin: Origin, presence: str) -> Json:
    vendor = platform.freedesktop_os_release()["ID"]
    purl = origin.version and f"pkg:deb/{vendor}/{origin.name}@{quote(origin.version, safe=':')}?arch=source"
    return component("library", origin.name, presence, licence_of(origin), version=origin.version, purl=purl)


def data_components() -> list[Json]:
    return [component("data", presence=INCLUDED, **data) for data in KNOWN["data"]]


def python_components(dist_info: Path) -> list[Json]:
    requirements = email.message_from_bytes((dist_info / "METADATA").read_bytes()).get_all("Requires-Dist", [])
    names = {re.split(r"[^\w.-]", line)[0]: line for line in requirements if "extra ==" not in line}
    licences = KNOWN["python-licences"]
    return [
        component("library", name, NEEDED, licences.get(name), description=line, purl=f"pkg:pypi/{name}")
        for name, line in names.items()
    ]


def libraries_of(arguments: argparse.Namespace) -> dict[Origin, str]:
    """Each library once. One whose headers were read, and that nothing links, has been compiled in."""
    weakest_first = [
        (origins.of_headers(arguments.build), INCLUDED),
        (origins.of_linked_libraries(arguments.folder), NEEDED),
        ([origins.of_package(package) for package in arguments.package], INCLUDED),
        ([origins.of_source(source) for source in arguments.source], INCLUDED),
    ]
    by_name = {origin.name: (origin, presence) for found, presence in weakest_first for origin in found}
    return dict(by_name[name] for name in sorted(by_name))


def copy_licences(libraries: dict[Origin, str], folder: Path) -> None:
    """Debian's copyright files, and the common licences that those or the SPDX expressions name."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for origin in libraries:
        if origin.copyright_file is None:
            continue
        if not origin.copyright_file.exists():
            raise SystemExit(f"{origin.copyright_file} is missing, and the package must hold it")
        text = origin.copyright_file.read_bytes()
        (folder / f"{origin.name}.txt").write_bytes(text)
        cited = re.findall(r"common-licenses/([\w.-]*\w)", text.decode(errors="replace"))
        for name in cited + re.findall(r"\w+-\d(?:\.\d)?", licence_of(origin) or ""):
            if (COMMON_LICENCES / name).exists():
                shutil.copyfile(COMMON_LICENCES / name, folder / f"{name}.txt")


def bill_of(release: str, components: list[Json]) -> Json:
    product = component("application", "bitdose", INCLUDED, "Apache-2.0", version=release)
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {"component": product},
        "components": components,
        "dependencies": [{"ref": product["bom-ref"], "dependsOn": [each["bom-ref"] for each in components]}],
    }


def release_of(build: Path) -> str:
    return str(re.findall(r"^CMAKE_PROJECT_VERSION:\w+=(.+)", (build / "CMakeCache.txt").read_text(), re.MULTILINE)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="an installed prefix, or an unpacked wheel")
    parser.add_argument("--build", type=Path, required=True, help="the folder in which CMake built it")
    parser.add_argument("--source", type=Path, nargs="*", default=[], help="unpacked Debian sources that it holds")
    parser.add_argument("--package", nargs="*", default=[], help="installed Debian packages that it holds")
    arguments = parser.parse_args()

    libraries = libraries_of(arguments)
    components = [library_component(origin, presence) for origin, presence in libraries.items()] + data_components()
    bills = licences = arguments.folder / "share/doc/bitdose"
    if dist_info := next(arguments.folder.glob("*.dist-info"), None):
        bills, licences = dist_info / "sboms", dist_info / "licenses"  # PEP 770 and PEP 639
        components += python_components(dist_info)
    copy_licences(libraries, licences / "third-party")
    bills.mkdir(exist_ok=True)
    bill = bill_of(release_of(arguments.build), components)
    (bills / "bitdose.cdx.json").write_text(json.dumps(bill, indent=1) + "\n")


if __name__ == "__main__":
    main()
