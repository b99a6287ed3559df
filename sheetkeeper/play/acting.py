"""Doing one of a game's actions to one or several characters."""

from collections.abc import Mapping, Sequence
from typing import Any

from sheetkeeper.engine.rules.actions import Done, find_action, perform
from sheetkeeper.engine.rules.options import read_words
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.play.session import Session, Step
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.log import LogEntry


def preview(sheet: Sheet, action: str, words: Sequence[str]) -> Done:
    rule = find_action(sheet.character, action)
    return perform(sheet.character, rule, read_words(rule.options, words))


def act(
    session: Session, sheets: Sequence[Sheet], action: str, words: Sequence[str], how: RollOptions
) -> list[LogEntry]:
    """To all of them, as one step, or to none."""
    with session.step() as step:
        for sheet in sheets:
            rule = find_action(sheet.character, action)
            act_within(session, step, sheet, rule.name, read_words(rule.options, words), how)
    return step.files.entries


def act_within(
    session: Session, step: Step, sheet: Sheet, action: str, given: Mapping[str, Any], how: RollOptions
) -> Done:
    """Act on the character as its file is now, and add that to the step's log entries."""
    sheet = step.fresh(sheet)
    source = session.chance.source(how)
    done = perform(sheet.character, find_action(sheet.character, action), given, source)
    source.finish()
    step.change(sheet, done.edits)
    entry = session.entry("action", sheet)._replace(what=done.what, text=done.text, report=done.report, note=how.note)
    step.files.entries.append(entry)
    step.label = f"{', '.join(e.character for e in step.files.entries if e.kind == 'action')}: {done.what}"
    return done
