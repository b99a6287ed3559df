"""Merging other people's versions, and setting a campaign up for that."""

from collections.abc import Mapping, Sequence

from sheetkeeper.errors import Refusal
from sheetkeeper.merge.versions import Keep
from sheetkeeper.play import merging
from sheetkeeper.play.initialising import initialise
from sheetkeeper.play.merging import Question
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.dialogs.clash_menu import ClashMenu


def set_up(state: AppState) -> None:
    state.saved(initialise(state.session))


def merge(state: AppState, answers: Mapping[Question, Keep] = {}) -> None:
    outcome = merging.merge(state.session, answers)
    state.merge_notice.is_due = bool(outcome.questions or outcome.failures)
    done = [f"merged {', '.join(path.name for path in outcome.merged)}"] if outcome.merged else []
    done += [f"{entry.character}: {entry.text}, by the log" for entry in outcome.corrections]
    if done:
        state.status.say_saved(" · ".join(done))
    if outcome.questions:
        _ask(state, outcome.questions, answers)
    elif outcome.failures:
        raise outcome.failures[0]
    elif not done:
        raise Refusal("there is nothing to merge")


def _ask(state: AppState, questions: Sequence[Question], answers: Mapping[Question, Keep]) -> None:
    """Ask the first. A file is merged as soon as all of its clashes have an answer."""
    question, *others = questions

    def answer(keep: Keep) -> None:
        if others and others[0].path == question.path:
            _ask(state, others, {**answers, question: keep})
        else:
            merge(state, {**answers, question: keep})

    title = f"{question.path.name}: both sides changed {question.clash.key}"
    state.ask(ClashMenu(title, question.clash, answer, ours="ours", theirs="theirs", origin=question.other))
