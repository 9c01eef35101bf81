"""Blind sheets. FOLDER/sheet.txt numbers the lines, and only FOLDER/key.json says whose they are.

A reader who has not seen the generator writes pairs such as `1:0 2:1` to FOLDER/labels.txt.
"""

import asyncio
import json
import re
import tempfile
from pathlib import Path

from tests.support.servers import redis_server


def add_steps(parser, make_sheet, score):
    """Give a benchmark its `sheet` and `score` commands, and return the parser of the first."""
    steps = parser.add_subparsers(required=True)
    writing = steps.add_parser("sheet")
    writing.add_argument("corpus", type=Path)
    writing.add_argument("folder", type=Path)
    writing.add_argument("--seed", type=int, default=1)
    writing.set_defaults(run=lambda options: _draw(make_sheet, options))
    scoring = steps.add_parser("score")
    scoring.add_argument("folders", type=Path, nargs="+")
    scoring.set_defaults(
        run=lambda options: score([row for folder in options.folders for row in read(folder)])
    )
    return writing


def _draw(make_sheet, options):
    with tempfile.TemporaryDirectory() as folder, redis_server(folder) as server:
        _write(options.folder, asyncio.run(make_sheet(server.url, options)))


def _write(folder, rows):
    """Each row has a `line`, which is None if the request was refused. A repeat is read once."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "key.json").write_text(json.dumps(rows))
    text = "".join(f"{number} {line}\n" for line, number in _numbers(rows).items())
    (folder / "sheet.txt").write_text(text, "utf-8")


def read(folder):
    """The rows. Each one with a line has the digit of its `label`, and any `letters` after it."""
    rows = json.loads((folder / "key.json").read_text())
    labels = dict(re.findall(r"(\d+):(\w+)", (folder / "labels.txt").read_text()))
    numbers = _numbers(rows)
    for row in rows:
        if row["line"]:
            label = labels[str(numbers[row["line"]])]
            row |= {"label": int(label[0]), "letters": label[1:]}
    return rows


def _numbers(rows):
    lines = dict.fromkeys(row["line"] for row in rows if row["line"])
    return {line: number for number, line in enumerate(lines, 1)}
