"""The commands about sheets: new, list, show, validate, set, export and restore."""

import os
import sys
from argparse import Namespace
from datetime import datetime
from pathlib import Path
from typing import Any

from sheetkeeper.cli.console import complain, say, say_columns, say_json
from sheetkeeper.cli.opening import campaign_of, open_sheet
from sheetkeeper.engine.sheet.character import Derived
from sheetkeeper.errors import Refusal
from sheetkeeper.play.lookup import as_path
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.toml.document import FileError


def new(arguments: Namespace) -> None:
    from sheetkeeper.dice import Source
    from sheetkeeper.play import roster
    from sheetkeeper.play.session import Session

    campaign, luck = campaign_of(arguments), Source(seed=arguments.seed) if arguments.random else None
    sheet = campaign.sheet(roster.create(Session(campaign), arguments.system, arguments.name, arguments.values, luck))
    if arguments.json:
        say_json(_described(sheet))
    else:
        say(str(sheet.path))


def list_all(arguments: Namespace) -> None:
    from sheetkeeper.play import roster

    campaign, rows = campaign_of(arguments), []
    for each in roster.everyone(campaign):
        if arguments.json:
            known = _heading(each.sheet) if each.sheet else {"path": campaign.folder / each.file, "name": each.name}
            say_json(known | ({"problems": _problems(each.error)} if each.error else {}))
        else:
            game = [each.sheet.character.system.name, each.sheet.character.summary] if each.sheet else ["?", ""]
            rows.append([each.name, *game, each.error.brief if each.error else each.file])
    say_columns(rows)
    if not rows and not arguments.json:
        complain(f"No characters in {campaign.folder} yet. Make one with: sheetkeeper new mgs NAME")


def show(arguments: Namespace) -> int:
    """The good sheets are shown even if another is bad."""
    status, gap = 0, ""
    for typed in arguments.sheets:
        try:
            sheet = open_sheet(arguments, typed)[1].sound()
        except Refusal as refusal:
            complain(str(refusal))
            status = 1
            continue
        if arguments.json:
            say_json(_described(sheet))
        else:
            from sheetkeeper.export.formats import show as as_text

            width = (os.get_terminal_size().columns or None) if sys.stdout.isatty() else None
            say(gap + as_text(sheet.character, width).rstrip("\n"))
            gap = "\n"
    return status


def validate(arguments: Namespace) -> int:
    from sheetkeeper.play.validation import problems_in

    told: set[str] = set()  # A bad system or campaign file is behind many sheets, but is reported once.
    count = 0
    for path in [Path(typed) for typed in arguments.paths] or [campaign_of(arguments).folder]:
        for file, errors in problems_in(path):
            count += 1
            if arguments.json:
                say_json({"path": file, "valid": not errors, "problems": [p for e in errors for p in _problems(e)]})
            for line in (line for error in errors for line in str(error).splitlines()):
                if line not in told:
                    told.add(line)
                    complain(line)
    if not told and not arguments.json:
        say(f"No problems in {count} file{'s' * (count != 1)}.")
    return int(bool(told))


def set_values(arguments: Namespace) -> None:
    from sheetkeeper.play.assignments import set_all
    from sheetkeeper.play.session import Session

    campaign, before = open_sheet(arguments, arguments.sheet)
    set_all(Session(campaign), before, arguments.values)
    after = campaign.sheet(before.ref)
    if arguments.json:
        say_json(_described(after))
    else:
        old = {key: value.value for key, value in before.character.derived.items()}
        moved = [
            f"{value.field.label} {old[key]} → {value.value}"
            for key, value in after.character.derived.items()
            if None not in (old.get(key), value.value) and old[key] != value.value
        ]
        say(" · ".join(filter(None, [f"Saved {after.name}", after.character.summary, *moved])))
    if after.error:
        complain(str(after.error))


def export(arguments: Namespace) -> None:
    from sheetkeeper.export import formats as sheets
    from sheetkeeper.export.output_file import write_export

    output = Path(arguments.output) if arguments.output else None
    by_suffix = {suffix: format for format, suffix in sheets.FORMATS.items()}
    format = arguments.format or by_suffix.get(output.suffix.lower() if output else "", "markdown")
    characters = [open_sheet(arguments, typed)[1].sound().character for typed in arguments.sheets]
    template = Path(arguments.template) if arguments.template else None
    if template and output and output.resolve() == template.resolve():
        raise Refusal(f"{output} is the template; write the export to another file")
    if format == "pdf" and not output and (arguments.json or sys.stdout.isatty()):
        raise Refusal("a PDF needs a file to go to: add -o FILE.pdf")
    content = sheets.export(characters, format, keep_markup=arguments.keep_markup, template=template)
    if output:
        write_export(output, content)
    if arguments.json:
        say_json({"format": format} | ({"path": output} if output else {"text": content}))
    elif isinstance(content, bytes) and not output:
        sys.stdout.buffer.write(content)
    else:
        say(str(output or content).removesuffix("\n"))


def restore(arguments: Namespace) -> None:
    from sheetkeeper.play import restoring
    from sheetkeeper.play.session import Session

    typed = Path(arguments.sheet)
    by_path = as_path(arguments.sheet) or (typed.suffix.lower() == ".toml" and len(typed.parts) > 1)
    campaign = campaign_of(Namespace(dir=str(typed.parent)) if by_path else arguments)
    file = typed.name if by_path else restoring.find_restorable(campaign, arguments.sheet)
    versions = restoring.versions(campaign, file)
    if arguments.number is not None:
        if not 1 <= arguments.number <= len(versions):
            raise Refusal(f"{file} has no backup {arguments.number}; it has {len(versions) or 'none'}")
        restoring.restore(Session(campaign), file, versions[arguments.number - 1])
        result = {"path": campaign.folder / file, "restored": arguments.number}
        say_json(result) if arguments.json else say(f"Restored {result['path']}. What it held is now a backup too.")
        return
    rows = []
    for number, version in enumerate(versions, start=1):
        when = datetime.fromtimestamp(version.backup.time).astimezone()
        if arguments.json:
            say_json({"number": number, "time": when.isoformat(timespec="seconds"), "path": version.backup.path})
        else:
            rows.append([str(number), f"{when:%Y-%m-%d %H:%M:%S}", version.difference])
    say_columns(rows)
    if not versions:
        complain(f"{file} has no backups yet. One is kept whenever sheetkeeper changes it.")


def _heading(sheet: Sheet) -> dict[str, Any]:
    character = sheet.character
    return {"path": sheet.path, "system": character.system.name, "name": character.name, "summary": character.summary}


def _described(sheet: Sheet) -> dict[str, Any]:
    character = sheet.character
    return _heading(sheet) | {
        "fields": character.understood,
        "derived": {key: _derived(value) for key, value in character.derived.items()},
        "current": character.current,
        "states": character.states,
    }


def _derived(derived: Derived) -> dict[str, Any]:
    parts = [{"label": part.label, "value": part.value} for part in derived.parts]
    ignored = [{"label": part.label, "value": part.value, "why": part.ignored} for part in derived.ignored]
    more = {"ignored": ignored, "override": derived.by_hand, "error": derived.error}
    return {"value": derived.value, "parts": parts} | {key: value for key, value in more.items() if value}


def _problems(error: FileError) -> list[dict[str, Any]]:
    return [{"path": error.path, "line": line, "message": message} for line, message in error.problems]
