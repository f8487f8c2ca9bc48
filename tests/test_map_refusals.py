"""Oversized, damaged and foreign files end in a quick, plain refusal."""

import random
import struct
import time
import tracemalloc
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from simulator.errors import InputError
from simulator.maps.formats import read_map, read_scenario, write_map

SAMPLES = Path(__file__).parent / "samples" / "maps"


def png_declaring(side):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(99))) + chunk(b"IEND")


def npy_declaring(shape):
    data = BytesIO()
    np.lib.format.write_array_header_1_0(data, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return data.getvalue()


def npy_of(array):
    data = BytesIO()
    np.save(data, array)
    return data.getvalue()


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
REFUSED = {
    "huge.map": (b"type octile\nheight 900000\nwidth 900000\nmap\n", "line 2: .* 1 to 4096"),
    "wide.txt": (b"0" * 2_000_000, "line 1 is too long"),
    "wide.csv": (b"0," * 5000, "line 1 is too long"),
    "tall.csv": (b"0,0\n" * 5000, "at most 4096 rows"),
    "tall.txt": (b"\n" * 2_000_000, "lines, the limit"),
    "deep.json": (b"[" * 2_000_000, "line 1"),
    "bomb.png": (png_declaring(5000), "too large"),
    "greater-bomb.png": (png_declaring(100_000), "too large"),
    "cut.png": (png_declaring(50), "cut off"),
    "script.png": (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
    "huge.npy": (npy_declaring((10**6, 10**6)), "cut off"),
    "header.npy": (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "no valid .npy header"),
    "pickle.npy": (npy_of(np.array([[print]])), "Python objects"),
    "cube.npy": (npy_of(np.zeros((2, 2, 2))), "two-dimensional"),
    "costs.npy": (npy_of(np.array([[0, 0.5]])), "cell 0,1 is 0.5"),
    "aliases.yaml": ((ALIASES + "image: *a30").encode(), "names no picture"),
    "deep.yaml": (b"origin: " + b"[" * 900, "levels deep"),
    "code.yaml": (b"image: !!python/object/apply:os.getcwd []", "names no picture"),
    "long.yaml": (b"#" * 30_000, "over 0.02 MB"),
    "utf-16.csv": ("0,1\n0,0".encode("utf-16"), "Save the file as UTF-8"),
    "book.xlsx": (b"PK", r"Save the map as \.csv"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused_quickly_and_in_little_memory(tmp_path, name):
    data, message = REFUSED[name]
    (tmp_path / name).write_bytes(data)
    began = time.process_time()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"{name}: .*{message}"):
            read_map(tmp_path / name)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert time.process_time() - began < 1
    assert peak < 20e6


@pytest.mark.parametrize(("name", "message"), [("gone.txt", "no such file"), ("", "this is a folder")])
def test_a_path_that_is_no_file(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read_map(tmp_path / name)


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        piece = chance.choice(
            [
                b"",
                chance.randbytes(1),
                data[other : other + 12],
                chance.choice("012 \t\n,;.#%[]()\"'SGP&-:\xa0\xdf\xb2").encode(),
                chance.choice([b"99999999999", b"word", b"nan", b"\n\n"]),
            ]
        )
        data[at : at + chance.choice([0, 1, 1, 1, 5, 999])] = piece
    return data


@pytest.mark.parametrize(
    "name",
    [*sorted(path.name for path in SAMPLES.iterdir()), "a.npy", "a.png", "a.jpg", "a.gif", "a.bmp"],
)
def test_damaged_files_are_read_or_plainly_refused(tmp_path, name):
    path, grid = tmp_path / name, read_map(SAMPLES / "lettered.csv")
    write_map(grid, tmp_path / "a.png")
    np.save(tmp_path / "a.npy", grid.walls)
    for suffix in (".jpg", ".gif", ".bmp"):
        Image.open(tmp_path / "a.png").convert("RGB").resize((20, 16)).save(tmp_path / f"a{suffix}")
    for beside in ("yard.map", "floor.pgm"):
        (tmp_path / beside).write_bytes((SAMPLES / beside).read_bytes())
    clean = (path if path.exists() else SAMPLES / name).read_bytes()
    chance, refusals = random.Random(name), []
    for _ in range(100):
        path.write_bytes(damaged(clean, chance))
        try:
            (read_scenario if path.suffix == ".scen" else read_map)(path)
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert all(name in message and "\n" not in message and len(message) < 600 for message in refusals)
