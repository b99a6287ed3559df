"""Random edits of messy sheets, against a plain model. Set SHEETKEEPER_EXAMPLES for a longer run."""

import codecs
import copy
import os
import random
import re
import tomllib
from collections import Counter
from typing import NamedTuple

import pytest

from sheetkeeper.errors import Refusal
from sheetkeeper.play import editing
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from tests.store.toml.messy import SHELF, Messy

EXAMPLES = int(os.environ.get("SHEETKEEPER_EXAMPLES", "200"))
BATCHES, STEPS = 4, 14


def plain(value):
    """In lower-case keys, and without the tables and lists that are empty."""
    if isinstance(value, dict):
        return {key.lower(): inner for key, each in value.items() if (inner := plain(each)) not in ({}, [])}
    return [plain(inner) for inner in value] if isinstance(value, list) else value


def table(data, path):
    """In the model, a path names an entry by its name."""
    for step in path:
        if isinstance(data, list):
            data = next((entry for entry in data if entry["name"] == step), None)
        elif data is not None:
            data = data.setdefault(step, [] if step == "items" else {})
    return data


def names(holder):
    return list(holder) if isinstance(holder, dict) else [entry["name"] for entry in holder]


def arrange(holder, order):
    if isinstance(holder, list):
        holder.sort(key=lambda entry: order.index(entry["name"]))
    else:
        holder.update({key: holder.pop(key) for key in order})


class Change(NamedTuple):
    kind: str
    path: tuple
    old: object
    new: object
    place: object = None  # An entry's index, or the key that a removed one stood before.

    def make(self, data):
        """Returns the change that takes this one back, or None if the data is no longer what it was made for."""
        holder, key, place = table(data, self.path[:-1]), self.path[-1], self.place
        if self.kind == "key":
            if holder is None or holder.get(key) != self.old:
                return None
            order = names(holder)
            if self.new is None:
                place = [*order, None][order.index(key) + 1]
                del holder[key]
            else:
                holder[key] = self.new
                if self.old is None and place in order:
                    arrange(holder, [*order[: order.index(place)], key, *order[order.index(place) :]])
        elif self.kind == "entry" and self.old is None:
            holder.insert(place, copy.deepcopy(self.new))
        elif self.kind == "entry":
            if self.old not in plain(holder):
                return None
            del holder[place := plain(holder).index(self.old)]
        elif self.kind == "order":
            if names(holder := table(data, self.path)) != self.old:
                return None
            arrange(holder, self.new)
        else:
            if self.old not in (holder := table(data, self.path)):
                return None
            holder.update({self.new if each == self.old else each: holder.pop(each) for each in list(holder)})
        return self._replace(old=self.new, new=self.old, place=place)


class Past(NamedTuple):
    back: Change
    before: bytes
    after: bytes


class Trial:
    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.messy = Messy(self.random)
        self.path = folder / f"{seed}.toml"
        self.path.write_bytes(start := self.messy.sheet())
        self.bom, self.crlf, self.ended = start.startswith(codecs.BOM_UTF8), b"\r\n" in start, start.endswith(b"\n")
        self.session = Session(CampaignFolder(folder))
        self.model = plain(tomllib.loads(self.text))
        self.history = {"undo": [], "redo": []}
        self.first_names = {}  # What renamed keys were called when their comments were written.

    @property
    def text(self):
        return self.path.read_bytes().decode("utf-8-sig")

    def step(self):
        edits = [self.set, self.set, self.add, self.remove, self.remove, self.move, self.rename]
        if self.random.random() < 0.4:
            self.outside()
        self.random.choice([*edits, *[self.undo] * 5, self.redo, self.redo])()
        data, raw = plain(tomllib.loads(self.text)), self.path.read_bytes()
        assert data == plain(self.model)
        assert names(data.get("bio", {})) == names(self.model.get("bio", {}))
        assert raw.startswith(codecs.BOM_UTF8) == self.bom
        assert raw.count(b"\r\n") == raw.count(b"\n") * self.crlf
        assert raw.endswith(b"\n") or not self.ended

    def tables(self):
        entries = [("items", name) for name in names(table(self.model, ("items",)))]
        return [("bio",), ("bio",), *entries, *((*entry, "magic") for entry in entries)]

    def keys(self):
        paths = [(*path, key) for path in self.tables() for key in table(self.model, path)]
        return [path for path in paths if path[-1].startswith("k")]

    def members(self):
        return self.keys() + [("items", name) for name in names(table(self.model, ("items",)))]

    def set(self):
        if self.random.random() < 0.3:
            path = self.random.choice([("attributes", "body"), ("attributes", "senses"), ("current", "health")])
            old = table(self.model, path[:-1]).get(path[-1])
            new = (int(old or 0) + 1) % 6
        else:
            path = self.random.choice([("notes",), (*self.random.choice(self.tables()), self.messy.word("k"))])
            path = self.random.choice([path, path, *self.keys()[:3]])
            old, new = table(self.model, path[:-1]).get(path[-1]), self.messy.text()
        self.do(Change("key", path, old, new), editing.set_typed, path, str(new))

    def add(self):
        name, end = self.messy.word("n"), len(table(self.model, ("items",)))
        self.do(Change("entry", ("items", name), None, {"name": name}, end), editing.add, "items", name)

    def remove(self):
        if members := self.members():
            path = self.random.choice(members)
            is_entry = path[:-1] == ("items",)
            old = plain(table(self.model, path) if is_entry else table(self.model, path[:-1])[path[-1]])
            self.do(Change("entry" if is_entry else "key", path, old, None), editing.remove, path)

    def move(self):
        holder = self.random.choice([("bio",), ("items",)])
        if len(old := names(table(self.model, holder))) > 1:
            at = self.random.randrange(len(old) - 1)
            new = [*old[:at], old[at + 1], old[at], *old[at + 2 :]]
            member, by = self.random.choice([(old[at], 1), (old[at + 1], -1)])
            self.do(Change("order", holder, old, new), editing.move, (*holder, member), by)

    def rename(self):
        if keys := [path for path in self.keys() if path[0] == "bio"]:
            path, name = self.random.choice(keys), self.messy.word("k") + self.random.choice(["", " née.x"])
            self.first_names[name] = self.first_names.get(path[-1], path[-1])
            self.do(Change("name", path[:-1], path[-1], name), editing.rename, path, name)

    def do(self, change, action, where, *more):
        if where[0] == "items":
            where = ("items", names(self.model["items"]).index(where[1]), *where[2:])
        before = self.path.read_bytes()
        action(self.session, self.session.campaign.sheet(CharacterRef(self.path.name)), where, *more)
        self.history["undo"].append(Past(change.make(self.model), before, self.path.read_bytes()))
        self.history["redo"].clear()
        self.check_text(change, before)

    def undo(self, verb="undo", opposite="redo"):
        before = self.path.read_bytes()
        past = self.history[verb].pop() if self.history[verb] else None
        # A table that went with its last key may be back in another letter case, and must not be given twice.
        respelt = past and len(spellings(past.back.path[0], past.before, past.after, before)) > 1
        if not past or respelt or not (back := past.back.make(self.model)):
            with pytest.raises(Refusal, match="changed elsewhere" if past else "nothing to"):
                getattr(self.session, verb)()
            assert self.path.read_bytes() == before
            return
        getattr(self.session, verb)()
        self.history[opposite].append(Past(back, before, self.path.read_bytes()))
        if before == past.after:
            assert self.path.read_bytes() == past.before
        else:
            self.check_text(past.back, before)
        assert comments(past.before) - comments(past.after) <= comments(self.path.read_bytes())

    def redo(self):
        self.undo("redo", "undo")

    def outside(self):
        """As in an editor: a new line at the top, another word in some text, or a new first entry."""
        text, newline, word = self.text, "\r\n" if self.crlf else "\n", self.messy.word("o")
        words, kind = re.findall(r"v\d+_", text), self.random.randrange(3)
        if kind == 0 and words:
            text = text.replace(self.random.choice(words), word)
        elif kind == 1 and SHELF in text:
            (items,) = spellings("items", text.encode()) or {"items"}
            text = text.replace(SHELF, newline.join([SHELF, "", f"[[{items}]]", f"name = '{word}'"]))
        else:
            text = f"{word} = 1{newline}{text}"
        self.path.write_bytes(text.encode("utf-8-sig" if self.bom else "utf-8"))
        self.model = plain(tomllib.loads(text))

    def check_text(self, change, before):
        after, owners = self.path.read_bytes(), self.messy.owners
        gone = (
            (*change.path[:-1], self.first_names.get(change.path[-1], change.path[-1])) if change.new is None else None
        )
        doomed = {comment for comment in comments(before) if owners[comment][: len(change.path)] == gone}
        assert comments(before) - comments(after) == doomed

        # Lines that hold nothing of what changed stay as they are, in order unless the edit moved them.
        touched = set(re.findall(r"[kvno]\d+_", repr(change[1:4]))) | {change.path[-1]}
        old, new = ([line for line in raw.decode("utf-8-sig").splitlines() if line.strip()] for raw in (before, after))
        kept = [
            line
            for line in old
            if re.search(r"[kvno]\d+_|^\s*# c|(?i:system|agility)", line)
            and not re.search(r"""[{}]|["'\]]\s*,""", line)  # With braces, neighbours share a line.
            and not any(word in line.lower() for word in touched | doomed)
        ]
        if change.kind == "order":
            assert not Counter(kept) - Counter(new)
            for comment, owner in owners.items():
                if len(owner) == 2 and owner[0] == "items" and comment in comments(after):
                    assert nearest_name(after, comment) == owner[1]
        else:
            remaining = iter(new)
            assert all(line in remaining for line in kept)


def spellings(key, *versions):
    return {each for raw in versions for each in tomllib.loads(raw.decode("utf-8-sig")) if each.lower() == key}


def comments(raw):
    return set(re.findall(r"c\d+_", raw.decode()))


def nearest_name(raw, comment):
    """The entry that a comment is at: the one that it follows on the same line, or else the next."""
    ahead, _, behind = raw.decode().partition(f"# {comment}")
    after_braces = re.search(r"\},?[ \t]*\Z", ahead)
    entry = r"""(?i:name)["']?\s*=\s*["']([no]\d+_)"""
    return re.findall(entry, ahead)[-1] if after_braces else re.findall(entry, behind)[0]


@pytest.mark.parametrize("batch", range(BATCHES))
def test_edits_change_only_what_they_are_about(folder, batch):
    for seed in range(batch, EXAMPLES, BATCHES):
        trial = Trial(folder, seed)
        for step in range(STEPS):
            before = trial.text
            try:
                trial.step()
            except Exception as error:
                error.add_note(f"seed {seed}, step {step}, from:\n{before}\nto:\n{trial.text}")
                raise
        trial.path.unlink()
