"""The export command."""

from argparse import Namespace
from pathlib import Path

from sheetkeeper.cli import stdout
from sheetkeeper.cli.console import complain, say, say_json
from sheetkeeper.cli.opening import open_together
from sheetkeeper.errors import Refusal
from sheetkeeper.export import formats
from sheetkeeper.export.output_file import write_export
from sheetkeeper.export.privacy import in_words, private_parts


def export(arguments: Namespace) -> None:
    output = Path(arguments.output) if arguments.output else None
    template = Path(arguments.template) if arguments.template else None
    format = arguments.format or _format_for(output)
    characters = []
    for sheet in open_together(arguments, arguments.sheets):
        if isinstance(sheet, Refusal):
            raise sheet
        characters.append(sheet.character)
    if template and output and output.resolve() == template.resolve():
        raise Refusal(f"{output} is the template; write the export to another file")
    if format == "pdf" and not output and (arguments.json or stdout.is_terminal()):
        raise Refusal("a PDF needs a file to go to: add -o FILE.pdf")

    content = formats.export(
        characters, format, keep_markup=arguments.keep_markup, template=template, private=arguments.private
    )
    left_out = [] if arguments.private else private_parts(characters)
    if output:
        write_export(output, content)
    if arguments.json:
        say_json(_result(format, output, content, left_out))
    elif output:
        say(str(output))
    elif isinstance(content, bytes):
        stdout.write(content)
    else:
        say(content.removesuffix("\n"))
    if left_out:
        complain(_notice(left_out))


def _result(format: str, output: Path | None, content: str | bytes, left_out: list[str]) -> dict[str, object]:
    result: dict[str, object] = {"format": format}
    if output:
        result["path"] = output
    else:
        result["text"] = content
    if left_out:
        result["left_out"] = left_out
        result["notice"] = _notice(left_out)
    return result


def _notice(left_out: list[str]) -> str:
    return f"left out {in_words(left_out)}; add --private to include what is private"


def _format_for(output: Path | None) -> str:
    by_suffix = {suffix: format for format, suffix in formats.FORMATS.items()}
    suffix = output.suffix.lower() if output else ""
    return by_suffix.get(suffix, "markdown")
