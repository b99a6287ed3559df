"""Sheets as a PDF, set by Typst from the `pdf` extra."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.export.description import Description
from sheetkeeper.words import listed

_LAYOUT = Path(__file__).parent / "layouts" / "sheet.typ"
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
# Few fonts have the pictures that stand for control characters, so they are spelled as a terminal does: ␛ as ^[.
_CARETS = {0x2400 + code: json.dumps(f"^{chr(code + 64)}")[1:-1] for code in range(32)} | {0x2421: "^?"}


def pdf_document(sheets: Sequence[Description]) -> bytes:
    try:
        import typst
    except ImportError:
        raise Refusal(
            'a PDF needs the pdf extra: run pip install ".[pdf]" in your clone of sheetkeeper or, '
            "if you used pipx, pipx inject sheetkeeper typst. The html format needs nothing, and prints well too"
        ) from None
    inputs = {"sheets": json.dumps(sheets, ensure_ascii=False).translate(_CARETS)}
    try:
        # Under PDF/A, a character that no font has is an error. Otherwise Typst prints a box, and says nothing.
        return typst.compile(_LAYOUT.read_bytes(), sys_inputs=inputs, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if missing := dict.fromkeys(_NO_GLYPH.findall(error.diagnostic)):
            raise Refusal(
                f"no font on this computer has {listed(map(_named, missing))}; install one that does, "
                "such as one of the Noto fonts, or export html and print that"
            ) from None
        raise Refusal(f"the PDF could not be made: {error.message}; export html and print that") from None


def _named(text: str) -> str:
    """With its code point, since the terminal may lack it too. Typst spells what is unprintable like \\u{378}."""
    text = re.sub(r"\\u\{(\w+)\}", lambda found: chr(int(found[1], 16)), text)
    return f"{text if text.isprintable() else ''} (U+{ord(text[0]):04X})".strip()
