import re
import shlex
from pathlib import Path

import pytest
from reference import ROOT

from fogwalk.cli import parser
from fogwalk.config import load_config, parse_setting
from fogwalk.jobs.sweep import parse_sweep

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_example_agent_solves_every_map(job):
    Path("my.py").write_text(blocks("agents.md", "python")[0])
    figures = job("--eval", 10, "--size", 20, "--agents", "p1-teacher,my.py:Mine", out="run").summary[
        "agents"
    ]["Mine"]
    assert (figures["solved"], figures["bumps"], figures["teacher"]) == (1, 0, "p1-teacher")


def test_the_python_page_runs(job):
    job("--collect", 3, out="data")
    names = {}
    for block in blocks("python.md", "python"):
        exec(block, names)
    assert names["run"].path[-1].tolist() == list(names["grid"].goal)
    assert names["arrays"]["grid"].shape == (len(names["dataset"]), 50, 50)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    for line in re.findall(r"^fogwalk( .*)?$", text.replace("\\\n", ""), re.MULTILINE):
        flags = parser().parse_args(shlex.split(line, comments=True))
        settings = dict(map(parse_setting, flags.set))
        if flags.sweep:
            key, values = parse_sweep(flags.sweep)
            settings[key] = values[-1]
        load_config(preset=flags.preset, overrides=[(line, settings)])
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
