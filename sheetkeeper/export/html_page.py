"""Sheets as one HTML page that needs no other file."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from sheetkeeper.export.description import Description


def html_page(sheets: Sequence[Description]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "layouts"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html").render(sheets=sheets)
