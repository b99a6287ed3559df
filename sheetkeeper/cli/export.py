"""The export command."""

import sys
from argparse import Namespace
from pathlib import Path

from sheetkeeper.cli.console import say, say_json
from sheetkeeper.cli.opening import open_sheet
from sheetkeeper.errors import Refusal
from sheetkeeper.export import formats
from sheetkeeper.export.output_file import write_export


def export(arguments: Namespace) -> None:
    output = Path(arguments.output) if arguments.output else None
    template = Path(arguments.template) if arguments.template else None
    format = arguments.format or _format_for(output)
    characters = [open_sheet(arguments, typed).sheet.sound().character for typed in arguments.sheets]
    if template and output and output.resolve() == template.resolve():
        raise Refusal(f"{output} is the template; write the export to another file")
    if format == "pdf" and not output and (arguments.json or sys.stdout.isatty()):
        raise Refusal("a PDF needs a file to go to: add -o FILE.pdf")

    content = formats.export(characters, format, keep_markup=arguments.keep_markup, template=template)
    if output:
        write_export(output, content)
    if arguments.json:
        say_json({"format": format, "path": output} if output else {"format": format, "text": content})
    elif output:
        say(str(output))
    elif isinstance(content, bytes):
        sys.stdout.buffer.write(content)
    else:
        say(content.removesuffix("\n"))


def _format_for(output: Path | None) -> str:
    by_suffix = {suffix: format for format, suffix in formats.FORMATS.items()}
    suffix = output.suffix.lower() if output else ""
    return by_suffix.get(suffix, "markdown")
