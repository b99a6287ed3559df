"""The process that fills in a template: a job as JSON on stdin, and the text or a problem as JSON on stdout.

Jinja2's sandbox keeps a template from Python and from files, but not from a long loop or a huge string.
This file is run as a script, and imports nothing from the package.
"""

import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment


def answer(job: dict[str, Any]) -> dict[str, Any]:
    try:
        pieces, length = [], 0
        for piece in _pieces(job):
            pieces.append(piece)
            if (length := length + len(piece)) > job["characters"]:
                return {"line": 1, "problem": f"a template can write {job['characters']:,} characters at most"}
        return {"text": "".join(pieces)}
    except TemplateSyntaxError as error:
        return {"line": error.lineno, "problem": error.message}
    except Exception as error:  # Whatever goes wrong in a template is its writer's to mend.
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == "<template>"), 1)
        if isinstance(error, MemoryError):
            return {"line": line, "problem": f"a template can use {job['megabytes']} MB of memory at most"}
        return {"line": line, "problem": str(error).replace("'dict object' has no attribute", "there is no")[:200]}


def _pieces(job: dict[str, Any]) -> Iterator[str]:
    environment = ImmutableSandboxedEnvironment(
        autoescape=job["html"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    tree = environment.parse(job["source"])
    if other := next(tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)), None):
        raise TemplateSyntaxError("a template cannot use other files", other.lineno)
    template, sheets = environment.from_string(tree), [_with_shortcuts(sheet) for sheet in job["sheets"]]
    # A template that goes through the party itself is filled in once, and any other once for each sheet.
    for_party = any(name.name == "sheets" for name in tree.find_all(nodes.Name))
    for at, sheet in enumerate(sheets[:1] if for_party else sheets):
        yield "\n" if at else ""
        yield from template.generate(sheet, sheet=sheet, sheets=sheets)


def _with_shortcuts(sheet: dict[str, Any]) -> dict[str, Any]:
    """A layout for one forum names the fields that it wants: `bio.age`, `stats.might.value`."""
    bio = [row for section in sheet["sections"] if section["key"] == "bio" for row in section["rows"]]
    stats = [stat for group in sheet["stat_groups"] for stat in group["stats"]]
    return sheet | {"bio": {row["key"]: row["text"] for row in bio}, "stats": {stat["key"]: stat for stat in stats}}


def _limit(seconds: int, megabytes: int) -> None:
    """The limit on processor time ends this process even if the one that waits for it was killed."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds + 1, resource.RLIMIT_AS: megabytes * 2**20}
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # It is lower already, or the system does not offer it.
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    given = json.load(sys.stdin)
    _limit(given["seconds"], given["megabytes"])
    sys.stdout.write(json.dumps(answer(given)))
