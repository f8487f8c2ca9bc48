"""What `jobs.py` times. `{n}` is the size, `{file}` the input made at that size, and `{out}` a free name."""

from typing import NamedTuple

SEED = 19_770_905  # not one that anything was tuned on


class Size(NamedTuple):
    label: str
    usual: int
    tenfold: int
    least: int  # for the untimed run that fills the caches


def count(usual: int, unit: str, least: int = 2) -> Size:
    return Size("{n:,} " + unit, usual, 10 * usual, least)


def side(usual: int) -> Size:
    """Ten times the cells."""
    return Size("{n}x{n}", usual, round(usual * 10**0.5), 40)


class Code(NamedTuple):
    """Only the statement is timed."""

    label: str
    statement: str
    setup: str = ""


class Case(NamedTuple):
    job: str
    what: str
    size: Size
    ways: tuple[str | Code, ...]  # the flags of the command, or code
    file: str = ""  # one of `job_inputs.WRITERS`
    alternative: Code | None = None  # it stands beside the last of the ways

    @property
    def title(self) -> str:
        return f"{self.job}: {self.what}"


def api(statement: str, setup: str = "") -> Code:
    return Code("Python", statement, f"import fogwalk; {setup}")


def evaluating(
    what: str, size: Size, agents: str, arena: str = "grid", alternative: Code | None = None
) -> Case:
    flags = f"--eval {{n}} --arena {arena} --agents {agents}"
    call = api(f"fogwalk.evaluate('{agents}', {{n}}, arena='{arena}', seed={SEED})")
    return Case("evaluate", what, size, (flags, call), alternative=alternative)


def solving(what: str, size: Size, agent: str, alternative: Code | None = None) -> Case:
    call = api(f"fogwalk.run('{agent}', grid)", LOADED)
    return Case("solve", what, size, (f"--solve {{file}} --agents {agent}", call), "maze.txt", alternative)


def loading(what: str, size: Size, file: str, alternative: Code) -> Case:
    ways = "--solve {file} --agents oracle", api("fogwalk.load_map('{file}')")
    return Case("load", what, size, ways, file, alternative)


def reporting(size: Size, agents: str, arena: str) -> Case:
    call = f"fogwalk.evaluate('{agents}', {{n}}, arena='{arena}', seed={SEED}, out=mkdtemp(dir='.'))"
    return Case("report", f"{arena}, with its episodes", size, (api(call, "from tempfile import mkdtemp"),))


def stepping(label: str, run: str) -> Code:
    """Random actions; each call of a run takes 2,000 steps."""
    setup = f"from games import parallel; from stepping import single, vector; run = {run}"
    return Code(label, "for _ in range({n} // 2000): run()", setup)


def numpy(label: str, statement: str) -> Code:
    """The same file as a bare array, with no checks and no ends."""
    return Code(label, statement, "import json, pathlib, numpy as np; from PIL import Image")


LOADED = "grid = fogwalk.load_map('{file}')"
LOOP = "import fogwalk; from teachers import pyastar_loop; "
ONE_LOOP = Code("pyastar2d loop", "pyastar_loop(grid)", LOOP + LOADED)
MANY_LOOPS = Code(
    "pyastar2d loop",
    "for grid in grids: pyastar_loop(grid)",
    LOOP + "from job_inputs import grids; grids = grids({n})",
)
BYTES = numpy(
    "NumPy on the bytes",
    "np.array(pathlib.Path('{file}').read_bytes().splitlines()[-{n}:]).view('S1').reshape({n}, -1) == b'#'",
)
LOADTXT = numpy("np.loadtxt", "np.loadtxt('{file}', np.uint8, delimiter=',')")
FLOATS = numpy("np.loadtxt", "np.loadtxt('{file}')")
JSON = numpy("json and NumPy", "np.array(json.loads(pathlib.Path('{file}').read_bytes()), bool)")
PILLOW = numpy("Pillow", "np.asarray(Image.open('{file}'.replace('.yaml', '.pgm')).convert('L')) < 128")
MINIGRID = stepping("Minigrid", "single('MiniGrid-FourRooms-v0')")

MAPS, LARGE, STEPS = count(3000, "maps"), side(512), count(10_000, "steps", 2000)
IN_256 = count(2000, "steps of 256", 2000)
CLONE = "--preset quick --set train.reinforce_rounds=0 --set train.grids={n}"
SHORT_DQN = "--preset quick --set dqn.rounds=2 --set dqn.warm_up=500 --set dqn.validation_episodes=20"
Q_STEPS = count(4000, "steps", 1000)

CASES = [
    evaluating("p1-teacher", count(1000, "maps"), "p1-teacher", alternative=MANY_LOOPS),
    evaluating("p1-scout", count(1000, "maps"), "p1-scout"),
    evaluating("banana-dqn", count(500, "episodes"), "banana-dqn", "banana"),
    evaluating("Dots, scripted", count(100, "games"), "scripted,scripted", "dots"),
    solving("p1-teacher", side(50), "p1-teacher", ONE_LOOP),
    solving("p1-scout", side(50), "p1-scout"),
    Case("collect", "two teachers", MAPS, ("--collect {n}",)),
    Case(
        "collect",
        "reading it back",
        count(100, "maps"),
        (api("for batch in fogwalk.load_dataset('{file}').batches(): pass"),),
        "dataset",
    ),
    Case("train", "p1-scout, cloning", count(200, "grids a round", 20), (f"--train p1-scout {CLONE}",)),
    Case("train", "banana-dqn", Q_STEPS, (f"--train banana-dqn {SHORT_DQN} --set dqn.steps={{n}}",)),
    Case("train", "dots-red", Q_STEPS, (f"--train dots-red {SHORT_DQN} --set dqn.steps={{n}}",)),
    Case(
        "sweep",
        "three densities",
        count(500, "maps"),
        ("--eval {n} --sweep density=0.1,0.2,0.3 --agents p1-teacher,p1-scout",),
    ),
    Case(
        "tune",
        "banana-dqn",
        count(1, "trial", 1),
        (f"--tune banana-dqn {SHORT_DQN} --set dqn.steps=2000 --set tune.trials={{n}}",),
    ),
    loading("text maze", LARGE, "maze.txt", BYTES),
    loading("Pacman layout", LARGE, "pacman.lay", BYTES),
    loading("Moving AI map", LARGE, "terrain.map", BYTES),
    loading("CSV", LARGE, "table.csv", LOADTXT),
    loading("np.savetxt's floats", side(256), "floats.txt", FLOATS),
    loading("JSON", LARGE, "rows.json", JSON),
    loading(".npy", LARGE, "array.npy", numpy("np.load", "np.load('{file}')")),
    loading("ROS map", LARGE, "floor.yaml", PILLOW),
    loading("PNG, a pixel a cell", LARGE, "pixels.png", PILLOW),
    loading("PNG, 10 pixels a cell", side(50), "scaled.png", PILLOW),
    loading("JPEG, 10 pixels a cell", side(50), "scaled.jpg", PILLOW),
    Case("load", "scenario", count(1000, "rows"), ("--eval {n} --scen {file} --agents oracle",), "rows.scen"),
    Case("load", "folder", count(100, "files"), ("--eval {n} --map {file} --agents oracle",), "folder"),
    reporting(MAPS, "p1-teacher,p2-teacher", "grid"),
    reporting(count(500, "episodes"), "random,scripted", "banana"),
    Case(
        "record",
        "grid, two agents",
        side(50),
        ("--solve {file} --agents p1-teacher,p1-scout --record {out}.gif",),
        "maze.txt",
    ),
    Case(
        "record",
        "banana",
        count(1, "table", 1),
        ("--eval 1 --arena banana --config {file} --record {out}.gif",),
        "players.yaml",
    ),
    Case(
        "record",
        "Dots",
        count(2, "players"),
        ("--eval 1 --arena dots --config {file} --record {out}.gif",),
        "players.yaml",
    ),
    Case("step", "grid", STEPS, (stepping("Gymnasium", "single('Fogwalk/Grid-v0')"),), alternative=MINIGRID),
    Case("step", "grid", IN_256, (stepping("Gymnasium", "vector('Fogwalk/Grid-v0')"),)),
    Case("step", "banana", STEPS, (stepping("Gymnasium", "single('Fogwalk/Banana-v0')"),)),
    Case("step", "banana", IN_256, (stepping("Gymnasium", "vector('Fogwalk/Banana-v0')"),)),
    Case("step", "Dots", STEPS, (stepping("PettingZoo", "parallel('dots')"),)),
]
