"""The help, the palette, and settings."""

from functools import partial

from rich.text import Text

from sheetkeeper.errors import Refusal
from sheetkeeper.play import editing
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, menu, note, reader
from sheetkeeper.tui.flows import acts, sharing
from sheetkeeper.tui.keys import Action, Keymap
from sheetkeeper.tui.look import THEMES, fitted, text
from sheetkeeper.tui.panel import Row, line


def show_help(desk: Desk) -> None:
    """The live keys, then the current game's rules as this campaign plays them."""
    if desk.dialog and desk.dialog.title == "Help":
        return
    keys = [(" ".join(desk.keymap.keys(action.id)[:2]), _label(desk, action)) for action in _available(desk)]
    keys = [pair for pair in keys if pair[0]]

    def draw(at: int, width: int) -> list[Text]:
        across = max(1, width // 38)
        down = -(-len(keys) // across)
        cells = [text(fitted(text((key, "head")), 13), fitted(text(label), 25)) for key, label in keys[at::down]]
        return [text(*cells)] if at < down else []

    rows = [line(text(("KEYS", "head"), (" · the rules follow below", "faint")))]
    rows += [Row(partial(draw, at)) for at in range(len(keys))]
    if sheet := desk.sheet_if_any():
        system, rules = sheet.character.system, sheet.character.rules
        rows += [line(text(), text((system.title.upper(), "head"))), note(system.credit)]
        rows += [note(paragraph, "") for paragraph in sheet.character.rules_summary.splitlines()]
        rows += [line(text(), text(("HOUSE RULES", "head")))] * bool(rules)
        for key, field in system.rules.fields.items():
            value = "?" if sheet.rules_error else field.shown(rules[key])
            rows.append(
                note(f"{field.label}: {value}{'' if rules[key] == field.default else ' (changed)'}. {field.help}", "")
            )
    desk.ask(reader("Help", rows))


def palette(desk: Desk) -> None:
    """Every action, character and draft."""
    choices = [
        Choice(_label(desk, action), partial(action.run, desk), " ".join(desk.keymap.keys(action.id)[:1]))
        for action in _available(desk)
        if action.id not in ("palette", "first", "second") and not action.id.startswith("cursor")
    ]
    choices += acts.action_choices(desk)
    choices += [Choice(name, partial(desk.open, file), file) for file, name in desk.view.names().items()]
    choices += [Choice(f"Draft: {name}", partial(_draft, desk, name)) for name in desk.memory.drafts]
    desk.ask(menu("Everything", choices))


def house_rules(desk: Desk) -> None:
    system = desk.sheet().character.system
    if not system.rules.fields:
        raise Refusal(f"{system.title} has no house rules")
    rules = desk.campaign.settings(system).rules

    def save(key: str, typed: str, _: object = None) -> None:
        desk.saved(editing.set_rule(desk.session, system, key, typed))
        house_rules(desk)

    def ask(key: str) -> None:
        field, now = system.rules.fields[key], system.rules.fields[key].shown(rules[key])
        if field.kind == "number":
            desk.ask(Dialog(field.label, partial(save, key), lambda _: [note(field.help)], now, "Save", saved=now))
        else:
            choices = [Choice(name, partial(save, key, name)) for name in field.choices or ("yes", "no")]
            desk.ask(menu(field.label, choices, about=[note(field.help)]))

    fields = system.rules.fields.items()
    choices = [
        Choice(f"{field.label}: {field.shown(rules[key])}", partial(ask, key), field.help) for key, field in fields
    ]
    desk.ask(menu(f"House rules for {system.title}", choices))


def switch_theme(desk: Desk) -> None:
    desk.app.theme = next(name for name in THEMES if name != desk.app.theme)
    desk.memory.set("theme", to=desk.app.theme)


def remap(desk: Desk) -> None:
    def save(action: Action, typed: str, _: object) -> None:
        desk.memory.set("keys", action.id, to=typed.strip())
        desk.keymap = Keymap(list(desk.keymap.actions.values()), desk.memory.keys)
        desk.say(f"{action.label}: {typed.strip() or 'no key'}")

    def ask(action: Action) -> None:
        now, hint = (
            " ".join(desk.keymap.keys(action.id)),
            note("A letter, or a name like ctrl+g, f2 or space. Several may be given."),
        )
        desk.ask(Dialog(f"Keys for: {action.label}", partial(save, action), lambda _: [hint], now, "Save", saved=now))

    actions = desk.keymap.actions.values()
    desk.ask(
        menu("Change a key", [Choice(a.label, partial(ask, a), " ".join(desk.keymap.keys(a.id))) for a in actions])
    )


def _available(desk: Desk) -> list[Action]:
    return [action for action in desk.keymap.actions.values() if desk.place in action.where and _label(desk, action)]


def _label(desk: Desk, action: Action) -> str:
    """The game names its first two actions."""
    return desk.action_label(action.id == "second") if action.id in ("first", "second") else action.label


def _draft(desk: Desk, name: str) -> None:
    """A way to a draft even if its field has gone."""
    draft = desk.memory.drafts[name]
    choices = [
        Choice("Copy it", partial(sharing.copy, desk, draft, "the draft")),
        Choice("Drop it", partial(desk.memory.keep_draft, name, None)),
    ]
    desk.ask(menu(name, choices, about=[note(draft[:200], "")]))
