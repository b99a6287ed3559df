"""The commands about games: systems and schema."""

import json
from argparse import Namespace

from sheetkeeper.cli.console import say, say_columns, say_json
from sheetkeeper.cli.opening import campaign_of
from sheetkeeper.engine.sheet import schema as schemas
from sheetkeeper.store.campaign import BUILT_IN
from sheetkeeper.store.toml.document import FileError


def systems(arguments: Namespace) -> None:
    campaign, rows = campaign_of(arguments), []
    if arguments.system:
        document = campaign.document(campaign.system_file(arguments.system))
        if arguments.json:
            say_json({"name": document.path.stem, "path": document.path, "definition": document.data})
        else:
            say(document.text.replace("\r\n", "\n").removesuffix("\n"))
        return
    for name, path in campaign.system_files().items():
        row = {"name": name, "title": "?", "source": "built in" if path.parent == BUILT_IN else str(path)}
        try:
            row["title"] = campaign.system(name).title
        except FileError as error:
            row["problem"] = error.brief
        rows.append(row)
    if arguments.json:
        for row in rows:
            say_json(row)
    else:
        say_columns([list(row.values()) for row in rows])


def schema(arguments: Namespace) -> None:
    made = schemas.schema(campaign_of(arguments).system(arguments.system))
    say(json.dumps(made, indent=None if arguments.json else 2))
