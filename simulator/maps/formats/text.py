"""Text files: tell the kinds apart by content, and set titles and comments aside."""

import re
from pathlib import Path

from simulator.errors import InputError
from simulator.maps.formats import lists, movingai
from simulator.maps.formats.drawing import Drawing
from simulator.maps.formats.maze import maze_rows
from simulator.maps.formats.source import Line, read_text, split_lines, whole_number
from simulator.maps.formats.symbols import draw, in_digits
from simulator.maps.formats.table import CELLS, SEPARATORS, SPACES, Spellings, symbols_of, table_rows

HEAD_CHARS = 4096  # the kind of a file shows this early
WORD = re.compile(r"[^\W\d_]{3,}")
PLAIN_CELLS = f"01.#% {SEPARATORS}".encode()


def read_text_map(path: Path, invert: bool) -> Drawing:
    text = read_text(path)
    if text.startswith("sep="):  # Excel's hint
        text = text[len("sep=;") :]
    head = text[:HEAD_CHARS]
    if re.match(r"\s*version\s+\d", head, re.IGNORECASE):
        raise InputError("this is a scenario, not a map. Give it to --scen, or name its .map file.")
    if movingai.HEADER.search(head):
        return movingai.parse_map(split_lines(text), invert)
    opening = lists.OPENING.search(head)
    if opening and all(
        _has_word(line.text) for line in split_lines(head[: opening.start()]) if line.text.strip()
    ):
        return draw(_list_cells(lists.list_rows(text, opening.end())), invert)
    if head.lstrip().startswith("{"):
        raise InputError(f"line 1 opens a JSON object, which is not a map. {lists.SHAPE}")
    return draw(_cells(split_lines(text)), invert)


def _list_cells(rows: list[Line]) -> list[Line]:
    if len(rows) == 1 and (strings := lists.string_rows(rows[0])):
        return _cells(strings)
    return table_rows(rows, "," if any("," in text for _, text in rows) else SPACES)


def _cells(lines: list[Line]) -> list[Line]:
    """The map's rows, one character per cell."""
    worded = {number for number, text in lines if _has_word(text)}
    plain = [line for line in lines if line.number not in worded and line.text.strip(SEPARATORS + ' "')]
    declared = _declared_size(plain)
    if declared:
        lines = [line for line in lines if line is not plain[0]]
        size_line, plain = plain[0], plain[1:]
    digits = in_digits(plain) or any(re.search("true|false", text[:20], re.I) for _, text in plain[:2])
    separator = _separator(plain or lines, digits)
    if plain:
        lines = [
            line
            for line in lines
            if line.number not in worded or not _is_remark(line, plain, separator, digits)
        ]
    if separator:
        rows = table_rows(lines, separator)
    elif digits:
        rows = [Line(number, text.strip()) for number, text in lines if text.strip()]
    else:
        rows = maze_rows(lines)
    if declared and rows and declared != {len(rows), len(rows[0].text)}:
        raise InputError(
            f"line {size_line.number} is neither cells nor the size of the {len(rows)}x{len(rows[0].text)} "
            "map below it. Correct or delete it."
        )
    return rows


def _has_word(text: str) -> bool:
    """Whether the line begins with prose: three different letters in a row that are not all ends."""
    if not text[:200].encode().translate(None, PLAIN_CELLS):  # as in most rows; far quicker than the pattern
        return False
    words = (word.upper() for word in WORD.findall(text[:200]))
    return any(
        len(set(word)) > 2
        and set(word) - set(CELLS)
        and not ("TRUE".startswith(word) or "FALSE".startswith(word))
        for word in words
    )


def _declared_size(plain: list[Line]) -> set[int]:
    """The numbers of a first line such as `10 20`, which programming contests put above a map."""
    words = re.split(r"[\s,;x]+", plain[0].text.strip()) if len(plain) > 1 else []
    sides = {whole_number(word) or 0 for word in words} if len(words) <= 2 else set()
    if not sides or min(sides) < 1 or max(sides) < 2:
        return set()
    if len(words) == 1:  # 10 may be two cells
        return sides if sides == {len(plain) - 1} and len(plain[1].text) > len(words[0]) else set()
    return sides if len(plain) - 1 in sides or min(sides) > 1 else set()


def _separator(lines: list[Line], digits: bool) -> str:
    """The separator that most of the first rows use; "" if a character is a cell."""
    sample = [text[:HEAD_CHARS].strip(" ") for _, text in lines[:9]]
    for separator in SEPARATORS + SPACES * digits:
        if 2 * sum(separator in text.strip() for text in sample) > len(sample):
            return separator
    return SPACES if digits and re.fullmatch(r"\d\.\S*|true|false|\".\"", sample[-1], re.I) else ""


def _is_remark(line: Line, plain: list[Line], separator: str, digits: bool) -> bool:
    """Whether a line with words is a title, a comment or a footer, rather than a damaged row."""
    inside = plain[0].number < line.number < plain[-1].number
    if inside:
        return digits and line.text.lstrip().startswith(("#", "//"))
    symbols, model = line.text.upper(), plain[0].text
    if separator:
        symbols, model = (symbols_of(text, separator, Spellings()) for text in (line.text, model))
    front = symbols[: len(model)]
    cells = sum(map(front.count, "01" if digits else "#%."))
    if len(symbols) == len(model):
        return 3 * cells < len(model) and line.number < plain[0].number
    # A row with a note after it must not be dropped with the note.
    return 2 * cells <= len(model) and not (cells and set(front) <= set(CELLS + " "))
