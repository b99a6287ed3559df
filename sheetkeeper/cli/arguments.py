"""What each command takes."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from sheetkeeper import __version__
from sheetkeeper.errors import Refusal
from sheetkeeper.words import clean, suggestion


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError(f"give a whole number, not {text}")
    return int(text)


def _total(text: str) -> float:
    if not re.fullmatch(r"[+-]?[0-9]{1,100}(\.[0-9]+)?", text):
        raise argparse.ArgumentTypeError(f"give a number, not {text}")
    return float(text) if "." in text else int(text)


def _switch(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


_SHEET = "a path, or a character's name or file stem, or the start of one"
# A command names its arguments by these keys. What follows a colon only tells two of the same name apart.
ARGUMENTS: dict[str, dict[str, Any]] = {
    "sheet": {"metavar": "SHEET", "help": _SHEET},
    "sheets": {"metavar": "SHEET", "nargs": "+", "help": _SHEET},
    "path": {"metavar": "PATH", "nargs": "?", "help": "a campaign folder or a sheet, to open in the app"},
    "paths": {
        "metavar": "PATH",
        "nargs": "*",
        "default": [],
        "help": "sheets, system files or folders (default: the campaign)",
    },
    "system": {"metavar": "SYSTEM", "help": "the game: mgs, basic, or one of your own"},
    "system:optional": {"metavar": "NAME", "nargs": "?", "help": "the system whose definition to print"},
    "name": {"metavar": "NAME", "help": "the character's name"},
    "values": {"metavar": "KEY=VALUE", "nargs": "+", "help": "KEY+=NAME adds to a list, and KEY-=NAME removes"},
    "values:optional": {"metavar": "KEY=VALUE", "nargs": "*", "default": [], "help": "as for set"},
    "what": {"metavar": "WHAT", "help": "a stat, a named check or an item"},
    "action": {"metavar": "ACTION", "help": "one of the game's actions"},
    "options": {"metavar": "KEY=VALUE", "nargs": "*", "default": [], "help": "the game's options; most need no KEY="},
    "notation": {"metavar": "NOTATION", "nargs": "+", "help": "dice, as RPG Dice Roller writes them"},
    "number": {"metavar": "N", "nargs": "?", "type": _count, "help": "the backup to bring back; 1 is the newest"},
    "--random": _switch("roll the stats, and pick from the campaign's catalogue"),
    "--apply": _switch("apply a hit to its target"),
    "--as": {"dest": "sheet", "metavar": "SHEET", "help": "whose roll it is, and whose values @names stand for"},
    "--faces": {"metavar": "6,6,1", "help": "dice rolled elsewhere, in the order drawn"},
    "--seed": {"metavar": "TEXT", "help": "the same text gives the same dice on every machine"},
    "--note": {"metavar": "TEXT", "default": "", "help": "kept in the log, such as a thread's name"},
    "--no-log": _switch("leave no trace, and have no effects"),
    "--format": {"choices": ["text", "markdown", "bbcode"], "default": "text", "help": "(default: text)"},
    "--format:export": {
        "choices": ["markdown", "bbcode", "text", "html", "pdf"],
        "help": "(default: by -o, or markdown)",
    },
    "-o": {"dest": "output", "metavar": "FILE", "help": "write to this file, which is never a sheet"},
    "--template": {"metavar": "FILE", "help": "your own layout, in Jinja2"},
    "--keep-markup": _switch("let your own Markdown or BBCode in prose through"),
    "--at-least": {"metavar": "N", "type": _total, "help": "mark this total and above"},
    "--depth": {"metavar": "N", "type": _count, "default": 9, "help": "how far to follow explosions (default: 9)"},
    "--who": {"metavar": "NAME", "default": "", "help": "only this character's"},
    "--search": {"metavar": "TEXT", "default": "", "help": "only those that hold each of these words"},
    "--last": {"metavar": "N", "type": _count, "help": "only the newest N"},
    "--json": _switch("print one JSON object a line"),
    "--dir": {"metavar": "FOLDER", "help": "the campaign folder"},
}
_TAKES_A_VALUE = {name.partition(":")[0] for name, how in ARGUMENTS.items() if name[0] == "-" and "action" not in how}
_ROLLING = "--faces --seed --note --no-log --format"


class Command(NamedTuple):
    run: str  # The module in this package, and the function in it.
    help: str
    arguments: str
    example: str


COMMANDS = {
    "new": Command(
        "sheets:new", "write a new sheet", "system name values:optional --random --seed", 'mgs Vesper stats="M3 G1 S2"'
    ),
    "list": Command("sheets:list_all", "list the folder's characters", "", "--dir sheets"),
    "show": Command("sheets:show", "show sheets, with where each number comes from", "sheets", "wren"),
    "validate": Command("sheets:validate", "report every problem in some files", "paths", "sheets"),
    "set": Command("sheets:set_values", "change a sheet", "sheet values", "wren attributes.body=4 items+=Rope"),
    "check": Command(
        "play:check", "make a check", f"sheet what options --apply {_ROLLING}", "wren longbow +1 target=bandit --apply"
    ),
    "reroll": Command("play:reroll", "pay to roll the last check again", f"sheet --apply {_ROLLING}", "wren"),
    "do": Command(
        "play:do",
        "take damage, heal, rest and so on",
        "sheet action options --faces --seed --note",
        "wren damage raw=7",
    ),
    "roll": Command("dice:roll", "roll any dice", f"notation --as {_ROLLING}", '"1d6 + @body" --as wren'),
    "odds": Command(
        "dice:odds", "chart the exact odds of any dice", "notation --at-least --depth --as", "3d6kl2+3 --at-least 8"
    ),
    "log": Command(
        "dice:log", "show past rolls", "--who --search --last --format", '--who vesper --search "pier nine"'
    ),
    "export": Command(
        "sheets:export",
        "write sheets as a post, a page or a PDF",
        "sheets --format:export -o --template --keep-markup",
        "wren odo --format html -o party.html",
    ),
    "restore": Command("sheets:restore", "list a sheet's backups, or bring one back", "sheet number", "wren 1"),
    "systems": Command("games:systems", "list the games, or print one's definition", "system:optional", "basic"),
    "schema": Command(
        "games:schema", "print the JSON Schema of a game's sheets", "system", "basic > basic.schema.json"
    ),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(clean(message))


def parse(words: Sequence[str]) -> argparse.Namespace:
    flags, positionals = _sorted_out(words)
    name = positionals[0] if positionals and positionals[0] in COMMANDS else ""
    if command := COMMANDS.get(name):
        parser = _parser(f"sheetkeeper {name}", command.help, f"example:\n  sheetkeeper {name} {command.example}")
        run, arguments, positionals = command.run, [*command.arguments.split(), "--json", "--dir"], positionals[1:]
    else:
        table = "\n".join(f"  {name:<10}{command.help}" for name, command in COMMANDS.items())
        about = "character sheets, derived stats and dice. Without a command, the app opens"
        parser = _parser("sheetkeeper", about, f"commands, each with its own --help:\n{table}")
        parser.add_argument("--version", action="version", version=f"sheetkeeper {__version__}")
        run, arguments = "app:launch", ["path", "--dir"]
    for argument in arguments:
        parser.add_argument(argument.partition(":")[0], **ARGUMENTS[argument])
    parser.set_defaults(run=run, parser=parser)
    if not command and len(positionals) > 1:
        no_such_command(parser, positionals[0])
    if "--" in [*positionals, *(flag.partition("=")[2] for flag in flags)]:  # argparse would make a list of it.
        parser.error("-- cannot be a value")
    return parser.parse_args([*flags, *(["--", *positionals] if positionals else [])])


def no_such_command(parser: argparse.ArgumentParser, word: str) -> NoReturn:
    parser.error(f"{word} is not a command, folder or sheet{suggestion(word, COMMANDS)}")


def _parser(name: str, about: str, ending: str) -> Parser:
    description = f"{about[0].upper()}{about[1:]}."
    layout = argparse.RawDescriptionHelpFormatter
    return Parser(name, description=description, epilog=ending, formatter_class=layout, allow_abbrev=False)


def _sorted_out(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Flags apart from the rest, so that they can stand anywhere and `-1d4` is not taken for one."""
    try:
        "".join(words).encode()
    except UnicodeEncodeError:
        raise Refusal("an argument is not UTF-8 text; check the terminal's encoding") from None
    flags: list[str] = []
    positionals: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            positionals += rest
        elif word in _TAKES_A_VALUE and (value := next(rest, None)) is not None:
            flags += [f"{word}={value}"] if value else [word, value]
        elif re.match(r"--[a-zA-Z][\w-]*(=|$)|-[a-zA-Z]$", word):
            flags.append(word)
        else:
            positionals.append(word)
    return flags, positionals
