"""What each command takes."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from sheetkeeper import __version__
from sheetkeeper.errors import Refusal
from sheetkeeper.plain_forms import plain_signs
from sheetkeeper.record import Record
from sheetkeeper.words import clean, suggestion

_COUNT = r"[0-9]{1,9}"
_TOTAL = r"[+-]?[0-9]{1,100}(\.[0-9]+)?"
_FLAG = r"--[a-zA-Z][\w-]*(=|$)|-[a-zA-Z]$"
_HELP_WIDTH = 79
END_OF_FLAGS = "--"


class Argument:
    """A name, and the settings that argparse's `add_argument` takes with it."""

    def __init__(self, name: str, **settings: Any) -> None:
        self.name = name
        self.settings = settings

    @property
    def is_flag_with_value(self) -> bool:
        return self.name.startswith("-") and self.settings.get("action") != "store_true"


class Command(Record):
    run: str  # The module in this package, and the function in it.
    help: str
    arguments: list[Argument]  # Besides those that every command takes.
    example: str


def _count(text: str) -> int:
    if not re.fullmatch(_COUNT, text):
        raise argparse.ArgumentTypeError(f"give a whole number, not {text}")
    return int(text)


def _total(text: str) -> float:
    if not re.fullmatch(_TOTAL, text):
        raise argparse.ArgumentTypeError(f"give a number, not {text}")
    return float(text) if "." in text else int(text)


def _switch(name: str, help: str) -> Argument:
    return Argument(name, action="store_true", help=help)


# ---- Sheets and files ----

_SHEET_HELP = "a path, or a character's name or file stem, or the start of one"
_SHEET = Argument("sheet", metavar="SHEET", help=_SHEET_HELP)
_SHEETS = Argument("sheets", metavar="SHEET", nargs="+", help=_SHEET_HELP)
_PATH = Argument("path", metavar="PATH", nargs="?", help="a campaign folder or a sheet, to open in the app")
_PATHS = Argument(
    "paths",
    metavar="PATH",
    nargs="*",
    default=[],
    help="sheets, system files or folders (default: the campaign)",
)
_SYSTEM = Argument("system", metavar="SYSTEM", help="the game; sheetkeeper systems lists them")
_SYSTEM_TO_PRINT = Argument("system", metavar="NAME", nargs="?", help="the system whose definition to print")
_NAME = Argument("name", metavar="NAME", help="the character's name")
_VALUES = Argument("values", metavar="KEY=VALUE", nargs="+", help="KEY+=NAME adds to a list, and KEY-=NAME removes")
_FIRST_VALUES = Argument("values", metavar="KEY=VALUE", nargs="*", default=[], help="as for set")
_RANDOM = _switch("--random", "roll the stats, and pick from the campaign's catalogue")
_POST = Argument("file", metavar="FILE", help="a post in BBCode, Markdown or plain text; - is standard input")
_GAME_OF_POST = Argument("--system", metavar="NAME", help="its game (default: the one whose stats it gives)")
_BACKUP_NUMBER = Argument(
    "number",
    metavar="N",
    nargs="?",
    type=_count,
    help="the backup to bring back; 1 is the newest",
)

# ---- Play and dice ----

_WHAT = Argument("what", metavar="WHAT", help="a stat, a named check or an item")
_EFFECT = Argument("name", metavar="NAME", help="the effect; one from the catalogue brings its keys")
_EFFECT_KEYS = Argument(
    "values",
    metavar="KEY=VALUE",
    nargs="*",
    default=[],
    help="bonus.NUMBER=N, bonus.checks=N, rounds=N, each_round=ACTION or notes=TEXT",
)
_END = _switch("--end", "remove the effect")
_ON = Argument(
    "--on",
    dest="targets",
    metavar="SHEET",
    action="append",
    default=[],
    help="on whom an item or an ability is used, if not on its owner; give it once for each",
)
_APPLIED_TO = Argument(
    "--on",
    dest="targets",
    metavar="SHEET",
    action="append",
    default=[],
    help="on whom it falls, if not on its target; give it once for each",
)
_AMENDMENT = Argument("amendment", metavar="NAME", nargs="?", help="one of the game's amendments (default: list them)")
_TABLE = Argument("table", metavar="TABLE", nargs="?", help="one of a game's tables, or of the campaign's")
_DRAWN_FOR = Argument("--as", dest="sheet", metavar="SHEET", help="for whom it is drawn, and whom its row changes")
_ACTION = Argument("action", metavar="ACTION", help="one of the game's actions")
_OPTIONS = Argument("options", metavar="KEY=VALUE", nargs="*", default=[], help="the game's options; most need no KEY=")
_NOTATION = Argument("notation", metavar="NOTATION", nargs="+", help="dice, as RPG Dice Roller writes them")
_APPLY = _switch("--apply", "do what the check leads to, such as damage")
_AS = Argument("--as", dest="sheet", metavar="SHEET", help="whose roll it is, and whose values @names stand for")
_FACES = Argument("--faces", metavar="6,6,1", help="dice rolled elsewhere, in the order drawn")
_SEED = Argument("--seed", metavar="TEXT", help="the same text gives the same dice on every machine")
_NOTE = Argument("--note", metavar="TEXT", default="", help="kept in the log, such as a thread's name")
_NO_LOG = _switch("--no-log", "leave no trace, and have no effects")
_POST_FORMATS = ["text", "markdown", "bbcode", "phpbb", "xenforo", "mybb", "smf", "discourse", "discord"]
_ROLL_FORMAT = Argument("--format", choices=_POST_FORMATS, default="text", help="(default: text)")
_WITH = Argument(
    "--with",
    dest="others",
    metavar="SHEET",
    action="append",
    default=[],
    help="another for whom the same is done; give it once for each",
)
_AT_LEAST = Argument("--at-least", metavar="N", type=_total, help="mark this total and above")
_DEPTH = Argument("--depth", metavar="N", type=_count, default=9, help="how far to follow explosions (default: 9)")
_ROLLING = [_FACES, _SEED, _NOTE, _NO_LOG, _ROLL_FORMAT]

# ---- Loot and encounters ----

_GIVER = Argument("giver", metavar="FROM", help="who has it: a sheet, a copy, or stash")
_RECEIVER = Argument("receiver", metavar="TO", help="who gets it: a sheet, a copy, or stash")
_ITEM = Argument("item", metavar="ITEM", nargs="?", help="its name, or the start of that")
_HOW_MANY = Argument("count", metavar="COUNT", nargs="?", type=_count, help="(default: all of it)")
_EVERYTHING = _switch("--all", "give every item, in place of one")
_STEP = Argument("step", metavar="STEP", nargs="?", help="add, round, end, save, start or list (default: show it)")
_STEP_WORDS = Argument(
    "words", metavar="WORD", nargs="*", default=[], help="SHEET [COUNT] for add; NAME for save or start"
)

# ---- The log ----

_WHO = Argument("--who", metavar="NAME", default="", help="only this character's")
_SEARCH = Argument("--search", metavar="TEXT", default="", help="only those that hold each of these words")
_RECAP_FORMAT = Argument("--format", choices=_POST_FORMATS, default="markdown", help="(default: markdown)")
_NOTE_TEXT = Argument("text", metavar="TEXT", help="it replaces any note that the roll has")
_SINCE = Argument("--since", metavar="DATE", help="from that day on, like 2027-01-02")
_LAST = Argument("--last", metavar="N", type=_count, help="only the newest N")

# ---- Exports ----

_EXPORT_FORMAT = Argument(
    "--format",
    choices=[*_POST_FORMATS, "html", "pdf"],
    help="(default: by -o, or markdown)",
)
_ONLY = Argument("--only", metavar="KEY", action="append", default=[], help="just this field or section; repeatable")
_LAYOUT = Argument("--layout", metavar="NAME", help="one of the forum layouts in the campaign's layouts folder")
_OUTPUT = Argument("-o", dest="output", metavar="FILE", help="write to this file, which is never a sheet")
_TEMPLATE = Argument("--template", metavar="FILE", help="your own layout, in Jinja2")
_KEEP_MARKUP = _switch("--keep-markup", "let your own Markdown or BBCode in prose through")
_CARDS = _switch("--cards", "print short stat blocks, several to a page, in html or pdf")
_PRIVATE = _switch("--private", "include the notes and the [private] table")

# ---- Sharing ----

_SUBFOLDER = Argument("folder", metavar="FOLDER", help="a folder in the campaign, or . for the campaign's own")
_FOLDER = Argument("folder", metavar="FOLDER", nargs="?", help="(default: the campaign here, or this folder)")
_KEEP = Argument("--keep", choices=["ours", "theirs", "both"], help="settle every clash this way; both is for text")

# ---- Shells ----

_SHELL = Argument("shell", choices=["bash", "zsh", "fish"], help="the shell that is to complete commands")

# ---- Every command ----

_JSON = _switch("--json", "print one JSON object a line")
_DIR = Argument("--dir", metavar="FOLDER", help="the campaign folder")
ON_EVERY_COMMAND = [_JSON, _DIR]
APP_ARGUMENTS = [_PATH, _DIR]

COMMANDS = {
    "new": Command(
        run="editing:new",
        help="write a new sheet",
        arguments=[_SYSTEM, _NAME, _FIRST_VALUES, _RANDOM, _SEED, _LAYOUT],
        example='mgs Vesper stats="M3 G1 S2"',
    ),
    "sample": Command(
        run="sample:sample",
        help="write a game's sample character",
        arguments=[_SYSTEM],
        example="ironsworn",
    ),
    "import": Command(
        run="importing:import_post",
        help="make a sheet from a forum post",
        arguments=[_POST, _GAME_OF_POST],
        example="ren.bbcode --system mgs",
    ),
    "list": Command(
        run="reading:list_all",
        help="list the folder's characters",
        arguments=[],
        example="--dir sheets",
    ),
    "show": Command(
        run="reading:show",
        help="show sheets, with where each number comes from",
        arguments=[_SHEETS],
        example="wren",
    ),
    "validate": Command(
        run="reading:validate",
        help="report every problem in some files",
        arguments=[_PATHS],
        example="sheets",
    ),
    "set": Command(
        run="editing:set_values",
        help="change a sheet",
        arguments=[_SHEET, _VALUES],
        example="wren attributes.body=4 items+=Rope",
    ),
    "check": Command(
        run="checks:check",
        help="make a check",
        arguments=[_SHEET, _WHAT, _OPTIONS, _WITH, _APPLY, *_ROLLING],
        example="wren longbow +1 target=bandit --apply",
    ),
    "reroll": Command(
        run="amending:reroll",
        help="pay to roll the last check again",
        arguments=[_SHEET, _OPTIONS, _APPLY, *_ROLLING],
        example="wren",
    ),
    "amend": Command(
        run="amending:amend",
        help="pay to change the last check, in one of the game's ways",
        arguments=[_SHEET, _AMENDMENT, _OPTIONS, _APPLY, *_ROLLING],
        example="wren reroll",
    ),
    "apply": Command(
        run="applying:apply",
        help="do what the last check leads to",
        arguments=[_SHEET, _OPTIONS, _APPLIED_TO, _FACES],
        example="wren --on bandit",
    ),
    "do": Command(
        run="actions:do",
        help="take damage, heal, rest and so on",
        arguments=[_SHEET, _ACTION, _OPTIONS, _WITH, _ON, _FACES, _SEED, _NOTE],
        example="wren damage raw=7",
    ),
    "effect": Command(
        run="effects:effect",
        help="put an effect or a condition on a character, or end it",
        arguments=[_SHEET, _EFFECT, _EFFECT_KEYS, _END, _WITH, _NOTE],
        example="wren Stoneskin bonus.defense=1 rounds=3",
    ),
    "give": Command(
        run="loot:give",
        help="hand over an item, part of a stack, or everything",
        arguments=[_GIVER, _RECEIVER, _ITEM, _HOW_MANY, _EVERYTHING, _NOTE],
        example="tam wren candle 2",
    ),
    "encounter": Command(
        run="encounter:encounter",
        help="show the encounter, run it, or keep one for later",
        arguments=[_STEP, _STEP_WORDS],
        example="add bandit 3",
    ),
    "roll": Command(
        run="dice:roll",
        help="roll any dice",
        arguments=[_NOTATION, _AS, *_ROLLING],
        example='"1d6 + @body" --as wren',
    ),
    "draw": Command(
        run="tables:draw",
        help="roll on a random table, or list the tables",
        arguments=[_TABLE, _OPTIONS, _DRAWN_FOR, *_ROLLING],
        example="oracle likely",
    ),
    "odds": Command(
        run="dice:odds",
        help="chart the exact odds of any dice",
        arguments=[_NOTATION, _AT_LEAST, _DEPTH, _AS],
        example="3d6kl2+3 --at-least 8",
    ),
    "log": Command(
        run="log:log",
        help="show past rolls",
        arguments=[_WHO, _SEARCH, _SINCE, _LAST, _ROLL_FORMAT],
        example='--who vesper --search "pier nine"',
    ),
    "recap": Command(
        run="recap:recap",
        help="tell what happened, as a post",
        arguments=[_SINCE, _RECAP_FORMAT],
        example="--since 2027-01-02 --format phpbb",
    ),
    "note": Command(
        run="log:note",
        help="give a character's last roll a note, such as a thread's name",
        arguments=[_SHEET, _NOTE_TEXT],
        example='vesper "Pier Nine"',
    ),
    "export": Command(
        run="export:export",
        help="write sheets as a post, a page or a PDF",
        arguments=[_SHEETS, _EXPORT_FORMAT, _OUTPUT, _ONLY, _LAYOUT, _TEMPLATE, _KEEP_MARKUP, _PRIVATE, _CARDS],
        example="wren odo --format html --private -o for-the-gm.html",
    ),
    "move": Command(
        run="folders:move",
        help="move a character to another folder of the campaign",
        arguments=[_SHEET, _SUBFOLDER],
        example="bandit monsters",
    ),
    "restore": Command(
        run="restore:restore",
        help="list a sheet's backups, or bring one back",
        arguments=[_SHEET, _BACKUP_NUMBER],
        example="wren 1",
    ),
    "init": Command(
        run="sharing:init",
        help="make a folder a campaign, which git can merge",
        arguments=[_FOLDER],
        example="riverlands",
    ),
    "merge": Command(
        run="sharing:merge",
        help="settle git conflicts and conflicted copies",
        arguments=[_KEEP],
        example="--keep theirs",
    ),
    "systems": Command(
        run="games:systems",
        help="list the games, or print one's definition",
        arguments=[_SYSTEM_TO_PRINT],
        example="basic",
    ),
    "schema": Command(
        run="games:schema",
        help="print the JSON Schema of a game's sheets",
        arguments=[_SYSTEM],
        example="basic > basic.schema.json",
    ),
    "completion": Command(
        run="completion.shells:print_script",
        help="print the script with which a shell completes commands",
        arguments=[_SHELL],
        example="fish > ~/.config/fish/completions/sheetkeeper.fish",
    ),
}


class _HelpLayout(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Left to find the width itself, argparse would import shutil for every command.
        super().__init__(prog, width=_HELP_WIDTH)


class Parser(argparse.ArgumentParser):
    def __init__(self, name: str, about: str, ending: str) -> None:
        super().__init__(
            name,
            description=f"{about[0].upper()}{about[1:]}.",
            epilog=ending,
            formatter_class=_HelpLayout,
            allow_abbrev=False,
        )

    def take(self, arguments: Sequence[Argument], run: str) -> None:
        """Add the arguments, and say which function they are for."""
        for argument in arguments:
            self.add_argument(argument.name, **argument.settings)
        self.set_defaults(run=run, parser=self)

    def error(self, message: str) -> NoReturn:
        super().error(clean(message))


def parse(words: Sequence[str]) -> argparse.Namespace:
    _require_utf8(words)
    flags, positionals = sorted_out(words)
    if positionals and positionals[0] in COMMANDS:
        parser = _command_parser(positionals.pop(0))
    else:
        parser = _app_parser()
        if len(positionals) > 1:
            no_such_command(parser, positionals[0])
    flag_values = [flag.partition("=")[2] for flag in flags]
    if END_OF_FLAGS in [*positionals, *flag_values]:  # argparse would make a list of it.
        parser.error(f"{END_OF_FLAGS} cannot be a value")
    if not positionals:
        return parser.parse_args(flags)
    return parser.parse_args([*flags, END_OF_FLAGS, *positionals])


def no_such_command(parser: argparse.ArgumentParser, word: str) -> NoReturn:
    parser.error(f"{word} is not a command, folder or sheet{suggestion(word, COMMANDS)}")


def _command_parser(name: str) -> Parser:
    command = COMMANDS[name]
    program = f"sheetkeeper {name}"
    parser = Parser(program, command.help, f"example:\n  {program} {command.example}")
    parser.take([*command.arguments, *ON_EVERY_COMMAND], command.run)
    return parser


def _app_parser() -> Parser:
    about = "character sheets, derived stats and dice. Without a command, the app opens"
    commands = "\n".join(f"  {name:<12}{command.help}" for name, command in COMMANDS.items())
    parser = Parser("sheetkeeper", about, f"commands, each with its own --help:\n{commands}")
    parser.add_argument("--version", action="version", version=f"sheetkeeper {__version__}")
    parser.take(APP_ARGUMENTS, "launch:launch")
    return parser


def _require_utf8(words: Sequence[str]) -> None:
    try:
        "".join(words).encode()
    except UnicodeEncodeError:
        raise Refusal("an argument is not UTF-8 text; check the terminal's encoding") from None


def sorted_out(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Flags apart from the rest, so that they can stand anywhere and `-1d4` is not taken for one."""
    take_values = _flags_with_values()
    flags: list[str] = []
    positionals: list[str] = []
    rest = iter(words)
    for typed in rest:
        word = _with_plain_dashes(typed)
        if word == END_OF_FLAGS:
            positionals += rest
        elif word in take_values:
            flags += _with_value(word, next(rest, None))
        elif re.match(_FLAG, word):
            flags.append(word)
        else:
            positionals.append(word)
    return flags, positionals


def _with_plain_dashes(word: str) -> str:
    """A word processor or a phone turns the two hyphens of a flag into one dash."""
    if not word.startswith(("–", "—")):
        return word
    flag = "--" + plain_signs(word[1:]).lstrip("-")
    arguments = [*ON_EVERY_COMMAND, *(each for command in COMMANDS.values() for each in command.arguments)]
    return flag if flag.partition("=")[0] in ("--help", *(each.name for each in arguments)) else word


def _flags_with_values() -> set[str]:
    arguments = list(ON_EVERY_COMMAND)
    for command in COMMANDS.values():
        arguments += command.arguments
    return {argument.name for argument in arguments if argument.is_flag_with_value}


def _with_value(flag: str, value: str | None) -> list[str]:
    """A flag with its value, joined so that argparse never takes the value for another flag."""
    if value is None:
        return [flag]
    if not value:
        return [flag, value]
    return [f"{flag}={value}"]
