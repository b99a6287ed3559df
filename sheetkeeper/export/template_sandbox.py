"""The process that fills in a template: a job as JSON on stdin, and the text or a problem as JSON on stdout.

Jinja2's sandbox keeps a template from Python and from files, but not from a long loop or a huge string.
This file is run as a script, and imports nothing from the package.
"""

import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeAlias, TypedDict

from jinja2 import StrictUndefined, TemplateSyntaxError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

Sheet: TypeAlias = dict[str, Any]  # A `Description`, as JSON gives it.
Answer: TypeAlias = dict[str, object]  # Either `text`, or `line` and `problem`.

_LONGEST_PROBLEM = 200
_USES_OF_OTHER_FILES = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)


class Job(TypedDict):
    source: str
    sheets: list[Sheet]
    html: bool
    seconds: int
    megabytes: int
    characters: int


def answer(job: Job) -> Answer:
    try:
        return _filled_in(job)
    except TemplateSyntaxError as error:
        return _problem(error.lineno, error.message)
    except MemoryError as error:
        return _problem(_line_of(error), f"a template can use {job['megabytes']} MB of memory at most")
    except Exception as error:  # Whatever goes wrong in a template is its writer's to mend.
        message = str(error).replace("'dict object' has no attribute", "there is no")
        return _problem(_line_of(error), message[:_LONGEST_PROBLEM])


def _filled_in(job: Job) -> Answer:
    pieces = []
    length = 0
    for piece in _pieces(job):
        pieces.append(piece)
        length += len(piece)
        if length > job["characters"]:
            return _problem(1, f"a template can write {job['characters']:,} characters at most")
    return {"text": "".join(pieces)}


def _problem(line: int, message: str | None) -> Answer:
    return {"line": line, "problem": message}


def _line_of(error: Exception) -> int:
    """The line of the template at which an error came."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == "<template>":
            return frame.lineno or 1
    return 1


def _pieces(job: Job) -> Iterator[str]:
    environment = ImmutableSandboxedEnvironment(
        autoescape=job["html"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    tree = environment.parse(job["source"])
    for use in tree.find_all(_USES_OF_OTHER_FILES):
        raise TemplateSyntaxError("a template cannot use other files", use.lineno)
    template = environment.from_string(tree)
    sheets = [_with_shortcuts(sheet) for sheet in job["sheets"]]
    # A template that goes through the party itself is filled in once, and any other once for each sheet.
    is_for_party = any(name.name == "sheets" for name in tree.find_all(nodes.Name))
    filled_for = sheets[:1] if is_for_party else sheets
    for index, sheet in enumerate(filled_for):
        if index:
            yield "\n"
        yield from template.generate(sheet, sheet=sheet, sheets=sheets)


def _with_shortcuts(sheet: Sheet) -> Sheet:
    """The sheet with its bio and its stats by key too: `bio.age`, `stats.might.value`."""
    bio: dict[str, str] = {}
    for section in sheet["sections"]:
        if section["key"] == "bio":
            bio |= {row["key"]: row["text"] for row in section["rows"]}
    stats: dict[str, object] = {}
    for group in sheet["stat_groups"]:
        stats |= {stat["key"]: stat for stat in group["stats"]}
    return sheet | {"bio": bio, "stats": stats}


def _limit(seconds: int, megabytes: int) -> None:
    """Bound this process. The limit on processor time ends it even if the one that waits for it was killed."""
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: seconds + 1,
            resource.RLIMIT_AS: megabytes * 2**20,
        }
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # It is lower already, or the system does not offer it.
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    given: Job = json.load(sys.stdin)
    _limit(given["seconds"], given["megabytes"])
    sys.stdout.write(json.dumps(answer(given)))
