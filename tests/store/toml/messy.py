"""Valid sheets in every layout that we have seen people use, and some that we hope not to.

Every name, text and comment is unique, so that a test can find it again without understanding TOML.
"""

import itertools
import json

SHELF = "# the shelf"  # Stands ahead of the first [[items]].
TEXTS = [
    "{} plain",
    "{} \"quoted\" and 'single'",
    "{}\n# no comment\n[[items]]\nname = 1",
    '{} back\\slash """ \'\'\' ""',
    "{} 李雷 🎲 \x1b[2J\ttab\r\n",
    "\n{}, ] }}\n",
]
ODDITIES = ["1_250", "0x1F", "6.5e1", "true", "1979-05-27 07:32:00Z", '[1, [2, "]"], { a = "}" }]', "[\n  1,\n  2,\n]"]


class Messy:
    def __init__(self, random):
        self.random = random
        self.owners = {}  # For each comment, the path that it is about, with entries by name; () if it stands free.
        self._numbers = itertools.count(100)

    def word(self, letter):
        return f"{letter}{next(self._numbers)}_"

    def text(self):
        return self.random.choice(TEXTS).format(self.word("v"))

    def sheet(self):
        pick = self.random.choice
        top, sections = [f"{self._key('system')} = 'basic'\n", self._line(("name",), self._string())], []
        tables = {
            "attributes": {key: pick(["{}", '"{}"', "+{}"]).format(pick(range(6))) for key in ("body", "agility")},
            "bio": {self.word("k"): self._string() for _ in range(pick(range(5)))},
            "debts": {self.word("k"): pick(ODDITIES) for _ in range(2)},
        }
        for table, values in self.random.sample(list(tables.items()), pick([2, 3, 3])):
            name, form = self._key(table), pick(["header", "header", "dotted", "inline"])
            if form == "header":
                lines = [self._line((table, key), value) for key, value in values.items()]
                sections.append(f"{self._free()}{pick(['[{}]', '  [ {} ]']).format(name)}\n{''.join(lines)}")
            elif form == "dotted":
                top += [self._line((table, key), value, name + pick([".", " . "])) for key, value in values.items()]
            else:
                top.append(f"{name} = {self._braces(values)}\n")
        self.random.shuffle(top)
        names, items, form = [self.word("n") for _ in range(pick(range(5)))], self._key("items"), pick(range(4))
        if form == 0:
            top.append(f"{items} = [{', '.join(map(self._inline_entry, names))}{pick(['', ' ', ',' * bool(names)])}]\n")
        elif form == 1:
            ends = [","] * (len(names) - 1) + [pick([",", ""])]
            lines = [
                f"{self._free()}{self._above(name, '  ')}"
                f"  {self._inline_entry(name)}{end}{self._remark(('items', name))}\n"
                for name, end in zip(names, ends, strict=False)
            ]
            top.append(f"{items} = [{self._remark(())}\n{''.join(lines)}]\n")
        elif names:
            blocks = [f"\n{SHELF}\n\n", *(block for name in names for block in self._entry(name, items))]
            for section in sections:
                blocks.insert(self.random.randint(0, len(blocks)), section)
            sections = blocks
        text = self._free() + "".join(top + sections) + self._free()
        text = pick([text, text, text.rstrip("\n")]).replace("\n", pick(["\n", "\n", "\r\n"]))
        return text.encode(pick(["utf-8", "utf-8", "utf-8-sig"]))

    def _entry(self, name, items):
        path = ("items", name)
        lines = [self._line((*path, key), value) for key, value in self._entry_values(name).items()]
        own, form = self.word("k"), self.random.randrange(5)
        if form == 0:
            lines.append(self._line((*path, "magic", own), self._string(), "magic."))
        yield f"{self._free()}{self._above(name, '')}[[{items}]]{self._remark(path)}\n{''.join(lines)}"
        if form == 1:
            yield f"{self._free()}[{items}.magic]\n{self._line((*path, 'magic', own), self._string())}"

    def _inline_entry(self, name):
        dotted = {f"magic.{self.word('k')}": self._string() for _ in range(self.random.choice([0, 0, 1, 2]))}
        return self._braces(self._entry_values(name) | dotted)

    def _entry_values(self, name):
        more = {"worn": '"yes"', "notes": self._string(), self.word("k"): self._string()}
        return {"name": f'"{name}"'} | dict(self.random.sample(list(more.items()), self.random.randrange(4)))

    def _braces(self, values):
        pairs = [f"{key if '.' in key else self._key(key)} = {value}" for key, value in values.items()]
        return self.random.choice(["{{ {} }}", "{{{}}}"]).format(self.random.choice([", ", ",", " , "]).join(pairs))

    def _line(self, path, value, prefix=""):
        indent, equals = self.random.choice(["", "", "  ", "\t"]), self.random.choice([" = ", "=", "   =\t"])
        return f"{indent}{prefix}{self._key(path[-1])}{equals}{value}{self._remark(path)}\n"

    def _key(self, key):
        key = key if key.startswith("k") else self.random.choice([key, key, key.title(), key.upper()])
        return self.random.choice([key, key, key, f'"{key}"', f"'{key}'"])

    def _string(self):
        word = self.word("v")
        forms = ["'{} \\ # x'", '"""\n{}\n[bio]\n# still "text""""', "'''{}\n# '' '''", '"""{} \\\n   joined"""']
        return self.random.choice([json.dumps(self.text(), ensure_ascii=False), *(f.format(word) for f in forms)])

    def _comment(self, owner):
        self.owners[word := self.word("c")] = owner
        return f"# {word} " + self.random.choice(["", "it's \"odd", "[x] = {y},"])

    def _remark(self, owner):
        return self.random.choice(["", "  ", "\t"]) + self._comment(owner) if self.random.random() < 0.4 else ""

    def _above(self, name, indent):
        return "".join(f"{indent}{self._comment(('items', name))}\n" for _ in range(self.random.choice([0, 1, 2])))

    def _free(self):
        return self.random.choice(["", "\n", "\n\n"]) + (
            f"{self._comment(())}\n\n" if self.random.random() < 0.3 else ""
        )
