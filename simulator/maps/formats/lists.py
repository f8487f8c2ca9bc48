"""Python and JSON lists. They are matched as text, never evaluated, and nesting costs no recursion."""

import re

from simulator.errors import InputError
from simulator.maps.formats.source import MAX_ROW_CHARS, Line, quoted, too_tall, too_wide
from simulator.maps.gridmap import MAX_SIDE

# What may stand before the first bracket: `maze = `, `{"maze": `, `np.array(`.
OPENING = re.compile(
    r"""^[ \t]*+(?:\w[\w :\[\]]{0,60}=\s*+|\{\s*+["'][^"'\n]{0,60}["']\s*+:\s*+)?"""
    r"(?:[\w.]{1,20}\((?=\s*\[))?(?=[\[(])(?!.[ \t]*+(?!true|false)[^\W\d]{3})",
    re.MULTILINE | re.IGNORECASE,
)
GAP = r"(?:[\s,;]++|(?:#|//)[^\n]*+){0,99}+"  # separators and comments
OUTER = re.compile(rf"\s*+[\[(](?={GAP}[\[(])")
ROW = re.compile(rf"{GAP}[\[(]([^\[\]()]{{0,{MAX_ROW_CHARS}}}+)[\])]")
CLOSING = re.compile(rf"{GAP}[\])]")
TAIL = re.compile(rf"{GAP}(?:dtype\s*=\s*[\w.'\"]+)?[\s)}}]*+{GAP}")
STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
SHAPE = "Write one list of rows, such as [[0, 1], [0, 0]]."


def list_rows(text: str, begin: int) -> list[Line]:
    """What is inside the brackets of each row, for the list that opens at `begin`."""
    outer = OUTER.match(text, begin)
    at, counted, number = outer.end() if outer else begin, 0, 1
    rows: list[Line] = []
    while row := ROW.match(text, at):
        number += text.count("\n", counted, row.start(1))
        counted, at = row.start(1), row.end()
        rows.append(Line(number, row[1]))
        if not row[1].strip():
            raise InputError(f"line {number} has an empty row. {SHAPE}")
        if len(rows) > MAX_SIDE:
            raise too_tall(number)
    closing = CLOSING.match(text, at) if outer else None
    at = closing.end() if closing else at
    if not rows or (outer and not closing) or not TAIL.fullmatch(text, at):
        raise _fault(text, at)
    return rows


def string_rows(row: Line) -> list[Line]:
    """The rows of a list of strings such as ["#S#", "#G#"]; nothing if the list holds cells."""
    if STRING.sub("", row.text).strip(", \t\n"):
        return []
    rows = [
        Line(row.number + row.text.count("\n", 0, match.start()), match[1] or match[2] or "")
        for match in STRING.finditer(row.text)
    ]
    return rows if any(len(text) > 1 for _, text in rows) else []


def _fault(text: str, at: int) -> InputError:
    rest = text[at : at + MAX_ROW_CHARS + 100]
    found = rest.lstrip(", \t\n")
    number = text.count("\n", 0, at + len(rest) - len(found)) + 1
    if not found:
        return InputError(f"line {number}: the list is not closed, so the file may be cut off. {SHAPE}")
    if len(found) > MAX_ROW_CHARS and not re.search(r"[\[\]]", found[1:MAX_ROW_CHARS]):
        return too_wide(number)
    return InputError(f"line {number}: {quoted(found)} is not a row of cells. {SHAPE}")
