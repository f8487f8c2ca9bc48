import subprocess
import sys
from pathlib import Path

import pytest
from reference import ROOT, grid_of

import fogwalk

FAULTY = """
import os, sys

class Base:
    def act(self, view):
        return self.misbehave(view) if view.goal == (0, 2) else 2

class Raises(Base):
    def misbehave(self, view): return 1 / 0
class Hangs(Base):
    def misbehave(self, view):
        while True: pass
class Exits(Base):
    def misbehave(self, view): sys.exit()
class Dies(Base):
    def misbehave(self, view): os._exit(3)
class Babbles(Base):
    def misbehave(self, view): return "right"
class Overshoots(Base):
    def misbehave(self, view): return 4
class Vandal:
    def act(self, view):
        print("chatter")
        assert view.visits.sum() == view.steps + 1 and view.cells.min() == 0
        view.cells[:] = view.visits[:] = 1
        return 2
"""
CORRIDORS = [grid_of(["0000"], goal=(0, col)) for col in (1, 2, 3)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Raises", "ZeroDivisionError: division by zero (agents.py, line 9)"),
        ("Hangs", "no answer within 1 s"),
        ("Exits", "SystemExit"),
        ("Dies", "its process ended"),
        ("Babbles", "returned 'right'"),
        ("Overshoots", "returned 4"),
    ],
)
def test_a_fault_costs_one_episode(tmp_path, name, cause):
    (tmp_path / "agents.py").write_text(FAULTY)
    evaluation = fogwalk.evaluate(f"{tmp_path}/agents.py:{name}", CORRIDORS, decision_seconds=1)
    assert [row["outcome"] for row in evaluation.episodes] == ["solved", "error", "solved"]
    assert cause in evaluation.episodes[1]["error"]
    assert evaluation.agents[name]["steps"] == pytest.approx((1 + 2000 + 3) / 3)


def test_an_agent_cannot_change_the_engine(tmp_path):
    (tmp_path / "agents.py").write_text(FAULTY)
    assert fogwalk.run(f"{tmp_path}/agents.py:Vandal", CORRIDORS[2]).path[:, 1].tolist() == [0, 1, 2, 3]


def test_the_view_holds_knowledge_and_each_episode_gets_a_fresh_instance():
    class Checker:
        sensor = "count"

        def __init__(self):
            self.script = [3, 2, 3, 2]

        def act(self, view):
            if view.steps == 1:
                assert (view.bumped, view.position, view.neighbours()) == (True, (0, 0), {2: (0, 1)})
                assert view.cells.tolist() == [[0, 0, 2], [1, 0, 0]]
                assert view.counts.tolist() == [[1, -1, -1], [-1, -1, -1]]
            return self.script.pop(0)

    episodes = fogwalk.evaluate(Checker, [grid_of(["001", "100"])] * 2).episodes
    assert [(row["outcome"], row["bumps"], row["error"]) for row in episodes] == [("solved", 1, "")] * 2


def test_random_agents_repeat_with_the_seed():
    class Drunk:
        def act(self, view):
            import random

            return random.randrange(4)

    walks = [
        fogwalk.run(Drunk, grid_of(["0" * 30]), max_steps=40, seed=seed).actions.tolist()
        for seed in (1, 1, 2)
    ]
    assert walks[0] == walks[1] != walks[2]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class Mine(:", "SyntaxError"),
        ("class Other:\n    def act(self, view): ...", "Other"),
        ("class Mine: pass", "act(self, view)"),
        ("class Mine:\n    sensor = 'sonar'", "sonar"),
    ],
)
def test_a_class_that_cannot_load_stops_the_job(job, source, message):
    Path("my.py").write_text(source)
    assert message in job("--eval", 1, "--agents", "my.py:Mine", status=2).err


def test_a_resumed_run_loads_no_code_by_itself(job):
    Path("my.py").write_text("open('loaded', 'w').close()\n" + FAULTY)
    job("--collect", 1, "--size", "1x2", "--agents", "my.py:Vandal", out="run")
    Path("loaded").unlink()
    assert "--agents" in job("--collect", 1, "--resume", out="run", status=2).err
    assert not Path("loaded").exists()


def test_a_script_beside_its_own_agents_file(tmp_path):
    (tmp_path / "agents.py").write_text(FAULTY)
    script = f"import sys; sys.path.append({str(ROOT)!r}); import fogwalk as f\n"
    script += "print(f.run('agents.py:Base', f.generate_map(size='1x5', density=0)).moves)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "4\n", done.stderr
