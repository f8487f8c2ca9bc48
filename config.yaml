# Every default. A flag or --set KEY=VALUE beats --config FILE, which beats --preset NAME, which beats this.

agents: [p1-teacher, p1-nn, p1-cnn, p2-teacher, p2-nn, p2-cnn]  # who runs in --eval and --solve
seed: 0
size: 50            # or ROWSxCOLS, up to 4096x4096
family: random      # random, maze, rooms, caves, warehouse or traps
density: 0.3        # random: the chance that a cell is blocked
ends: corners       # or random
solvable: true      # redraw generated maps that have no route
max_steps: null     # for all but planners; null is four fifths of the cells, at least 2000
workers: null       # null is one for each core
known_shortest: false  # also measure the shortest route through the cells that each agent discovered
decision_seconds: 5    # your own agent's episode is an error if one decision takes longer

style:
  corridor: 1       # maze: width of a corridor
  loops: 0.0        # maze: the chance that a wall between two corridors is opened
  room: 0           # rooms: side of a room; 0 draws 3 to 10 for each map
  doors: 0.6        # rooms: the chance of a door beyond those that connect all rooms
  rock: 0.45        # caves: share of rock before smoothing

planner:
  heuristic: manhattan     # or euclidean, chebyshev
  weight: 1.0              # on the heuristic; above 1, plans need not be shortest
  ties: settled            # settled: down, right, up, left. deep or shallow: A* prefers high or low cost so far
  count_expansions: false  # any change above counts them too

window:
  agents: [p1-teacher, p1-nn, p1-cnn]
  theme: dark       # or light
  speed: 20         # steps a second

train:
  clone_rounds: 2         # the teacher drives
  dagger_rounds: 8        # the network drives and the teacher labels
  grids: 200              # fresh grids in each round
  epochs: 2               # passes over the stored states in each round
  states: 100000          # most states stored; the oldest leave first
  batch: 256
  optimizer: adam         # or sgd
  learning_rate: 0.001
  validation_grids: 300
  held_out: 0.2           # share of a dataset or a folder of maps kept for validation

presets:
  quick:                  # a network to race within about a minute
    train: {clone_rounds: 1, dagger_rounds: 5, grids: 100, validation_grids: 100}
  course:                 # every figure that the course's experiments ask for
    size: 101
    agents: [blind-teacher, p1-teacher, p2-teacher, p2-solver]
    known_shortest: true
    planner: {count_expansions: true}

# An agent is a sensor and a policy. `teacher` is whom it is compared with and, for a network, learns from.
roster:
  blind-teacher: {sensor: blind, policy: teacher, about: "Repeated Forward A*; finds walls by bumping"}
  p1-teacher: {sensor: sight, policy: teacher, about: "Repeated Forward A*; sees four neighbours"}
  p2-teacher: {sensor: count, policy: teacher, about: "Repeated Forward A*; infers walls from counts"}
  p1-diagonal: {sensor: sight, policy: diagonal, teacher: p1-teacher, about: "The teacher, heading straight for the goal"}
  p2-diagonal: {sensor: count, policy: diagonal, teacher: p2-teacher, about: "The teacher, heading straight for the goal"}
  p2-solver: {sensor: count, policy: solver, teacher: p2-teacher, about: "The teacher, reasoning over several counts at once"}
  p1-nn:
    sensor: sight
    policy: network
    teacher: p1-teacher
    about: The published dense network for Project 1
    network: {dense: [100, 64, 16]}
  p1-cnn:
    sensor: sight
    policy: network
    teacher: p1-teacher
    about: The published convolutional network for Project 1
    network:
      convolutions: {grid: [4, 5], position: [2, 5], local: [3, 3]}  # input: [filters, side]
      dense: [100, 64]
  p2-nn:
    sensor: count
    policy: network
    teacher: p2-teacher
    about: The published dense network for Project 2
    network: {dense: [100, 64, 16]}
  p2-cnn:
    sensor: count
    policy: network
    teacher: p2-teacher
    about: The published convolutional network for Project 2
    network:
      convolutions: {grid: [4, 5], position: [2, 5], local: [3, 3], sense: [8, 5]}
      dense: [100, 64]
  oracle: {sensor: full, policy: teacher, about: "Sees everything and takes the shortest path"}
  human: {sensor: sight, policy: human, teacher: p1-teacher, about: "You, with the arrow keys"}
