import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from reference import scipy_shortest
from scipy import stats

import fogwalk
from fogwalk import resources
from fogwalk.jobs import pieces
from fogwalk.jobs.replay import load_episode
from simulator.grid.chunks import chunk_paths

FIELD = ("--agents", "p2-teacher,p2-nn,p1-diagonal")


def column(rows, agent, name):
    return np.array([float(row[name]) for row in rows if row["agent"] == agent])


def test_equal_seeds_give_equal_bytes_with_one_worker_or_two(job):
    one, two = (job("--eval", 150, *FIELD, "--workers", count, out=f"run{count}") for count in (1, 2))
    assert one.bytes == two.bytes
    assert len(one.rows) == 450
    assert len(chunk_paths(Path("run1"))) > 1
    fewer = fogwalk.evaluate("p2-nn", 20).episodes
    assert [row["moves"] for row in fewer] == column(one.rows, "p2-nn", "moves")[:20].tolist()


def test_the_summary_agrees_with_scipy_and_charges_failures(job):
    run = job("--eval", 120, *FIELD, "--max-steps", 220, out="run")
    solved = np.array([row["outcome"] == "solved" for row in run.rows if row["agent"] == "p2-nn"])
    moves, shortest = column(run.rows, "p2-nn", "moves"), column(run.rows, "p2-nn", "shortest")
    steps = np.where(solved, moves + column(run.rows, "p2-nn", "bumps"), 220)
    teacher = column(run.rows, "p2-teacher", "moves") + column(run.rows, "p2-teacher", "bumps")
    figures = run.summary["agents"]["p2-nn"]
    assert 0 < solved.mean() == figures["solved"] < 1
    assert teacher.max() > 220  # planners have no limit
    assert figures["solved_interval"] == pytest.approx(
        stats.binomtest(solved.sum(), 120).proportion_ci(method="wilson")
    )
    assert (figures["steps"], figures["spl"]) == pytest.approx(
        (steps.mean(), (solved * shortest / moves).mean())
    )
    assert figures["steps_interval"] == pytest.approx(stats.ttest_1samp(steps, 0).confidence_interval())
    assert figures["steps_vs_teacher_interval"] == pytest.approx(
        stats.ttest_rel(np.where(solved, steps, np.maximum(steps, teacher)), teacher).confidence_interval()
    )
    assert f"{steps.mean():.1f}" in run.out
    assert run.summary["agents"]["p1-diagonal"]["steps_vs_teacher"] is None


def test_maps_without_a_route_stay_out_of_the_rates():
    evaluation = fogwalk.evaluate(["p1-teacher", "p1-nn"], 60, size=12, solvable=False, max_steps=300)
    missing = [row for row in evaluation.episodes if row["shortest"] is None]
    assert {row["outcome"] for row in missing} == {"unreachable"}
    assert evaluation.maps["with_route"] == 60 - len(missing) / 2
    assert evaluation.agents["p1-teacher"]["solved"] == 1


def test_resuming_plays_only_what_is_missing(job):
    whole = job("--eval", 130, *FIELD, "--seed", 4, out="run")
    kept, *_, lost = chunk_paths(Path("run"))
    for path in (lost, Path("run/episodes.csv")):
        path.unlink()
    stamp = kept.stat().st_mtime_ns
    assert "not empty" in job("--eval", 130, out="run", status=2).err
    assert "seed was 4 and is now 5" in job("--eval", 130, "--seed", 5, "--resume", out="run", status=2).err
    assert job("--eval", 130, "--resume", out="run").bytes == whole.bytes
    assert kept.stat().st_mtime_ns == stamp


def test_any_episode_replays_and_the_summary_repeats_the_run(job):
    run = job(
        "--eval",
        1200,
        "--agents",
        "blind-teacher",
        "--size",
        "9x14",
        "--seed",
        8,
        "--ends",
        "random",
        out="run",
    )
    grid, (recording,) = load_episode(Path("run"), 1199)
    assert grid == fogwalk.generate_map(1199, size="9x14", seed=8, ends="random")
    assert recording.actions.tolist() == fogwalk.run("blind-teacher", grid).actions.tolist()
    with pytest.raises(fogwalk.InputError, match="0 to 1199"):
        load_episode(Path("run"), 1200)
    Path("again.json").write_text(json.dumps(run.summary["settings"]))
    assert job("--eval", 1200, "--config", "again.json", out="again").bytes == run.bytes


def test_a_scenario_is_sampled_evenly_and_bad_rows_are_reported(job):
    Path("m.map").write_text("type octile\nheight 2\nwidth 9\nmap\n.........\n@........\n")
    rows = [f"0\tmaps/m.map\t9\t2\t0\t0\t{x}\t1\t1" for x in range(9)]
    Path("m.scen").write_text("version 1\n" + "\n".join(rows))
    run = job("--eval", 3, "--scen", "m.scen", "--agents", "oracle", out="few")
    assert [(row["goal_row"], row["goal_col"], row["shortest"]) for row in run.rows][::2] == [
        ("1", "1", "2"),
        ("1", "8", "9"),
    ]
    assert "Skipped 1" in run.out
    assert len(job("--eval", 100, "--scen", "m.scen", "--agents", "oracle", out="all").rows) == 8


def test_a_folder_of_maps_and_users_text_in_a_spreadsheet(job):
    Path("maps").mkdir()
    grids = {name: fogwalk.generate_map(size=size) for name, size in (("=1+1.txt", 6), ("b.txt", "4x9"))}
    for name, grid in grids.items():
        fogwalk.save_map(grid, Path("maps", name))
    shutil.copytree(resources.MODELS / "p1-nn", "@mine")
    rows = job("--eval", 5, "--map", "maps", "--agents", "@mine", out="run").rows
    assert [row["map_name"] for row in rows] == ["'=1+1.txt"] * 3 + ["b.txt"] * 2
    assert {row["agent"] for row in rows} == {"'@mine"}
    assert [int(rows[index]["shortest"]) for index in (0, 3)] == [
        scipy_shortest(grid) for grid in grids.values()
    ]


def test_a_sweep_runs_each_value(job):
    points = job(
        "--eval", 40, "--agents", "p1-teacher", "--size", 15, "--sweep", "density=0,0.3", out="run"
    ).summary["points"]
    alone = fogwalk.evaluate("p1-teacher", 40, size=15, density=0.3).agents["p1-teacher"]["steps"]
    assert [point["agents"]["p1-teacher"]["steps"] for point in points] == [28, alone]
    assert points[0]["maps"]["solvable"] == 1 > points[1]["maps"]["solvable"]
    assert len(Path("run/sweep.csv").read_text().splitlines()) == 3


def test_resuming_reads_small_numbers_and_spares_other_files(job):
    first = job("--eval", 2, "--agents", "oracle", "--density", "0.00001", out="run")
    for name in (".draft-thesis.md", ".draft-0123456789ab.csv"):
        Path("run", name).write_text("text")
    assert job("--eval", 2, "--resume", out="run").bytes == first.bytes
    assert [path.name for path in Path("run").glob(".*")] == [".draft-thesis.md"]


def test_random_starts_keep_the_goal_in_its_corner(job):
    rows = job("--eval", 8, "--size", 10, "--ends", "random-start", "--agents", "oracle", out="run").rows
    assert {(row["goal_row"], row["goal_col"]) for row in rows} == {("9", "9")}
    assert len({(row["start_row"], row["start_col"]) for row in rows}) > 4


def test_a_folders_episodes_do_not_depend_on_the_pieces(tmp_path):
    for index in range(3):
        fogwalk.save_map(fogwalk.generate_map(index, size=6), tmp_path / f"{index}.txt")
    source = pieces.folder(tmp_path, pieces.MapFlags(), 0, 0, 50)

    def grids(cells):
        batches = [piece.load(None)[0] for piece in source.pieces(cells)]
        return [maps.grid(index) for maps in batches for index in range(maps.n)]

    assert grids(4000) == grids(10**9)
    assert [grids(4000)[first] for first in (0, 17, 34)] == [
        fogwalk.generate_map(i, size=6) for i in range(3)
    ]


def test_a_model_named_like_a_shipped_one_is_never_passed_over(job):
    shutil.copytree(resources.MODELS / "p2-nn", "p1-nn")
    assert "both" in job("--eval", 1, "--agents", "p1-nn", status=2).err
    assert job("--eval", 3, "--agents", "./p1-nn", out="run").summary["agents"]["p1-nn"]["bumps"] > 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: fogwalk.evaluate("oracle", 2.5),
        lambda: fogwalk.evaluate("oracle", []),
        lambda: fogwalk.run("oracle", "maze.txt"),
        lambda: fogwalk.generate_map(-1),
        lambda: fogwalk.generate_map(start=(0.5, 0)),
        lambda: fogwalk.GridMap([[0, 0], [0]], (0, 0), (0, 1)),
    ],
)
def test_the_api_refuses_plainly(call):
    with pytest.raises(fogwalk.InputError):
        call()


def test_a_map_does_not_change_with_the_array_that_made_it():
    walls = np.zeros((3, 3), bool)
    before = fogwalk.GridMap(walls, (0, 0), (0, 2))
    walls[:2, 1] = True
    episodes = fogwalk.evaluate("oracle", [before, fogwalk.GridMap(walls, (0, 0), (0, 2))]).episodes
    assert [row["moves"] for row in episodes] == [2, 6]
    with pytest.raises(ValueError, match="read-only"):
        before.walls[0, 2] = True
