"""The command that shows the encounter, runs it, and keeps one for later."""

from argparse import Namespace
from importlib import import_module

from sheetkeeper.cli.opening import open_session
from sheetkeeper.errors import Refusal
from sheetkeeper.words import choose, quoted

# The module in this package, and the function in it. Showing needs none of the code that changes anything.
STEPS = {
    "show": "showing:show",
    "add": "running:add",
    "round": "running:next_round",
    "end": "running:end",
    "save": "preparing:save",
    "start": "preparing:start",
    "list": "preparing:list_all",
}
_WORDS = {"add": "a sheet, as in: encounter add wren", "save": "a name", "start": "a name; encounter list has them"}


def encounter(arguments: Namespace) -> None:
    step = choose(arguments.step, STEPS, "step") if arguments.step else "show"
    if arguments.words and step not in _WORDS:
        raise Refusal(f"encounter {step} takes no more words, but has {quoted(' '.join(arguments.words))}")
    if step in _WORDS and not "".join(arguments.words).strip():
        raise Refusal(f"encounter {step} needs {_WORDS[step]}")
    sheet = arguments.words[0] if step == "add" else ""
    module, _, function = STEPS[step].partition(":")
    run = getattr(import_module(f"{__name__}.{module}"), function)
    run(arguments, open_session(arguments, sheet))
