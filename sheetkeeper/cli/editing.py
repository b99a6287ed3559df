"""The commands that write sheets: new and set."""

from argparse import Namespace
from collections.abc import Iterator, Mapping

from sheetkeeper import dice
from sheetkeeper.cli import sheet_json
from sheetkeeper.cli.console import complain, say, say_json
from sheetkeeper.cli.opening import open_session, open_sheet
from sheetkeeper.engine.fields.track import Pool
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.labels import label_at
from sheetkeeper.play.assignments import assign, read_assignments
from sheetkeeper.play.wording import told


def new(arguments: Namespace) -> None:
    from sheetkeeper.play import creating

    session = open_session(arguments)
    luck = dice.Source(seed=arguments.seed) if arguments.random else None
    bio = None
    if arguments.layout:
        from sheetkeeper.export.campaign_layouts import bio_fields, find_layout

        bio = bio_fields(find_layout(session.campaign.folder, arguments.layout))
    created = creating.create(session, arguments.system, arguments.name, read_assignments(arguments.values), luck, bio)
    sheet = session.sheet(created.ref)
    if arguments.json:
        say_json(sheet_json.whole(sheet))
    else:
        say(str(sheet.path))
    _advise_on_maximums({}, sheet.character)


def set_values(arguments: Namespace) -> None:
    session, before = open_sheet(arguments, arguments.sheet)
    edited = assign(session, before.ref, read_assignments(arguments.values))
    after = session.sheet(before.ref)
    if arguments.json:
        say_json(sheet_json.whole(after))
    elif edited.changes:
        moves = [
            *_derived_moves(before.character, after.character),
            *_pushed_amounts(before.character, after.character),
        ]
        say(" · ".join(filter(None, [f"Saved {after.name}", after.character.headline, *moves, told(edited)])))
    else:
        say(f"{after.name} is as you ask already, so nothing has changed.")
    _advise_on_maximums(before.character.fields["current"], after.character)
    if after.error:
        complain(str(after.error))


def _advise_on_maximums(pools_before: Mapping[str, object], after: Character) -> None:
    for key, left in after.current.items():
        written = after.fields["current"][key]
        path = after.system.maximum_path(key)
        if path and isinstance(written, int) and written > left and written != pools_before.get(key):
            maximum = f"override.{key}" if path[0] == "override" else key
            complain(f"{after.system.pools[key].label} is {left} at most; to raise that, set {maximum}={written}")


def _pushed_amounts(before: Character, after: Character) -> Iterator[str]:
    """Those that a moving bound has taken along. That a pool follows its maximum goes without saying."""
    for name, gauge in after.gauges.items():
        old = before.gauges.get(name)
        if not old or old.now == gauge.now or old.bounds == gauge.bounds:
            continue
        is_capped = old.now > gauge.now and old.bounds.cap != gauge.bounds.cap
        is_at_new_bound = gauge.now in {gauge.bounds.low, gauge.bounds.high} - {old.bounds.low, old.bounds.high}
        if is_capped or (is_at_new_bound and not isinstance(gauge.field, Pool)):
            yield f"{label_at(after, gauge.path)} {gauge.field.in_boxes(old.now)} → {gauge.field.in_boxes(gauge.now)}"


def _derived_moves(before: Character, after: Character) -> Iterator[str]:
    for key, derived in after.derived.items():
        old = before.derived[key].value if key in before.derived else None
        if None not in (old, derived.value) and old != derived.value:
            yield f"{derived.field.label} {old} → {derived.value}"
