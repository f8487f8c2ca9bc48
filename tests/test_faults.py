"""A hostile machine gets the right result or a plain message, and no work is lost."""

import errno
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import yaml
from reference import ROOT
from whole import JOBS, MAIN, assert_same_run, opened

from agents.qlearning.replay import Replay
from fogwalk import console, window
from fogwalk.cli import main
from fogwalk.jobs import runs
from simulator import files
from simulator.archive import as_array, as_document, load_arrays, save_arrays
from simulator.errors import InputError

posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX system")


def jobs(*quick):
    return [pytest.param(name, marks=[] if name in quick else [pytest.mark.slow]) for name in JOBS]


@pytest.fixture(autouse=True)
def home(job, tmp_path, monkeypatch):
    """Every test here works in a folder with spaces and accents."""
    (folder := tmp_path / "Zoë's café & co").mkdir()
    monkeypatch.chdir(folder)
    Path(JOBS["solve"][1]).write_text("001\n101\n100\n")


def fill_disk(patch, after):
    """From then on, every file of the job is cut short."""
    replace, written = files._replace, itertools.count()

    def cut_short(draft, path):
        if path.suffix != ".nbc" and next(written) >= after:
            os.truncate(draft, draft.stat().st_size // 2)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        replace(draft, path)

    patch.setattr(files, "_replace", cut_short)


@pytest.mark.parametrize("name", jobs("collect", "solve"))
def test_a_disk_that_fills_later_each_time(job, capfd, monkeypatch, name):
    job(*JOBS[name], out="whole")
    for room in itertools.count():
        with monkeypatch.context() as patch:
            fill_disk(patch, room)
            status, said = (
                main(["--headless", *JOBS[name], "--out", "run", "--resume"]),
                capfd.readouterr().err,
            )
        if not status:
            break
        assert status == 2 and re.search(r"fogwalk: run\S+: No space.*Free some space", said)
        assert ("--out run --resume" in said) == Path("run").exists() == bool(room)
        assert ".draft" not in said + str(list(Path().rglob("*")))
        opened("run")
    assert room > 1
    assert_same_run("run", "whole")


@pytest.mark.parametrize("name", JOBS)
def test_a_folder_that_cannot_be_made(job, name):
    Path("runs").write_text("mine")  # a file in the way stops root too
    assert "--out" in job(*JOBS[name], status=2).err
    assert "permissions" in job(*JOBS[name], out="runs/run", status=2).err
    assert Path("runs").read_text() == "mine"


@pytest.mark.skipif(os.name == "nt" or not os.geteuid(), reason="needs permissions that bind")
def test_a_folder_that_cannot_be_written(job):
    Path("run").mkdir(0o555)
    assert "run.json: Permission denied" in job(*JOBS["collect"], out="run", status=2).err


def test_a_file_that_another_program_has_open_for_a_moment(monkeypatch):
    replace, busy = Path.replace, [True] * 2

    def as_on_windows(draft, path):
        if busy and busy.pop():
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    files.write_text(path := Path("history.csv"), "first")
    busy += [True] * 100
    with pytest.raises(PermissionError, match=r"history\.csv"):
        files.write_text(path, "second")
    assert path.read_text() == "first"


def test_two_runs_in_the_same_second(job, monkeypatch):
    monkeypatch.setattr(time, "strftime", lambda pattern: "20260101-120000")
    with runs.claimed("collect", runs.Output(), {"job": "the first"}) as first:
        job(*JOBS["collect"])
    (second,) = set(Path("runs").iterdir()) - {first}
    assert (list(opened(first)), "dataset.json" in opened(second)) == (["run.json"], True)


def test_a_folder_serves_one_process_at_a_time(job):
    words = ["--collect", "1000000000", "--agents", "oracle", "--workers", "1", "--out", "run"]
    with subprocess.Popen([*MAIN, *words], stderr=subprocess.DEVNULL) as first:
        try:
            while first.poll() is None and not Path("run/run.json").exists():
                time.sleep(0.02)
            (draft := Path("run/.draft-0123456789ab.csv")).touch()
            for more in ([], ["--resume"]):
                assert "in use" in job(*JOBS["collect"], *more, out="run", status=2).err
            assert first.poll() is None and draft.exists()
        finally:
            first.kill()
    assert "holds another job" in job(*JOBS["collect"], "--resume", out="run", status=2).err


@pytest.mark.slow
@pytest.mark.parametrize("more", [[], ["--resume"]])
def test_processes_that_race_for_a_folder(job, more):
    words = ["--collect", "3000", "--agents", "p1-teacher", "--workers", "1"]
    job(*words, out="whole")
    racers = [
        subprocess.Popen([*MAIN, *words, "--out", "run", *more], stderr=subprocess.PIPE) for _ in range(3)
    ]
    refusals = [said for racer in racers if (said := racer.communicate()[1]) and racer.returncode]
    assert len(refusals) == 2 or (more and len(refusals) < 2)
    assert all(re.fullmatch(rb"fogwalk: run is (in use|not empty).*\s+", said) for said in refusals)
    assert_same_run("run", "whole")


@posix
@pytest.mark.parametrize("name", jobs("collect", "solve"))
def test_printed_commands_run_as_printed(job, monkeypatch, name):
    launches, out = [], "l'essai n° 1 (été)"
    monkeypatch.setattr(window, "open_window", launches.append)
    with monkeypatch.context() as patch:
        fill_disk(patch, 1)
        said = job(*JOBS[name], out=out, status=2).err
    printed = job(*JOBS[name], *shlex.split(said.partition("repeat the command with")[2])).out
    stored = opened(out)["run.json"]["command"]
    assert shlex.split(stored) == ["fogwalk", "--headless", *JOBS[name]]
    commands = re.findall(r": fogwalk (.*)", printed)
    assert commands or name in ("collect", "solve", "sweep")
    for command in commands:
        assert main(shlex.split(command)) == 0
    assert len(launches) == sum("--headless" not in command for command in commands)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\Users\Zoë\runs", r"C:\Users\Zoë\runs"),
        ("R&D", '"R&D"'),
        ("my runs\\", '"my runs\\\\"'),
        (r"a\"b", r'"a\\\"b"'),
        ("", '""'),
    ],
)
def test_quoting_for_windows(word, quoted):
    assert console._for_windows(word) == quoted


def test_a_name_that_begins_with_a_tilde(job):
    Path(JOBS["solve"][1]).rename("~maze.txt")
    assert job("--solve", "~maze.txt", "--agents", "oracle", out="~run").rows
    for name in ("~model", "~mine.py:Mine"):
        assert name[:5] in job("--eval", 1, "--agents", name, status=2).err


def run_alone(*words, **options):
    """With no display, and in a locale that knows only ASCII."""
    kept = {key: value for key, value in os.environ.items() if not re.search("DISPLAY|^SDL|^PYTHONIO", key)}
    env = kept | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([*MAIN[:-1], *words], env=env, **streams)


@pytest.mark.parametrize("name", jobs("solve"))
def test_no_display_an_ascii_locale_and_output_to_a_file(name):
    with Path("log").open("wb") as log:
        done = run_alone("--headless", *JOBS[name], "--out", "été", stdout=log, stderr=log)
    printed = Path("log").read_bytes()
    assert (done.returncode, b"\x1b" in printed, b"Traceback" in printed) == (0, False, False), printed
    assert len(opened("été")) > 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
def test_the_window_says_that_it_has_no_display():
    done = run_alone()
    assert done.returncode == 2
    assert re.fullmatch(rb"fogwalk: There is no display.*--headless.*\n", done.stderr)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("name", jobs("collect"))
def test_a_job_outlives_its_reader(job, closed_pipe, name):
    done = subprocess.run([*MAIN, *JOBS[name], "--out", "run"], stdout=closed_pipe, stderr=closed_pipe)
    assert done.returncode == 0
    job(*JOBS[name], out="whole")
    assert_same_run("run", "whole")


def test_help_and_a_refusal_outlive_their_reader(closed_pipe):
    helped = run_alone("--help", stdout=closed_pipe)
    assert (helped.returncode, helped.stderr) == (0, b"")
    assert run_alone("--eval", "0", stderr=closed_pipe).returncode == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_log_on_a_full_disk():
    with Path("/dev/full").open("wb") as log:
        done = run_alone("--version", stdout=log)
    assert done.returncode == 2
    assert re.fullmatch(rb"fogwalk: The printed output: No space.*\n", done.stderr)


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("arena", "../../grid", "does not have"),
        ("arena", ["banana"], "does not have"),
        ("arena", "dots", "Give --arena dots"),
        ("frames", 10**12, "dqn.frames"),
        ("frames", 16, "not those that its card describes"),
        ("atoms", 10**12, "dqn.atoms"),
        ("categorical", True, "not those that its card describes"),
        ("play_epsilon", float("nan"), "dqn.play_epsilon"),
        ("return_range", [3, 3], "damaged at 'dqn'"),
    ],
)
def test_an_edited_card(job, key, value, said):
    path = shutil.copytree(ROOT / "tests/samples/stored/game-model", Path("model")) / "card.yaml"
    card = yaml.safe_load(path.read_text())
    (card if key == "arena" else card["dqn"])[key] = value
    path.write_text(yaml.safe_dump(card))
    assert said in job("--eval", 1, "--arena", "banana", "--agents", "model", out="run", status=2).err
    assert not Path("run").exists()


def test_an_empty_card_is_not_taken_for_one_of_the_grid(job):
    Path("model").mkdir()
    Path("model/card.yaml").touch()
    assert "cut off" in job("--eval", 1, "--arena", "banana", "--agents", "model", status=2).err


def test_no_flipped_byte_in_a_file_of_arrays_goes_unseen():
    arrays = {"numbers": np.arange(600)}
    save_arrays(path := Path("a.npz"), arrays)
    whole = path.read_bytes()
    for place in [*range(220), *range(len(whole) - 100, len(whole))]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            loaded = load_arrays(path, "Copy it again.")
        except InputError:
            continue
        assert all(np.array_equal(array, arrays["numbers"]) for array in loaded.values())


def used_replay():
    replay = Replay(capacity=15, environments=3, size=1, actions=2)  # the tree's last leaf has no row
    for _ in range(7):
        replay.arrive(replay.slots, np.ones((3, 1)), np.ones((3, 2), bool))
        replay.acted(np.ones(3, np.int64), np.ones(3), np.zeros(3, bool))
    replay.arrive(replay.slots, np.ones((3, 1)), np.ones((3, 2), bool))
    return replay


@pytest.mark.parametrize(
    ("name", "places", "value"),
    [
        ("newest", 0, 5),
        ("newest", 0, -7),
        ("actions", (0, 0), 2),
        ("tree", [1, 3, 7, 15, 31], 1e300),  # sums that add up, and lead past the last row
        ("tree", 3, 99),
        ("tree", 16, np.nan),
        ("top_priority", 0, np.inf),
    ],
)
def test_a_replay_that_would_lead_its_kernels_astray_is_refused(name, places, value):
    stored, replay = used_replay().rings._asdict(), Replay(15, 3, 1, 2)
    replay.restore(stored)
    stored[name][places] = value
    with pytest.raises(ValueError, match="damaged"):
        replay.restore(stored)
    assert all(map(np.array_equal, replay.rings, used_replay().rings))


def _with_history(change):
    return lambda array: as_array(change(as_document(array)))


EDITS = [
    ("course.seat0.newest", lambda array: array + 10**9),
    ("course.seat1.tree", lambda array: array[::-1]),
    ("course.seat0.inputs", lambda array: array[:, :-1]),
    ("course.seat0.variables.0", lambda array: array.T),
    ("course.task.batch.left", lambda array: array + 10**6),
    ("course.task.batch.previous", lambda array: array + 99),
    ("course.task.frames", lambda array: array[..., :-1]),
    ("best.0", lambda array: array[1:]),
    ("best.0", lambda array: array.astype(str)),
    ("history", _with_history(lambda history: history * 9)),
    ("history", _with_history(lambda history: [])),
    ("history", _with_history(lambda history: [history[0] | {"wins": "all"}])),
    ("history", _with_history(lambda history: [{"wins": 1, "seconds": 1}])),
]


@pytest.mark.slow
def test_an_edited_checkpoint_is_refused_and_left_alone(job, monkeypatch):
    words, path = (
        [*JOBS["q-learner"], "--set", "dqn={frames: 2, hold: 1}", "--resume"],
        Path("run/checkpoint.npz"),
    )
    with monkeypatch.context() as patch:
        fill_disk(patch, 2)
        job(*words, out="run", status=2)
    arrays = load_arrays(path, "")
    for name, change in EDITS:
        save_arrays(path, arrays | {name: change(arrays[name])})
        edited = path.read_bytes()
        assert "Delete it to train from the beginning" in job(*words, out="run", status=2).err, name
        assert path.read_bytes() == edited
    save_arrays(path, arrays)
    job(*words, out="run")
