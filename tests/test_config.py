import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogwalk.config import load_config, parse_setting
from simulator.errors import InputError

CLEAN = "density: 0.2\nsize: 30x80\nplanner:\n  heuristic: euclidean\nagents: [oracle, p1-teacher]\n"


def load(tmp_path, text, **more):
    (tmp_path / "mine.yaml").write_bytes(text.encode())
    return load_config(tmp_path / "mine.yaml", **more)


def test_each_layer_beats_the_one_below(tmp_path):
    layers = [("--set", dict([parse_setting("train.grids=7")]))]
    train = load(
        tmp_path, "train: {grids: 5, epochs: 9}", preset="published", overrides=layers, trainee="p1-nn"
    ).train
    assert (train.grids, train.epochs, train.optimizer) == (7, 9, "sgd")
    assert load_config(trainee="p1-nn").train.reinforce_rounds > load_config().train.reinforce_rounds


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# My settings\n\n---\n" + CLEAN + "\n\nstyle:\n",
        "Density: '0.2'\nSIZE: 30 X 80\nplanner.heuristic: Euclidean\nagents: oracle, p1-teacher\n",
        '{"density": 2e-1, "size": [30, 80], "planner": {"heuristic": "euclidean"},'
        ' "agents": ["oracle", "p1-teacher"]}',
    ],
)
def test_a_file_as_people_type_it(tmp_path, text):
    config = load(tmp_path, text)
    assert config == load(tmp_path, CLEAN)
    assert (config.density, config.size, config.planner.heuristic) == (0.2, (30, 80), "euclidean")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("densty: 0.2", "'densty'. Did you mean 'density'"),
        ("train: {gridz: 1}", "Did you mean 'train.grids'"),
        ("density: 1.5", "density cannot be 1.5"),
        ("density: .nan", "density cannot be nan"),
        ("density: 0,3", "density cannot be '0,3'"),
        ("seed: 1\nseed: 2", "line 2"),
        ("seed: [1", "line"),
        ("size: 5000", "4096"),
        ("family: mazes", "Did you mean 'maze'"),
        ("roster: {p1-nn: {teacher: 'my.py:mine'}}", "not in the roster"),
        ("roster: {oracle: {policy: pilot}}", "does not fit"),
        ("just words", "key: value"),
        ("a: &x [1]\nb: [*x, *x]", "alias"),
        ("a: " + "[" * 5000, "nesting"),
        ("seed: !!python/object/apply:os.getpid []", "line 1"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=r"mine\.yaml") as caught:
        load(tmp_path, text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "text",
    ["agents: [my.py:Mine]", "window: {agents: 'my.py:Mine'}", "presets: {quick: {agents: [my.py:Mine]}}"],
)
def test_a_config_cannot_load_code(tmp_path, text):
    with pytest.raises(InputError, match="code"):
        load(tmp_path, text, preset="quick", overrides=[("--set", {"roster.oracle.about": "my.py:Mine"})])


words = st.sampled_from(
    ["seed", "size", "train", "roster", "agents", "planner", "mix", "p1-nn", "network", "", "."]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
)


@given(st.dictionaries(words, values, max_size=3))
def test_any_settings_load_or_are_refused_plainly(settings):
    try:
        assert min(load_config(overrides=[("--set", settings)]).size) >= 1
    except InputError as error:
        assert str(error).startswith(("--set", "config.yaml"))
