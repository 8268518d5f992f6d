"""A MkDocs hook that brings into the site each file or folder outside docs/ that a page links to.

So one relative link serves both in the repository and on the site. A link to a C header leads to its reference.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
LINK = re.compile(r"(?<=\]\()(?![a-z]+:)[^)#\s]+")
IMAGES = (".png", ".svg")
UNSEARCHED = "---\nsearch: {exclude: true}\nhide: [navigation, toc]\n---\n"


def place_in_site(path: str) -> str:
    """`path` is from the repository's root."""
    if path.startswith("docs/") and (ROOT / path).is_file():
        return path.removeprefix("docs/")
    if re.fullmatch(r"include/bitdose/.*\.h", path):
        return f"reference/c/{path.removeprefix('include/bitdose/')}.md"
    shown = re.sub(r"(^|/)\.", r"\1dot-", path)  # MkDocs leaves out hidden files
    return f"repository/{shown}" + ("" if path.endswith((".md", *IMAGES)) else ".md")


def page_of(path: str) -> str:
    """A source file's text, or the names in a folder."""
    source = ROOT / path
    if source.is_dir():
        names = sorted(entry.name for entry in source.iterdir() if entry.name != "__pycache__")
        return f"{UNSEARCHED}# {path}/\n\nThis folder of the sources holds:\n\n" + "".join(f"- `{n}`\n" for n in names)
    return f"{UNSEARCHED}# {path}\n\n`````{source.suffix[1:]}\n{source.read_text(encoding='utf-8')}\n`````\n"


def bring(path: str, files: Files, config: MkDocsConfig) -> None:
    """What does not exist is left for MkDocs to report."""
    place = place_in_site(path)
    if files.get_file_from_path(place) or not (ROOT / path).exists():
        return
    is_whole = path.endswith((".md", *IMAGES))
    file = File.generated(config, place, content=(ROOT / path).read_bytes() if is_whole else page_of(path))
    files.append(file)
    if path.endswith(".md"):
        follow_links(file, path, files, config)


def follow_links(page: File, path: str, files: Files, config: MkDocsConfig) -> None:
    def followed(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link[0]))
        bring(target, files, config)
        return posixpath.relpath(place_in_site(target), posixpath.dirname(page.src_uri) or ".")

    page.content_string = LINK.sub(followed, page.content_string)


def on_files(files: Files, config: MkDocsConfig) -> None:
    for page in [page for page in files.documentation_pages() if not page.generated_by]:
        follow_links(page, f"docs/{page.src_uri}", files, config)
