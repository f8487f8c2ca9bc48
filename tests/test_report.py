"""The reports: their evidence against plain recounts, and their pages under awkward results."""

import base64
import csv
import json
import shlex
import statistics
from dataclasses import replace
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from scipy import stats

import fogwalk
from agents.spec import AgentSpec
from fogwalk.jobs.replay import load_episode
from fogwalk.jobs.sweep import label_of, parse_sweep
from fogwalk.reports import evidence as evidence_module
from fogwalk.reports import plotting, seeds
from fogwalk.reports.curves import plot_curves
from fogwalk.reports.evaluation import Evidence, write_report
from fogwalk.reports.evidence import Histogram
from fogwalk.reports.page import plots_folder
from fogwalk.reports.seed_plots import plot_all_curves
from fogwalk.reports.statistics import Tally
from fogwalk.reports.sweep import write_sweep_report
from simulator.grid.chunks import Chunk
from simulator.grid.episodes import Results
from simulator.grid.state import ERROR, LEFT, RIGHT, SOLVED, STEP_LIMIT, UNREACHABLE, Sensor
from simulator.maps.batch import MapBatch

pytestmark = pytest.mark.filterwarnings("error")

LIMIT = 90
AWKWARD = ["<script>alert(1)</script>", "=1+1", "$x_$", "_x", "\u8ff7\u8def\u306e\u4eba", "a" * 150 + "-2"]


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed((folder / "report.html").read_text("utf-8"))
        self.words = " ".join(" ".join(self.texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)

    @property
    def images(self):
        return [base64.b64decode(link.partition(";base64,")[2]) for link in self.links]


def plot_words(folder, name):
    root = ElementTree.parse(folder / "plots" / f"{name}.svg")
    return [node.text for node in root.iterfind(".//{*}text")]


def field(names, teacher=None):
    return [
        AgentSpec(name, Sensor.BLIND, "teacher", teacher if name != teacher else None, source=name)
        for name in names
    ]


def corridor_chunk(steps, outcomes, first=0):
    """(agents, maps) episodes on a corridor of two moves: a solved one bumps its end and then walks it."""
    steps, outcomes = np.array(steps), np.array(outcomes, np.uint8)
    n = steps.shape[1]
    shortest = np.where(outcomes[0] == UNREACHABLE, -1, 2)
    walls = np.array([[[0, 0, 0]], [[0, 1, 0]]], bool)
    maps = MapBatch(
        walls, (shortest < 0).astype(int), np.zeros((n, 2), int), np.tile((0, 2), (n, 1)), shortest
    )
    results = []
    for taken, outcome in zip(steps, outcomes, strict=True):
        moves, ends = 2 * (outcome == SOLVED), taken.cumsum()
        trails = np.full(taken.sum(), LEFT, np.uint8)
        trails[ends[moves > 0] - 1] = trails[ends[moves > 0] - 2] = RIGHT
        faults = dict.fromkeys(np.flatnonzero(outcome == ERROR).tolist(), "<b>ValueError</b>")
        unmeasured = np.full((n, 2), -1), np.full(n, -1), np.full(n, -1)
        results.append(
            Results(outcome, taken, taken - moves, *unmeasured, ends - taken, trails, 0.01, faults)
        )
    return Chunk(first, maps, [], n, results)


def summarised(specs, chunk):
    tally = Tally(specs, LIMIT)
    tally.add(chunk)
    summary = tally.summary() | {"command": "fogwalk --eval 1", "settings": {}, "versions": {"numpy": "9"}}
    summary["maps"] |= {"about": "<i>some</i> maps", "notes": ["<u>.txt was read"]}
    return summary


def reported(folder, specs, chunk):
    evidence = Evidence(specs, LIMIT)
    evidence.add(chunk)
    write_report(folder, summarised(specs, chunk), evidence)
    return Page(folder), evidence


def test_an_evaluations_report_agrees_with_its_episodes(tmp_path):
    folder = tmp_path / "my run"
    fogwalk.evaluate("p1-teacher,p1-diagonal", 40, size=14, solvable=False, workers=1, out=folder)
    with (folder / "episodes.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["outcome"] == "solved"]
    teacher, diagonal = ([int(row["moves"]) for row in rows[side::2]] for side in range(2))
    page = Page(folder)

    assert f"{40 - len(teacher)} of 40 maps have no route" in page.words
    for moves in (teacher, diagonal):
        assert f"{statistics.mean(moves):.1f}" in page.words
        assert f"{statistics.mean(moves):.1f}" in plot_words(folder, "agents")
        assert f"median {statistics.median_low(moves)}" in plot_words(folder, "spread")
    signs = np.sign(np.subtract(diagonal, teacher)).tolist()
    score = f"wins {signs.count(-1)}, ties {signs.count(0)}, loses {signs.count(1)}"
    assert score in plot_words(folder, "teachers")
    assert "size: 14x14" in page.words and f"numpy {np.__version__}" in page.words
    assert sorted(page.images) == sorted(path.read_bytes() for path in (folder / "plots").iterdir())

    commands = [shlex.split(text) for text in page.texts if text.startswith("fogwalk --replay")]
    _, _, run, _, episode, _, agents = commands[0]
    _, recordings = load_episode(Path(run), int(episode), agents.split(","))
    worst = max(rows, key=lambda row: int(row["moves"]) - int(row["shortest"]))
    assert (episode, len(recordings[0].actions)) == (worst["map"], int(worst["moves"]))
    assert len(commands) == evidence_module.MOST_WORST


@pytest.mark.parametrize("size", [1, 7, 400])
def test_evidence_matches_a_recount_however_the_maps_are_chunked(size, monkeypatch):
    monkeypatch.setattr(evidence_module, "MOST_SAMPLED", 50)
    random = np.random.default_rng(0)
    steps = random.integers(2, 60, (3, 400))
    outcomes = np.where(random.random((3, 400)) < [[0], [0.1], [0]], STEP_LIMIT, SOLVED)
    outcomes[:, random.random(400) < 0.2] = UNREACHABLE
    evidence = Evidence(field("abc", teacher="a"), LIMIT)
    for at in range(0, 400, size):
        evidence.add(corridor_chunk(steps[:, at : at + size], outcomes[:, at : at + size], at))

    routable = np.flatnonzero(outcomes[0] != UNREACHABLE)
    charged = np.where(outcomes == SOLVED, steps, LIMIT)[:, routable]
    assert 25 < evidence.steps.shape[1] <= 50
    assert (evidence.steps == charged[:, :: evidence.stride]).all()
    assert (evidence.solved == (evidence.steps != LIMIT)).all()
    for agent in (1, 2):
        ahead = charged[0] - charged[agent]
        assert evidence.duels[agent].tolist() == [sum(ahead > 0), sum(ahead == 0), sum(ahead < 0)]
        assert evidence.moves[agent].items()[1].sum() == sum(outcomes[agent] == SOLVED)
    ranked = [
        sorted((outcomes[agent, i] == SOLVED, -steps[agent, i], i, agent) for i in routable)
        for agent in range(3)
    ]
    expected = sorted(entry for entries in ranked for entry in entries[:2])[:4]
    assert [(kept.episode, kept.agent) for kept in evidence.worst] == [entry[2:] for entry in expected]


def test_a_histogram_is_exact_for_small_numbers_and_close_for_large():
    histogram = Histogram()
    for values in ([3, 0, 4095], [], [3, 5000, 2**31 - 1]):
        histogram.add(np.array(values, np.int64))
    values, counts = histogram.items()
    assert values[:3].tolist() == [0, 3, 4095] and counts.tolist() == [1, 2, 1, 1, 1]
    assert values[3:] == pytest.approx([5000, 2**31 - 1], rel=1e-3)


def test_awkward_names_stay_text_whatever_the_users_matplotlib_settings(tmp_path):
    specs = field(AWKWARD, teacher="$x_$")
    specs[1] = replace(specs[1], policy="pilot")
    chunk = replace(
        corridor_chunk([[n + 3] for n in range(6)], [[ERROR]] + [[SOLVED]] * 5), names=["<script>"]
    )
    with matplotlib.rc_context({"text.usetex": True, "font.size": 31}):
        page, _ = reported(tmp_path, specs, chunk)
        assert (matplotlib.rcParams["font.size"], matplotlib.rcParams["text.parse_math"]) == (31, True)
    assert not page.tags & {"script", "i", "u"} and "<b>ValueError</b>" in page.words
    assert all(name in page.words for name in AWKWARD) and "on <script>" in page.words
    for plot in ("agents", "spread"):
        words = plot_words(tmp_path, plot)
        assert {AWKWARD[0], "=1+1 (hybrid)", *AWKWARD[2:5]} <= set(words)
        assert any(word.endswith("aa-2") and len(word) < 40 for word in words)
    assert "steps of $x_$" in plot_words(tmp_path, "teachers")


def test_failures_are_shown_when_every_episode_is_an_error(tmp_path):
    page, evidence = reported(tmp_path, field("ab", "a"), corridor_chunk([[0, 0, 0]] * 2, [[ERROR] * 3] * 2))
    assert plot_words(tmp_path, "spread").count("3 failed") == 2
    assert plot_words(tmp_path, "agents").count("0.00%") == 2
    assert "Error after 0 steps" in page.words
    assert evidence.worst_command(tmp_path).endswith("--episode 0 --agents a")
    assert Image.open(BytesIO(page.images[-1])).format == "PNG"


@pytest.mark.parametrize(
    ("outcome", "words", "plots"),
    [
        (UNREACHABLE, "No map has a route", ["agents"]),
        (SOLVED, "took a shortest route", ["agents", "spread"]),
    ],
)
def test_one_agent_on_one_map_with_no_worst_episode(tmp_path, outcome, words, plots):
    page, evidence = reported(tmp_path, field("a"), corridor_chunk([[2]], [[outcome]]))
    assert words in page.words and evidence.worst_command(tmp_path) is None
    assert sorted(path.stem for path in (tmp_path / "plots").iterdir()) == plots


def test_a_sample_is_called_one(tmp_path):
    page, _ = reported(tmp_path, field("ab", "a"), corridor_chunk([[2] * 2500] * 2, [[SOLVED] * 2500] * 2))
    assert "a sample: 1,250 evenly spaced maps of the 2,500" in page.words
    assert "wins 0, ties 2,500, loses 0" in plot_words(tmp_path, "teachers")


def test_a_name_that_agents_cannot_spell_is_left_out_of_the_command(tmp_path):
    evidence = Evidence(field(["a,b"]), LIMIT)
    evidence.add(corridor_chunk([[2, 5]], [[SOLVED] * 2]))
    assert evidence.worst_command(tmp_path).endswith("--episode 1")


def test_sixty_four_agents_each_have_a_row_and_a_look(tmp_path):
    names = [f"agent-{index}" for index in range(64)]
    reported(tmp_path, field(names), corridor_chunk([[2]] * 64, [[SOLVED]] * 64))
    assert set(names) <= set(plot_words(tmp_path, "spread"))
    assert len({json.dumps(plotting.look(index)) for index in range(64)}) == 64


def swept(folder, key, values, chunks, specs):
    points = [
        {"value": value, "label": str(value), "folder": str(index), **summarised(agents, chunk)}
        for index, (value, chunk, agents) in enumerate(zip(values, chunks, specs, strict=True))
    ]
    points[0]["agents"][specs[0][0].name]["outside_training"] = 1
    write_sweep_report(folder, {"key": key, "command": "fogwalk --sweep", "points": points})
    return Page(folder)


def test_a_numeric_sweep_is_drawn_to_scale_and_in_order(tmp_path):
    chunks = [corridor_chunk([[steps] * 2], [[SOLVED] * 2]) for steps in (50, 10, 20)]
    for chunk in chunks:
        chunk.results[0].effort[:] = 7
    chunks.append(corridor_chunk([[0]], [[UNREACHABLE]]))
    page = swept(tmp_path, "density", [0.5, 0.1, 0.2, 0.9], chunks, [field(["_x"])] * 4)

    root = ElementTree.parse(tmp_path / "plots" / "steps.svg")
    lines = [path.get("d") for path in root.iterfind(".//{*}path") if "width: 1.4" in path.get("style", "")]
    x, y = np.array([word for word in lines[0].split() if word not in "ML"], float).reshape(-1, 2).T
    assert (x - x[0]) / (x[1] - x[0]) == pytest.approx([0, 1, 4])
    assert (y - y[0]) / (y[1] - y[0]) == pytest.approx([0, 1, 4])
    assert "_x *" in plot_words(tmp_path, "steps") and "At 0.5: * Outside its training" in page.words
    assert "At 0.9: 1 of 1 maps have no route" in page.words
    drawn = {path.stem for path in (tmp_path / "plots").iterdir()}
    assert {"solvable", "solved", "expanded", "replans"} <= drawn and "rescues" not in drawn
    assert len(page.images) == len(drawn)


def test_a_sweep_over_words_with_changing_agents_and_learning_curves(tmp_path):
    row = {"stage": "clone", "train_accuracy": 0.5, "validation_accuracy": None, "solved": 0.9, "steps": 300}
    (tmp_path / "1").mkdir()
    plot_curves([row | {"round": 1}, row | {"round": 2}], tmp_path / "1" / "curves.png")
    chunks = [corridor_chunk([[4, 9]], [[SOLVED, STEP_LIMIT]])] * 3
    page = swept(tmp_path, "family", ["<script>", "$x_$", None], chunks, [field(name) for name in "aba"])
    assert {"<script>", "$x_$", "None", "a *", "b"} <= set(plot_words(tmp_path, "solved_steps"))
    assert "script" not in page.tags
    assert (tmp_path / "1" / "curves.png").read_bytes() in page.images


def test_seeds_count_once_each_and_are_not_pooled(tmp_path):
    scores = {"wide": [(10, 20), (14, 30), (11, 21)], "<b>deep": [(5, 5), (6, 8), (9, 3)]}
    points = []
    for label, by_seed in scores.items():
        for seed, pair in enumerate(by_seed):
            (tmp_path / (folder := str(len(points)))).mkdir()
            history = f"round,train_score_a,score_a,score_b,wins\n1,,0,0,0\n2,1,{pair[0]},{pair[1]},1\n"
            (tmp_path / folder / "history.csv").write_text(history)
            agents = {
                name: {"score": score, "wins": float(score > 9)}
                for name, score in zip("ab", pair, strict=True)
            }
            point = {"value": label, "label": label, "folder": folder, "seed": seed, "agents": agents}
            cost = {"weights": 1234, "training_seconds": 10 * seed}
            points.append(point | cost | {"trained": ["a", "b"], "games": {"seats": "ab", "about": ""}})
    wide, deep = over_seeds = seeds.over_seeds(points, 3)
    for entry, by_seed in zip(over_seeds, scores.values(), strict=True):
        for agent, each in (("b", np.array(by_seed)[:, 1]), ("all seats", np.mean(by_seed, axis=1))):
            expected = stats.ttest_1samp(each, 0).confidence_interval()
            assert entry["agents"][agent]["score_interval"] == pytest.approx(list(expected))
    assert (wide["agents"]["a"]["wins_interval"], deep["training_seconds"]) == (None, 10)
    summary = {"key": "dqn.dense", "points": points, "repeats": 3, "over_seeds": over_seeds}
    headings, rows = seeds.cells(summary)
    assert headings == ["dense", "weights", "training s", "figure", "seed 0", "seed 1", "seed 2", "mean"]
    assert [cell.value for cell in rows[0]] == [
        "wide",
        "1,234",
        "10",
        "score, a",
        "10.00",
        "14.00",
        "11.00",
        "11.67",
    ]
    plot_all_curves(tmp_path, summary, plots_folder(tmp_path) / "curves.svg")
    assert set(scores) <= set(plot_words(tmp_path, "curves"))


def test_swept_values_read_much_as_they_were_typed():
    _, values = parse_sweep("dqn={},{double: false, dense: [8, 8]},[a, b],{a: {b: 1}},null,0.5")
    labels = ["unchanged", "double: false, dense: [8, 8]", "[a, b]", "a: {b: 1}", "null", "0.5"]
    assert list(map(label_of, values)) == labels
