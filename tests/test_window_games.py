"""The games in the window."""

import csv
import shutil
from unittest import mock

import numpy as np
import pytest
from PIL import Image
from reference import ROOT
from window_driver import open_grid, pygame

from fogwalk import resources
from fogwalk.cli import main
from fogwalk.config import load_config
from fogwalk.roster import resolve_players
from simulator.arena import finished, length, ready
from simulator.games import GAMES, load_game
from simulator.games.banana.rules import BACK, FORWARD, TURN_LEFT
from simulator.games.batch import Batch
from simulator.games.picture import picture
from simulator.games.player import Match, play
from simulator.maps.recipe import EVALUATION

pytest_plugins = ["window_fixtures"]

LEFT, UP, RIGHT, DOWN = range(4)


@pytest.fixture
def game(window):
    def open_game(arena, agents, seed=0, **launch):
        user = window(None, agents, (1024, 640), settings={"arena": arena, "seed": seed}, **launch)
        user.until(lambda: not user.session.race.loading)
        assert not user.notice
        return user

    return open_game


def trace_of(user, table=0):
    return user.session.arena.bouts[table].trace


def play_until(user, step):
    user.until(lambda: trace_of(user).steps >= step)


def come_to_rest(user):
    """Until every move that was sent has come back, and the clock has had time to send more."""
    for _ in range(2):
        user.until(lambda: all(table.bout.trace.steps == table.sent for table in user.session.race.live))
        user.frame(0.25)


@pytest.mark.parametrize(
    ("arena", "agents"), [("banana", ["banana-dqn", "random"]), ("dots", ["random", "dots-yellow"])]
)
def test_the_next_episode_is_the_one_that_evaluation_plays(game, arena, agents):
    user, rules = game(arena, agents, seed=7), load_game(arena)
    user.key("n", "n", "n", "shift+n")
    user.computed()
    players, seats = (
        [spec.build() for spec in resolve_players(agents, arena, load_config())],
        len(rules.seats),
    )
    for table in range(len(agents) // seats):
        played = play(rules, players[table * seats : (table + 1) * seats], 3, 7, EVALUATION)
        assert np.array_equal(trace_of(user, table).actions, played.actions[2, : played.steps[2]])
        assert trace_of(user, table)["scores"][-1].tolist() == played.scores[2].tolist()


def test_the_standings_and_the_marks_count_the_bananas(game):
    user = game("banana", ["random", "scripted"], seed=3)
    user.computed()
    best, worst = user.session.arena.standings(300)
    assert (best.name, worst.name) == ("scripted", "random")
    assert best.figures["yellow"] - best.figures["blue"] == best.figures["score"] > 5
    user.key("tab", "tab", "m")
    assert user.session.playback.step == np.flatnonzero(trace_of(user, 1)["rewards"])[0]


def test_the_values_shown_are_those_that_chose_and_the_floor_is_the_value_of_standing_there(game):
    user = game("banana", ["banana-dqn"])
    user.computed()
    trace, bout = trace_of(user), user.session.arena.bouts[0]
    assert (trace["values.0"][:-1].argmax(axis=1) == trace.actions[:, 0]).mean() > 0.9
    user.session.playback.seek(40)
    user.until(lambda: 40 in bout.floors)
    network, batch = (
        resolve_players(["banana-dqn"], "banana", load_config())[0].build(),
        Batch(load_game("banana"), 1),
    )
    batch.load(batch.slots, trace.frame(40) | {"place": np.array([[31.5, 12.5]])})
    seen = batch.table.observations.repeat(network.settings.frames, axis=1)
    expected = network.opinion(network.recall.inputs(seen, batch.previous[:, 0])).values.max()
    assert bout.floors[40][12, 31] == pytest.approx(expected, abs=1e-4)
    for key in "1235":
        before = user.pixels(user.app.layout.stage)
        user.key(key)
        assert (user.pixels(user.app.layout.stage) != before).any()


def test_the_collector_waits_for_a_key_and_keys_held_together_take_turns(game):
    user = game("banana", ["human", "scripted"])
    user.key("s")
    play_until(user, 1)
    come_to_rest(user)
    assert (trace_of(user).actions[:, 0].tolist(), user.session.playback.step) == ([BACK], 1)
    user.hold("up")
    user.hold("a")
    play_until(user, 5)
    assert trace_of(user).actions[1:5, 0].tolist() == [FORWARD, TURN_LEFT] * 2
    assert user.session.dialog is None


def test_two_people_share_the_keyboard_and_keep_going(game):
    user = game("dots", ["human", "human"])
    come_to_rest(user)
    assert length(user.session.arena) == 0
    user.hold("down")
    user.key("d")
    play_until(user, 4)
    user.key("left")
    turned = user.session.race.tables[0].sent
    user.hold("down", down=False)
    play_until(user, turned + 4)
    actions = trace_of(user).actions.tolist()
    assert actions[:4] == [[RIGHT, DOWN]] * 4
    assert [RIGHT, LEFT] in actions[4:]


def test_looking_back_never_moves_a_person(game):
    user = game("dots", ["scripted", "human"])
    user.key("]", "]", "w")
    play_until(user, 12)
    assert user.session.playback.speed == 30
    user.key("space")
    come_to_rest(user)
    so_far = trace_of(user).actions.tolist()
    user.scrub(0.002)
    user.key("space")
    user.until(lambda: not user.session.playback.playing)
    come_to_rest(user)
    assert trace_of(user).actions.tolist() == so_far
    user.scrub(0)
    user.key("left")
    play_until(user, len(so_far) + 2)
    assert user.session.playback.step >= len(so_far)
    assert trace_of(user).actions[: len(so_far) + 1, 1].tolist() == [UP] * len(so_far) + [LEFT]
    for interrupt in (lambda: user.post(pygame.WINDOWFOCUSLOST), lambda: user.key("f1")):
        user.key("up")
        interrupt()
        come_to_rest(user)
        assert not user.session.playback.playing
    assert ready(user.session.arena) < len(so_far) + 12


def test_keys_that_are_still_busy_as_a_game_ends_leave_the_result_in_view(game, monkeypatch):
    monkeypatch.setattr("fogwalk.window.games.session.GRACE_SECONDS", 1e9)
    user = game("dots", ["human", "human"], seed=5)
    red, yellow = trace_of(user)["place"][0]
    user.key("s" if red[1] < yellow[1] else "w", "up" if red[1] < yellow[1] else "down")
    user.until(lambda: abs(np.diff(trace_of(user)["place"][-1, :, 1]).item()) <= 20)
    user.key("d", "left")
    user.until(lambda: user.session.playback.at_end)
    user.key("left", "left")
    assert user.session.playback.at_end
    assert trace_of(user)["terminated"][-1]


def test_the_verdict_says_who_won_and_how(game):
    user = game("dots", ["scripted", "random"])
    endings = set()
    while len(endings) < 2:
        user.computed()
        arena, (red, yellow) = user.session.arena, trace_of(user)["scores"][-1]
        how = "on points" if trace_of(user)["mass"][-1].all() else "by eating its rival"
        winner = "scripted" if red > yellow else "random"
        assert (
            arena.verdict(arena.bouts[0]) == f"{winner} wins {how}, {max(red, yellow)} to {min(red, yellow)}"
        )
        assert [(s.name == winner, s.outcome) for s in arena.standings(1000)] == [
            (True, "won"),
            (False, "lost"),
        ]
        endings.add(how)
        user.key("end", "n")


def test_switching_keeps_the_drawing_and_each_arena_offers_its_own_models(window, home):
    for model, name in (("p1-nn", "walker"), ("banana-dqn", "picker")):
        shutil.copytree(resources.MODELS / model, home / "runs" / name)
    user = window(open_grid(), settings={"roster.unmade": {"sensor": "sight", "policy": "dqn"}})
    user.draw((3, 3), (3, 9))
    drawing, offered = user.grid, {}
    for arena in ("banana", "dots", "grid"):
        user.click(arena)
        user.click("racers")
        offered[arena] = {button.face.label for button in user.app.dialog.kit.buttons}
        while user.app.dialog.page + 1 < user.app.dialog._pages:
            user.key("page down")
            offered[arena] |= {button.face.label for button in user.app.dialog.kit.buttons}
        user.key("escape")
    names = {"walker", "picker", "unmade", "oracle", "scripted"}
    assert {arena: labels & names for arena, labels in offered.items()} == {
        "banana": {"picker", "scripted"},
        "dots": {"scripted"},
        "grid": {"walker", "oracle"},
    }
    assert user.grid is drawing
    user.drop(home / "runs" / "picker")
    assert (user.session.config.arena, user.session.field[-1]) == ("banana", str(home / "runs" / "picker"))


def test_a_click_seats_a_player_and_the_game_can_be_saved(game, home):
    user = game("dots", ["scripted", "scripted"], seed=1)
    user.key("r")
    user.click("random")
    user.click("Done")
    assert user.session.field == ["random", "scripted"]
    user.session.set_field(["scripted", "scripted"])
    user.computed()
    user.key("ctrl+p", "return", "ctrl+g", "return")
    user.until(lambda: (home / "race.gif").exists() and (home / "race.png").exists())
    with Image.open(home / "race.gif") as gif:
        assert gif.n_frames > 50
    assert (home / "race.gif").stat().st_size < 2e6


def launch_of(*words):
    with mock.patch("fogwalk.window.open_window") as opened:
        assert main(words) == 0
    return opened.call_args.args[0]


def test_a_stored_episode_replays_to_its_stored_scores(game):
    run = ROOT / "tests" / "samples" / "stored" / "game-run"
    launch = launch_of("--replay", str(run), "--episode", "1")
    user = game(
        launch.config.arena, ["human"] * 2, game_recordings=launch.game_recordings, episode=launch.episode
    )
    user.until(lambda: finished(user.session.arena))
    rows = csv.DictReader((run / "episodes.csv").read_text().splitlines())
    stored = {row["agent"]: int(row["score"]) for row in rows if row["episode"] == "1"}
    assert {s.name: s.figures["score"] for s in user.session.arena.standings(1000)} == stored


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--arena dots --size 9", "is for the grid"),
        ("--arena dots --agents human", "for 2 players"),
        ("--arena banana --agents oracle", "plays in the grid arena"),
    ],
)
def test_flags_that_do_not_fit_the_arena_are_refused(capsys, words, said):
    assert main(words.split()) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize("name", GAMES)
def test_a_picture_shows_the_slot_that_was_asked_for(name):
    many, one = (Match(load_game(name), *counted) for counted in ((3, 5, EVALUATION), (1, 5, EVALUATION, 2)))
    shown = picture(many.batch, 2, size=200)
    assert np.array_equal(shown, picture(one.batch, 0, size=200))
    assert not np.array_equal(shown, picture(many.batch, 1, size=200))
