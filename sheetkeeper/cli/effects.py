"""The command that puts an effect on characters, or ends it."""

from argparse import Namespace

from sheetkeeper.cli.opening import open_target, refs_with
from sheetkeeper.cli.telling import say_acted
from sheetkeeper.errors import Refusal
from sheetkeeper.play import effects
from sheetkeeper.play.typed_effects import effect_called, values_in


def effect(arguments: Namespace) -> None:
    session, sheet = open_target(arguments, arguments.sheet)
    refs = refs_with(session, sheet.sound().ref, arguments.others)
    if arguments.end and arguments.values:
        raise Refusal("--end takes only the effect's name")
    if arguments.end:
        acted = effects.end(session, refs, effects.typed_name(sheet, arguments.name), arguments.note)
    else:
        rest, values = values_in(sheet.character, arguments.values)
        name = " ".join([arguments.name, *rest])
        acted = effects.put(
            session, refs, lambda each: effect_called(session.campaign, each.character, name, values), arguments.note
        )
    say_acted(arguments, session, acted)
