"""The steps for prepared encounters: save, start and list."""

from argparse import Namespace

from sheetkeeper.cli.console import say, say_columns, say_json
from sheetkeeper.cli.encounter.running import end_as_json, say_end
from sheetkeeper.cli.encounter.showing import as_json, say_table
from sheetkeeper.cli.telling import say_passed_over
from sheetkeeper.play import prepared, preparing, staging
from sheetkeeper.play.session import Session
from sheetkeeper.play.wording import told
from sheetkeeper.words import one_line


def save(arguments: Namespace, session: Session) -> None:
    saved = preparing.save(session, " ".join(arguments.words))
    if arguments.json:
        say_json({"name": saved.name, "path": saved.path, "replaced": saved.has_replaced})
    else:
        say(one_line(f"{told(saved)}, in {saved.path}"))


def start(arguments: Namespace, session: Session) -> None:
    campaign = session.campaign
    path = prepared.find(campaign, " ".join(arguments.words)).path
    started = staging.start(session, path, ending=staging.is_over(campaign))
    if arguments.json:
        ended = end_as_json(started.ended) if started.ended else None
        say_json(as_json(campaign) | {"joined": started.has_joined, "ended": ended})
    else:
        if started.ended:
            say_end(started.ended)
        if started.has_joined:
            say(one_line(f"{started.name} joins the encounter that is under way"))
        say_table(campaign)
    say_passed_over(started.passed_over)


def list_all(arguments: Namespace, session: Session) -> None:
    everything = prepared.everything(session.campaign)
    if arguments.json:
        for each in everything:
            say_json({"name": each.name, "path": each.path, "combatants": each.names, "problem": each.problem or None})
    elif everything:
        say_columns([[each.name, each.about] for each in everything])
    else:
        say("No encounter is prepared. encounter save NAME keeps the present one.")
