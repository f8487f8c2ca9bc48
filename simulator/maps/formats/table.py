"""Tables whose cells are split by a separator, as spreadsheets, NumPy, pandas and R save them."""

import re
from string import ascii_uppercase

from simulator.errors import InputError
from simulator.maps.formats.source import Line, quoted, too_tall, too_wide, whole_number
from simulator.maps.formats.symbols import GOALS, MAZE_WALLS, STARTS
from simulator.maps.gridmap import MAX_SIDE

SEPARATORS = "\t;,|"  # by rank: a table split by semicolons may have decimal commas
SPACES = " "  # as a separator, any run of white space
EMPTY, UNKNOWN = "_", "?"
CELLS = "01." + MAZE_WALLS + STARTS + GOALS
PADDING = " \t\n\xa0\"'"


class Spellings(dict[str, str]):
    """The one character for each way of writing a cell, worked out when first met."""

    def __missing__(self, token: str) -> str:
        word = token.strip(PADDING).upper()
        try:
            symbol = {0.0: "0", 1.0: "1"}.get(float(word.replace(",", ".")), UNKNOWN)
        except ValueError:
            symbol = {"": EMPTY, "FALSE": "0", "TRUE": "1"}.get(word, UNKNOWN)
        if re.fullmatch(r"\d{2,}", word):  # 01 is two cells that lack a separator, not the number 1
            symbol = UNKNOWN
        if token.strip() in ('" "', "' '"):
            symbol = "."
        self[token] = word if len(word) == 1 and word in CELLS else symbol
        return self[token]


def split(text: str, separator: str) -> list[str]:
    return text.split() if separator == SPACES else text.split(separator)


def symbols_of(text: str, separator: str, spellings: Spellings) -> str:
    """One character for each field of a row."""
    # Fields of equal width that differ only in their digit need no splitting: 0,1 and 0, 1 and 0.0,1.0.
    if layout := re.match(rf"[01]((?:\.0*(?:e\+00)?)?)({re.escape(separator)} ?)", text):
        width, whole = layout.end(), text + layout[2]
        digits = text[::width]
        filled = (whole[at::width] == whole[at] * len(digits) for at in range(1, width))
        if len(whole) == width * len(digits) and not digits.encode().translate(None, b"01") and all(filled):
            return digits
    return "".join(map(spellings.__getitem__, split(text, separator)))


def table_rows(lines: list[Line], separator: str) -> list[Line]:
    """One character per cell, without the header row, the index column and empty surroundings."""
    spellings = Spellings()
    rows = []
    for number, text in lines:
        symbols = symbols_of(text.strip(" "), separator, spellings)
        if len(symbols.strip(EMPTY)) > MAX_SIDE + 1:
            raise too_wide(number)
        if symbols.strip(EMPTY):
            rows.append(Line(number, symbols.rstrip(EMPTY)))
        if len(rows) > MAX_SIDE + 1:
            raise too_tall(number)
        if len(rows) > 1 and UNKNOWN in symbols.lstrip(EMPTY)[1:]:
            break  # certain to be refused below
    if not rows:
        return []
    texts = dict(lines)

    def field(row: Line, col: int) -> str:
        text = texts[row.number]
        fields = text.split(None if separator == SPACES else separator, col + 1)
        return fields[col].strip(PADDING) if col < len(fields) else ""

    heading = [word.strip(PADDING) for word in split(texts[rows[0].number], separator)]
    header = rows.pop(0) if len(rows) > 1 and _is_header(heading, rows[0].text, rows[1].text) else None
    left = min(len(text) - len(text.lstrip(EMPTY)) for _, text in rows)
    corner = header is not None and _has_corner(header.text[left:], heading, rows[0].text[left:])
    labels = [field(row, left) for row in rows]
    if _are_labels(labels, "".join(row.text[left] for row in rows), corner):
        left += 1
    for row in rows:
        if (bad := row.text.replace(EMPTY, UNKNOWN).find(UNKNOWN, left)) >= 0:
            word = field(row, bad)
            fault = f"{quoted(word)} is not a cell" if word else "the cell is empty"
            raise InputError(
                f"line {row.number}, column {bad + 1}: {fault}. "
                "Use 0 for floor, 1 for walls, and S and G for the ends."
                + " If it belongs to a header or an index, delete that."
                * (word == "2")
            )
    return [Line(number, text[left:]) for number, text in rows]


def _has_corner(symbols: str, words: list[str], below: str) -> bool:
    """Whether a header leaves room for an index column."""
    titled = symbols.startswith(UNKNOWN) and _counts(words[1:], 2) and not words[0].isdigit()
    return titled or symbols.startswith(EMPTY) or len(symbols) < len(below)


def _is_header(words: list[str], symbols: str, below: str) -> bool:
    names = [word for word in words if word]
    corner = symbols.startswith(EMPTY) and not below.startswith(EMPTY)
    if _are_labels(names, symbols.replace(EMPTY, ""), corner):
        return True
    return symbols.lstrip(EMPTY).startswith(UNKNOWN) and not names[0].isdigit() and _counts(names[1:], 3)


def _are_labels(words: list[str], symbols: str, expected: bool) -> bool:
    """Whether `words` number or name the rows or columns. A mere 0, 1, 2 may be cells and a slip."""
    if _counts(words, 1) and (expected or symbols.count(UNKNOWN) > 1):
        return True
    if len(words) > 2 and [word.upper() for word in words[:26]] == list(ascii_uppercase[: len(words)]):
        return True
    named = all(re.search(r"[^\W\d]", word) for word in words) and len(set(words)) == len(words)
    return named and UNKNOWN in symbols and not set(symbols) & set("01.#%SG") and (expected or len(words) > 1)


def _counts(words: list[str], at_least: int) -> bool:
    values = [whole_number(word) for word in words]
    return len(values) >= at_least and any(values == list(range(at, at + len(values))) for at in (0, 1))
