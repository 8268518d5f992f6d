"""A study's table and plots, and their way into docs/methods/validation.md."""

import io
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image  # type: ignore[import-untyped, unused-ignore]

from validation.grids import ROOT
from validation.markdown import table_head, table_row

PLOTS_IN_A_ROW = 2


@dataclass
class Report:
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    plots: dict[str, Figure] = field(default_factory=dict)

    def add(self, cells: list[str], passed: bool) -> None:
        """A row that must pass. The first cell names it."""
        self.rows.append([*cells, "pass" if passed else "**fail**"])
        if not passed:
            self.failed.append(cells[0])

    def table(self) -> str:
        return "\n".join([table_head(self.columns), *map(table_row, self.rows)])

    def save(self, name: str, folder: Path) -> None:
        (folder / "images").mkdir(parents=True, exist_ok=True)
        for title, figure in self.plots.items():
            save_small(figure, folder / f"images/{title}.png")
        links = [f"![{title}](images/{title}.png)" for title in self.plots]
        lines = [" ".join(links[at : at + PLOTS_IN_A_ROW]) for at in range(0, len(links), PLOTS_IN_A_ROW)]
        (folder / f"{name}.md").write_text("\n\n".join([self.table(), *lines]) + "\n")


def save_small(figure: Figure, path: Path) -> None:
    """With a palette, which takes a third of the bytes."""
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", dpi=80)
    Image.open(drawn).convert("RGB").quantize(32, method=Image.Quantize.FASTOCTREE).save(path, optimize=True)


def publish(folder: Path) -> None:
    """Puts each saved NAME.md between the page's marks for NAME, and the plots beside the page."""
    page = ROOT / "docs/methods/validation.md"
    text = page.read_text()
    for saved in sorted(folder.glob("*.md")):
        marks = re.search(f"<!-- {re.escape(saved.stem)} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if marks is None:
            raise RuntimeError(f"{page} has no place for {saved}")
        text = text[: marks.start(1)] + saved.read_text() + text[marks.end(1) :]
    shutil.copytree(folder / "images", page.parent / "images", dirs_exist_ok=True)
    page.write_text(text)
