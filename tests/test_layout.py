import ast
import re
import shutil
import subprocess
import sys

import pytest
from reference import ROOT

from simulator.games import GAMES

PACKAGES = ("simulator", "agents", "fogwalk")  # from the bottom up
FILES = sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))


def imports(path):
    """Dotted names, with those that `import_module` is given as far as they are written out."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            yield ast.unparse(node.args[0]).removeprefix("f'").strip("'")


IMPORTS = {path.relative_to(ROOT).as_posix(): list(imports(path)) for path in FILES}


def importers(*modules):
    prefixes = tuple(f"{module}." for module in modules)
    return [file for file, names in IMPORTS.items() if any(f"{name}.".startswith(prefixes) for name in names)]


@pytest.mark.parametrize("level", range(3), ids=PACKAGES)
def test_imports_run_one_way(level):
    assert importers(PACKAGES[level])
    above = importers(*PACKAGES[level + 1 :], "tests", "benchmarks")
    assert [file for file in above if file.startswith(PACKAGES[level])] == []


def test_one_file_imports_tensorflow():
    assert importers("tensorflow", "keras") == ["agents/training/tf_setup.py"]


@pytest.mark.parametrize("game", GAMES)
def test_only_its_own_files_import_a_game(game):
    homes = ("simulator.games", "agents.games.scripted", "agents.games.prepared")
    files = importers(*(f"{home}.{game}" for home in homes))
    assert files
    assert [file for file in files if game not in re.split(r"[/.]", file)] == []


def test_the_architecture_page_names_files_that_exist():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    paths = re.findall(r"\b(?:simulator|agents|fogwalk|tests)/[\w/.]*[\w/]", text)
    assert paths
    assert [path for path in paths if "NAME" not in path and not (ROOT / path).exists()] == []


PLAY_BY_HAND = """
from window_driver import driving, launch_of

with driving(launch_of(None, ["human", "scripted"], {"arena": "light"})) as user:
    user.until(lambda: not user.session.race.loading)
    trace = user.session.arena.bouts[0].trace
    for step in range(20):
        user.key(("left", "right")[trace["side"][step]])
        user.until(lambda: trace.steps > step)
    user.computed()
    print([standing.figures["score"] for standing in user.session.arena.standings(20)])
"""


@pytest.mark.slow
def test_a_new_game_needs_only_its_own_files_and_a_roster(tmp_path):
    def run(*words):
        done = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, encoding="utf-8")
        return done.stdout + done.stderr

    toy = ROOT / "tests" / "toy_game"
    for name in (*PACKAGES, "assets"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for file in ("config.yaml", "tests/window_driver.py"):
        shutil.copy(ROOT / file, tmp_path)
    (home := tmp_path / "simulator/games/light").mkdir()
    (home / "__init__.py").touch()
    for file in ("rules.py", "view.py"):
        shutil.copy(toy / file, home)
    shutil.copy(toy / "scripted.py", tmp_path / "agents/games/scripted/light.py")
    job = "-m", "fogwalk", "--headless", "--arena", "light", "--workers", "1"
    assert "Add games.light" in run(*job, "--eval", "5")

    with (tmp_path / "config.yaml").open("a", encoding="utf-8") as config:
        config.write((toy / "games.yaml").read_text("utf-8"))
    assert "scores 20.00" in run(
        *job, "--train", "light-dqn", "--set", "dqn={steps: 4000, rounds: 1, play_epsilon: 0}"
    )
    assert re.search(r"scripted +20\.00", run(*job, "--eval", "5", "--record", "light.gif"))
    assert (tmp_path / "light.gif").exists()
    assert "[20, 20]" in run("-c", PLAY_BY_HAND)
