"""Small documents: reading them, saying plainly what is wrong with them, and writing them."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from simulator.errors import InputError
from simulator.files import write_text

MAX_BYTES = 2**20
_MAX_DEPTH = 32
_Loader = yaml.CSafeLoader


def parse_yaml(text: str, source: str) -> Any:
    try:
        depth = 0
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > _MAX_DEPTH:
                raise InputError(f"{source} uses an alias (*) or very deep nesting. Write the values out.")
        _refuse_repeats(yaml.compose(text, _Loader), source)
        return yaml.load(text, _Loader)
    except InputError:
        raise
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{source}{line}: {error.problem}. Write 'key: value', indented with spaces."
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{source} is not valid YAML: {str(error).splitlines()[0]}.") from None


def _parse_json(text: str, source: str) -> Any:
    """Not as YAML, which takes a number such as 2e-06 for a word."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: {error.msg}. It is cut off, or not JSON.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{source} holds a number too long or lists too deep to read.") from None


def _refuse_repeats(node: yaml.Node | None, source: str) -> None:
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value).lower() in seen:
                raise InputError(
                    f"{source}, line {key.start_mark.line + 1}: '{key.value}' is set twice. Keep one."
                )
            seen.add(str(key.value).lower())
            _refuse_repeats(value, source)


def read_stored(path: Path, version: int, missing: str) -> dict[str, Any]:
    """The document that makes a folder a run, a dataset or a model. `missing` is said if there is none."""
    if not path.is_file():
        raise InputError(f"{path.parent} has no {path.name}, so {missing}")
    fields = read_mapping(path)
    if isinstance(fields.get("version"), int) and fields["version"] > version:
        raise InputError(f"{path} is from a newer Fogwalk. Upgrade to open it.")
    return fields


def read_mapping(path: Path) -> dict[str, Any]:
    """The keys and values of a YAML or JSON file."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} is over 1 MB, which is too large for a file of settings.")
    document = (_parse_json if path.suffix.lower() == ".json" else parse_yaml)(text, str(path))
    if not isinstance(document, dict | None):
        raise InputError(f"{path} holds no settings. Write one 'key: value' on each line.")
    return document or {}


def write_json(path: Path, document: Any) -> None:
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """Every key of any row is a column."""
    text, columns = io.StringIO(), dict.fromkeys(column for row in rows for column in row)
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(path, text.getvalue())
