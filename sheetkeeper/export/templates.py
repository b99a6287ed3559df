"""A writer's own layout. It may be a stranger's file, so it is filled in by a process that can be stopped."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.export.description import Description, Prose
from sheetkeeper.export.template_text import escaped_for_template
from sheetkeeper.store.files import MAX_BYTES, read_bytes
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.words import clean, one_line

MAX_SECONDS = 5
MAX_MEGABYTES = 512
MAX_CHARACTERS = 20_000_000

_SANDBOX = "sheetkeeper.export.template_sandbox"
# A link where the template's own BBCode wants a bare address: `[img]{{ bio.picture }}[/img]`, `[url={{ bio.home }}]`.
_LINK_IN_TAG = re.compile(r"""(?i)(\[(?:url|img)(?:=["']?|(?:[= ][^\[\]]*+)?\]))\[url\](\S{1,4000}?)\[/url\]""")


def fill_template(path: Path, sheets: Sequence[Description], format: str, keep_markup: bool) -> str:
    if format == "pdf":
        raise Refusal("a template cannot make a PDF; write it for html, and print that")

    spellings: dict[str, str] = {}

    def escape(text: str) -> str:
        if format == "html":  # Jinja2 escapes HTML as it writes.
            return text
        if keep_markup and isinstance(text, Prose):
            return text
        escaped = escaped_for_template(text, format)
        if escaped != text:
            spellings[escaped] = text
        return escaped

    job = {
        "source": _source(path),
        "sheets": _escaped(list(sheets), escape),
        "spellings": spellings,
        "format": format,
        "seconds": MAX_SECONDS,
        "megabytes": MAX_MEGABYTES,
        "characters": MAX_CHARACTERS,
    }
    filled_in = _run_in_sandbox(path, job)
    if format == "bbcode":
        filled_in = _LINK_IN_TAG.sub(r"\1\2", filled_in)
    return "\t".join(map(clean, filled_in.split("\t")))


def _run_in_sandbox(path: Path, job: Mapping[str, object]) -> str:
    # -P keeps a campaign's files from standing in for modules.
    command = [sys.executable, "-P", "-m", _SANDBOX]
    try:
        done = subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise FileError(path, [(1, f"a template can run for {MAX_SECONDS} seconds at most")]) from None
    if done.returncode:
        raise FileError(path, [(1, f"the template was stopped; it can use {MAX_MEGABYTES} MB of memory at most")])
    answer = json.loads(done.stdout)
    if "problem" in answer:
        raise FileError(path, [(answer["line"], one_line(answer["problem"]))])
    return str(answer["text"])


def _source(path: Path) -> str:
    try:
        raw = read_bytes(path)
    except OSError as error:
        raise FileError(path, [(1, f"the template cannot be read: {error.strerror}")]) from None
    if raw is None:
        raise FileError(path, [(1, "there is no such template file")])
    if len(raw) > MAX_BYTES:
        raise FileError(path, [(1, f"a template can be {MAX_BYTES // 2**20} MB at most")])
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(path, [(line, "the template is not UTF-8; save it with that encoding")]) from None


def _escaped(data: object, escape: Callable[[str], str]) -> object:
    """`data` with all its text escaped. Doing that first leaves a template's own markup alone, however it is used."""
    if isinstance(data, dict):
        return {key: _escaped(value, escape) for key, value in data.items()}
    if isinstance(data, list):
        return [_escaped(value, escape) for value in data]
    return escape(data) if isinstance(data, str) else data
