"""The command check."""

from argparse import Namespace
from functools import partial
from typing import TYPE_CHECKING

from sheetkeeper.cli.dice import roll_options
from sheetkeeper.cli.opening import open_session, open_sheet
from sheetkeeper.cli.telling import say_check, say_passed_over
from sheetkeeper.engine.rules.subjects import subject_in
from sheetkeeper.errors import Refusal
from sheetkeeper.play import checking
from sheetkeeper.play.checking import Request
from sheetkeeper.play.lookup import find
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.typed_dice import find_result, read_result, take_result

if TYPE_CHECKING:
    from sheetkeeper.dice.pasted import Pasted


def check(arguments: Namespace) -> None:
    pasted, words = _result_and_options(arguments.options)
    if arguments.others and pasted:
        raise Refusal("a pasted result is one character's; give a group's dice with --faces")
    if arguments.others:
        _check_as_group(arguments)
        return
    session, sheet = open_sheet(arguments, arguments.sheet)
    request = _request(session, arguments.what, words, sheet.sound())
    options = roll_options(arguments)
    if pasted:
        from sheetkeeper.play import pasted_checks

        options = pasted_checks.with_pasted_faces(options, pasted)
        prepared = pasted_checks.fitted(session, sheet, request, pasted)
    else:
        prepared = checking.prepare(session, sheet, request)
    say_check(arguments, checking.make_check(session, prepared.sound(), options))


def _check_as_group(arguments: Namespace) -> None:
    from sheetkeeper.play import group_checks

    session = open_session(arguments, arguments.sheet)
    refs = [find(session.campaign, name) for name in [arguments.sheet, *arguments.others]]
    group = group_checks.prepare(session, refs, partial(_request, session, arguments.what, arguments.options))
    say_passed_over(group.passed_over)  # Before the dice, for it may be why there are too many faces.
    for checked in group_checks.make_check(session, group, roll_options(arguments)).checks:
        say_check(arguments, checked, in_block=True)


def _request(session: Session, what: str, words: list[str], sheet: Sheet) -> Request:
    subject, rest = subject_in(sheet.character, [what, *words])
    return checking.typed_request(session.campaign, sheet, subject, rest)


def _result_and_options(words: list[str]) -> "tuple[Pasted | None, list[str]]":
    """A pasted result and the other words. It is one word if it was quoted, and several if not."""
    pasted, rest = take_result(" ".join(words))
    if not pasted:
        return None, words
    for position, word in enumerate(words):
        found = find_result(word)
        if found and not found.before:
            return read_result(word), words[:position] + words[position + 1 :]
    return pasted, rest.partition("#")[0].split()
