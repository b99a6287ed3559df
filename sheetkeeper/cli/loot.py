"""The command that hands things over."""

from argparse import Namespace

from sheetkeeper.cli.opening import open_session
from sheetkeeper.cli.telling import say_acted
from sheetkeeper.errors import Refusal
from sheetkeeper.play import loot
from sheetkeeper.play.lookup import as_path


def give(arguments: Namespace) -> None:
    if arguments.all and arguments.item is not None:
        raise Refusal("--all takes no item; give one or the other")
    if not arguments.all and arguments.item is None:
        raise Refusal("name the item to give, or give everything with --all")
    session = open_session(arguments, arguments.giver if as_path(arguments.giver) else arguments.receiver)
    campaign = session.campaign
    giver = loot.find_holder(campaign, arguments.giver)
    receiver = loot.find_holder(campaign, arguments.receiver)
    if loot.is_unmade(campaign, giver):
        raise Refusal("nothing has been put in the stash yet")
    shares = None
    if not arguments.all:
        entry = loot.typed_thing(campaign.sheet(giver).sound().character, arguments.item)
        shares = [loot.Share(entry, arguments.count)]
    say_acted(arguments, session, loot.give(session, {giver: shares}, receiver, arguments.note))
