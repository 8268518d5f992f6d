"""A MkDocs hook that makes a page of each C header: a section for each comment, with the declarations below it.

A comment often covers several functions or fields. So declarations are shown as the header groups them, where Doxygen
would give the comment to the first alone.
"""

import html
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

INCLUDE = Path(__file__).resolve().parents[2] / "include/bitdose"
FOLDER = "reference/c"
COMMENT = r"/\*(?:(?!\*/).)*\*/"
DECLARATION = r"(?:typedef|enum|BITDOSE_)[^;{]*(?:{.*?}[ \w]*)?;[^\n]*\n|#if .*?#endif\n"
# A comment at the margin, if there is one, and the declarations that follow it without an empty line.
SECTION = re.compile(rf"^(?:({COMMENT})\n)?((?:{DECLARATION})+)", re.S | re.M)
DECLARED = re.compile(r"typedef struct (\w+)|\(\*(\w+)\)\(|(bitdose_\w+)\(|(BITDOSE_\w+) =|#define (\w+)")
MENTION = re.compile(r"`[^`]*`|docs/[\w/-]+\.md|[\w/]+\.h\b|\b\w+_\w+\b|[*_\[\]]")


@dataclass(frozen=True)
class Section:
    comment: str
    code: str

    @property
    def names(self) -> list[str]:
        """Of the types, functions, constants and macros that it declares."""
        found = DECLARED.findall(re.sub(COMMENT, "", self.code, flags=re.S))
        return list(dict.fromkeys("".join(groups) for groups in found))

    @property
    def title(self) -> str:
        if self.code.startswith("enum"):
            return re.sub(r"[^_]*$", "…", posixpath.commonprefix(self.names), count=1)
        return ", ".join(self.names)


def sections_of(header: Path) -> list[Section]:
    return [Section(*parts) for parts in SECTION.findall(header.read_text(encoding="utf-8"))]


def headers_of(umbrella: str) -> list[Path]:
    included = re.findall(r'#include "bitdose/(.*)"', (INCLUDE / umbrella).read_text(encoding="utf-8"))
    return [INCLUDE / name for name in (umbrella, *included) if name == umbrella or name != "bitdose.h"]


LIBRARIES = {"The engine": headers_of("bitdose.h"), "The clinic library": headers_of("clinic.h")}
HEADERS = [header for headers in LIBRARIES.values() for header in headers]


def place_of(header: Path) -> str:
    return f"{FOLDER}/{header.relative_to(INCLUDE).as_posix()}.md"


def places_by_mention() -> dict[str, str]:
    places = {header.name: place_of(header) for header in HEADERS}
    for header in HEADERS:
        for section in sections_of(header):
            places |= {name: f"{place_of(header)}#{section.names[0]}" for name in section.names}
    return places


def prose_of(comment: str, page: str, places: dict[str, str]) -> Iterator[str]:
    """A comment's paragraphs, with links for the names that they mention. One that is set in columns stays so."""

    def marked(mention: re.Match[str]) -> str:
        word = mention[0]
        place = word.removeprefix("docs/") if word.startswith("docs/") else places.get(word.split("/")[-1])
        if place:
            return f"[`{word}`]({posixpath.relpath(place, posixpath.dirname(page))})"
        return f"\\{word}" if len(word) == 1 else f"`{word.strip('`')}`"

    for paragraph in re.sub(r"^ (\* ?|  )", "", comment[2:-2].strip(), flags=re.M).split("\n\n"):
        if re.search(r"\w   +\w", paragraph):
            yield f"```text\n{paragraph}\n```"
        else:
            yield MENTION.sub(marked, html.escape(" ".join(paragraph.split()), quote=False))


def page_of(header: Path, places: dict[str, str]) -> str:
    name, page = header.relative_to(INCLUDE).as_posix(), place_of(header)
    opening = header.read_text(encoding="utf-8").partition("*/")[0] + "*/"
    parts = [f"# {name}", *prose_of(opening, page, places), f"```c\n#include <bitdose/{name}>\n```"]
    for section in sections_of(header):
        parts.append(f"## `{section.title}` {{ #{section.names[0]} }}")
        parts += [*prose_of(section.comment, page, places), f"```c\n{section.code}```"]
    return "\n\n".join(parts)


def add_to_navigation(entries: list[Any]) -> None:
    for entry in entries:
        for title, children in entry.items() if isinstance(entry, dict) else ():
            if title == "C reference":
                children += [{name: [place_of(one) for one in headers]} for name, headers in LIBRARIES.items()]
            elif isinstance(children, list):
                add_to_navigation(children)


def on_files(files: Files, config: MkDocsConfig) -> None:
    places = places_by_mention()
    for header in HEADERS:
        files.append(File.generated(config, place_of(header), content=page_of(header, places)))
    add_to_navigation(config.nav or [])
