"""Calling the program: keywords to a command line, and CSV to arrays."""

from __future__ import annotations

import csv
import functools
import logging
import os
import re
import subprocess
import tempfile
from typing import Any, Mapping

import numpy as np

from ._errors import InputError, error_of, warn
from ._places import find
from ._sim import Path, Rows, Sim, assignments, check_one_model, value_text

# These name a file, for which a table of arrays may stand.
TABLE_OPTIONS = ("data", "follow")
# These lines tell what went well. Any other on standard error is a warning.
REPORT = re.compile(r".* gives t\b|cost \S+ on \d+ segments")


def execute(arguments: list[str]) -> str:
    done = subprocess.run([find("pendula"), *arguments], stdin=subprocess.DEVNULL,
                          capture_output=True, encoding="utf-8", errors="replace")
    messages = [text.strip() for text in re.split(r"(?m)^pendula: ", done.stderr) if text.strip()]
    failure = ""
    if done.returncode:
        failure = (messages.pop() if messages and done.returncode > 0 else
                   f"pendula ended with status {done.returncode}")
    for message in messages:
        if REPORT.match(message):
            logging.getLogger("pendula").info(message)
        else:
            warn(re.sub("^(warning|note): ", "", message))
    if done.returncode:
        raise error_of(done.returncode, failure)
    return done.stdout


@functools.lru_cache(maxsize=None)
def options_of(subcommand: str) -> dict[str, bool]:
    """Each option's name, and whether it may be repeated."""
    lines = re.findall(r"(?m)^  --([a-z-]+)(.*)", execute([subcommand, "--help"]))
    return {name: "may be repeated" in rest for name, rest in lines if name != "help"}


def option_name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple, range)) or np.ndim(value) > 0


def joined(value: Any, separator: str = ",") -> str:
    return separator.join(map(value_text, value)) if is_list(value) else value_text(value)


def table_file(table: Any, folder: str) -> str:
    if not hasattr(table, "keys"):
        return value_text(table)
    names = list(table.keys())
    columns = [np.asarray(table[name], dtype=float).ravel().tolist() for name in names]
    if len({len(column) for column in columns}) > 1:
        raise InputError("the table's columns differ in length")
    path = os.path.join(folder, f"table{len(os.listdir(folder))}.csv")
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(names)
        writer.writerows(["" if cell != cell else cell for cell in row] for row in zip(*columns))
    return path


def option_words(name: str, value: Any, may_repeat: bool, folder: str) -> list[str]:
    if value is None or isinstance(value, bool):
        return [f"--{name}"] if value else []
    if name in TABLE_OPTIONS:
        tables = value if isinstance(value, (list, tuple)) else [value]
        texts = [table_file(table, folder) for table in tables]
    elif isinstance(value, Mapping):
        texts = [f"{key}={joined(part, ':' if name == 'limit' else ',')}"
                 for key, part in value.items()]
    elif may_repeat and is_list(value):
        texts = [value_text(part) for part in value]
    else:
        texts = [joined(value)]
    return [f"--{name}={text}" for text in texts]


def is_setting(sim: Sim, name: str) -> bool:
    try:
        sim[name]
    except InputError:
        return False
    return name not in sim.columns or name in sim.states + sim.inputs


def split_keywords(subcommand: str, model: Path | None, text: str | None,
                   keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Into options and settings. A name that could be either, such as r, is the model's."""
    settings = dict(keywords)
    settings.update(settings.pop("settings", {}))
    names = [name for name in keywords if option_name(name) in options_of(subcommand)]
    if names:
        sim = Sim._load_quietly(model, text)
        names = [name for name in names if not is_setting(sim, name)]
    return {name: settings.pop(name) for name in names}, settings


def call(subcommand: str, model: Path | None, text: str | None, options: Mapping[str, Any],
         keywords: Mapping[str, Any], *words: str) -> list[list[str]]:
    """The cells that the subcommand prints."""
    check_one_model(model, text)
    more_options, settings = split_keywords(subcommand, model, text, keywords)
    with tempfile.TemporaryDirectory(prefix="pendula-") as folder:
        if model is None:
            model = os.path.join(folder, "model.model")
            with open(model, "w", encoding="utf-8") as file:
                file.write(text or "")
        arguments = [subcommand, os.fspath(model), *assignments(settings), *words]
        for keyword, value in {**options, **more_options}.items():
            name = option_name(keyword)
            arguments += option_words(name, value, options_of(subcommand).get(name, False), folder)
        return list(csv.reader(execute(arguments).splitlines()))


def numbers(cells: Any) -> Any:
    """An empty cell is NaN."""
    return np.array([float(cell or "nan") for cell in cells])


def columns(cells: list[list[str]]) -> Rows:
    names, rows = cells[0], cells[1:]
    return {name: numbers(row[i] if row else "" for row in rows) for i, name in enumerate(names)}
