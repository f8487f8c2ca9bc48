# Every default. A flag or --set KEY=VALUE beats --config FILE, which beats --preset NAME, which beats this.

arena: grid         # or one of `games`
agents:  # who runs in --eval and --solve
  [p1-teacher, p1-diagonal, p1-nn, p1-cnn, p1-scout, p2-teacher, p2-diagonal, p2-nn, p2-cnn, p2-scout]
seed: 0
size: 50            # or ROWSxCOLS, up to 4096x4096
family: random      # random, maze, rooms, caves, warehouse, traps or monotone
density: 0.3        # random: the chance that a cell is blocked
ends: corners       # or random, or random-start with the goal in its corner
solvable: true      # redraw generated maps that have no route
max_steps: null     # for all but planners; null is four fifths of the cells, at least 2000
repeats: 1          # --sweep with --train: the seeds that each value is trained with
workers: null       # null is one for each core
known_shortest: false  # also measure the shortest route through the cells that each agent discovered
rescue: false          # give a circling network five random moves, as the published runs did
decision_seconds: 5    # your own agent's episode is an error if one decision takes longer

style:
  corridor: 1       # maze: width of a corridor
  loops: 0.0        # maze: the chance that a wall between two corridors is opened
  room: 0           # rooms: side of a room; 0 draws 3 to 10 for each map
  doors: 0.6        # rooms: the chance of a door beyond those that connect all rooms
  rock: 0.5         # caves: share of rock before smoothing

families:           # what choosing a family changes in these defaults
  monotone: {size: 25, density: 0.12}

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
  teacher: teacher        # the policy that labels states, with the network's own sensor: teacher or diagonal
  masked: true            # the network never takes a move known to be blocked
  mix: []                 # other maps to train on, each with its episodes for one of the usual:
                          # [{family: maze, share: 0.1}, {ends: random, share: 0.5}]
  practice_steps: 1000    # the learner's own episodes are cut off here
  validation_grids: 300
  held_out: 0.2           # share of a dataset or a folder of maps kept for validation

  clone_rounds: 2         # the teacher drives
  dagger_rounds: 4        # the network drives and the teacher labels
  patience: 4             # past this many visits to a cell, the teacher leads it to a new one
  grids: 200              # fresh grids in each of those rounds
  epochs: 1               # passes over the stored episodes in each
  states: 100000          # steps of earlier rounds stay stored up to this many; the oldest leave first
  batch: 256
  optimizer: adam         # or sgd
  learning_rate: 0.002
  anneal: 0.9             # the rate falls by this share over those rounds

  reinforce_rounds: 0     # the network learns from its own step counts
  reinforce_steps: 1000000  # in each round
  reinforce_batch: 1024
  reinforce_epochs: 1
  reinforce_rate: 0.001   # falls to zero, as does the next
  entropy: 0.05           # reward for keeping choices open, in steps
  revisit_cost: 0.1       # extra steps charged for each visit to a cell after the second, up to ten
  lost_cost: 0            # and for leaving a cell visited four times by any but the least recent neighbour

  polish_rounds: 0        # published inputs: if any, earlier rounds train on `position` and `local` alone
  polish_steps: 25000     # and these reinforce the whole network
  polish_rate: 0.0000002

dqn:  # Q-learning, in any arena
  inputs: observation     # a game's own, or in Dots prepared; on the grid, scout (what is known), picture (all of it) or ahead
  frames: 1               # games: the latest observations, stacked
  previous_action: false  # games: as one more input
  hold: 1                 # games: in training, each choice is held for this many of the game's steps
  convolutions: []        # [filters, side] for each layer, on inputs that are pictures
  dense: [128, 128]       # the width of each hidden layer
  head: 0                 # one more layer of this width in the value head, and in the advantage head
  dropout: 0.0

  double: true            # the network chooses the next action, and its slow copy values it
  dueling: true           # a state's value and each action's advantage are learned apart
  prioritised: false      # surprising steps are replayed more often
  n_step: 5               # rewards added up before the slow copy takes over
  noisy: false            # learned noise in the heads explores, in place of epsilon
  categorical: false      # a distribution of returns, in place of their mean
  atoms: 51               # categorical: its points,
  return_range: [-2, 8]   # and the lowest and highest of them

  steps: 200000           # over all environments
  rounds: 10              # each ends with a validation and a checkpoint
  environments: 16        # episodes that step together
  sparring: 0             # games for two: the share of them in which `scripted` takes a seat
  replay: 100000          # steps kept
  warm_up: 2000           # steps before the first update
  update_every: 16        # steps
  batch: 128
  discount: 0.97
  step_reward: true       # games: false leaves out what every step pays or costs by itself
  reward_scale: 1.0
  reward_clip: null       # after scaling, no reward counts for more than this,
  penalty_clip: null      # and no penalty for more than this
  loss: huber             # or squared
  learning_rate: 0.001
  anneal: 0.9             # the rate falls by this share over the training
  target_every: 1         # after this many updates,
  target_blend: 0.02      # the slow copy moves this share of the way
  epsilon_halving: 5000   # steps in which the chance of a random action halves, from 1
  epsilon_floor: 0.03
  play_epsilon: 0.03      # games: that chance for the trained player
  validation_episodes: 100
  fixed_maps: 0           # grid: train on only this many maps, from every free cell; 0 draws fresh ones

tune:
  trials: 30              # --tune stops after this many,
  minutes: 10             # or when this time is spent, over all sittings
  space: []               # each {key, low, high, log} or {key, choices}; if empty, one of these two
  dqn_space:
    - {key: dqn.learning_rate, low: 0.0001, high: 0.005, log: true}
    - {key: dqn.discount, low: 0.9, high: 0.995}
    - {key: dqn.n_step, low: 1, high: 10}
    - {key: dqn.batch, choices: [64, 128, 256]}
    - {key: dqn.target_blend, low: 0.003, high: 0.1, log: true}
    - {key: dqn.dueling, choices: [false, true]}
    - {key: dqn.prioritised, choices: [false, true]}
  train_space:
    - {key: train.learning_rate, low: 0.0003, high: 0.01, log: true}
    - {key: train.anneal, low: 0.0, high: 1.0}
    - {key: train.epochs, low: 1, high: 3}

recipes:  # these made the shipped models. A key is one of `train` or `dqn`, unless it names its place.
  imitator:
    dagger_rounds: 0
    reinforce_rounds: 10
    reinforce_steps: 2000000
    entropy: 0.02
    revisit_cost: 0.05
    practice_steps: 2000
    polish_rounds: 1
    validation_grids: 2000
    mix: [{density: 0.37, share: 0.8}]
  window:
    clone_rounds: 10
    dagger_rounds: 0
    grids: 5000
    states: 1
    batch: 512
    reinforce_rounds: 4
    reinforce_rate: 0.0005
    validation_grids: 1000
    mix: [{ends: random-start, share: 4}]
  scout:
    teacher: diagonal
    dagger_rounds: 0
    grids: 2500
    states: 1
    batch: 512
    reinforce_rounds: 16
    reinforce_steps: 2000000
    reinforce_rate: 0.0005
    entropy: 0.03
    lost_cost: 3
    practice_steps: 3000
    validation_grids: 3000
    mix:
      - {ends: random, share: 0.3}
      - {density: 0.35, share: 0.4}
      - {size: 64, ends: random, share: 0.1}
      - {family: rooms, share: 0.04}
      - {family: rooms, ends: random, style: {doors: 0.3}, share: 0.04}
      - {family: caves, share: 0.04}
      - {family: caves, size: 64, ends: random, share: 0.04}
      - {family: traps, ends: random, share: 0.1}
      - {family: warehouse, ends: random, share: 0.02}
      - {family: maze, share: 0.03}
      - {family: maze, ends: random, style: {loops: 0.05}, share: 0.01}
      - {family: maze, ends: random, style: {corridor: 3}, share: 0.02}
  pilot:
    clone_rounds: 12
    grids: 9000
    batch: 8
    learning_rate: 0.006
    anneal: 0.98
    validation_grids: 100
    mix:
      - {density: 0.3, size: 80, ends: random, share: 0.3}
      - {density: 0.15, size: 40x70, share: 0.3}
      - {family: rooms, share: 1.2}
      - {family: rooms, size: 64, ends: random, share: 0.5}
      - {family: rooms, size: 40x70, style: {doors: 0.3}, share: 0.3}
      - {family: rooms, size: 80, style: {doors: 0.9}, share: 0.3}
      - {family: rooms, size: 80, style: {room: 13}, share: 0.1}
      - {family: maze, share: 0.3}
      - {family: maze, size: 64, style: {corridor: 2, loops: 0.1}, share: 0.15}
      - {family: maze, size: 40x70, style: {corridor: 4}, share: 0.1}
      - {family: caves, share: 0.5}
      - {family: caves, size: 80, ends: random, style: {rock: 0.45}, share: 0.3}
      - {family: warehouse, share: 0.3}
      - {family: warehouse, size: 40x70, ends: random, share: 0.25}
      - {family: traps, share: 0.3}
      - {family: traps, size: 64, ends: random, share: 0.25}
  fog:
    inputs: scout
    dense: [128, 64]
    n_step: 3
    steps: 1500000
    environments: 128
    replay: 50000
    warm_up: 5000
    update_every: 64
    discount: 0.95
    reward_scale: 0.2
    target_blend: 0.03
    epsilon_halving: 10000
    validation_episodes: 1000
    train.practice_steps: 400
  picture:
    family: monotone
    inputs: ahead
    convolutions: [[16, 3], [8, 3]]
    dense: [128]
    prioritised: true
    n_step: 1
    steps: 1500000
    rounds: 10
    environments: 256
    warm_up: 5000
    update_every: 64
    discount: 0.95
    reward_scale: 0.01
    loss: squared
    learning_rate: 0.002
    anneal: 1
    target_blend: 0.05
    epsilon_halving: 10000
    validation_episodes: 5000
    train.mix:
      - {ends: random-start, density: 0.2, share: 2}
      - {ends: random-start, density: 0.28, share: 1}
      - {size: 50, ends: random-start, density: 0.18, share: 0.5}
      - {size: 20x70, ends: random-start, density: 0.15, share: 0.5}
      - {size: 25x60, density: 0.15, share: 0.3}
  banana:
    frames: 3
    previous_action: true
    categorical: true
    atoms: 21
    return_range: [-1, 5]
    steps: 500000
    warm_up: 1000
    discount: 0.95
    epsilon_halving: 3000
    validation_episodes: 300
  dots:
    inputs: prepared
    dense: [1024, 1024]
    double: false
    dueling: false
    hold: 4
    n_step: 3
    steps: 900000
    rounds: 6
    environments: 64
    sparring: 0.7
    warm_up: 5000
    update_every: 64
    batch: 256
    discount: 0.9
    step_reward: false
    reward_scale: 100
    reward_clip: 8
    penalty_clip: 3
    learning_rate: 0.0003
    anneal: 1
    epsilon_halving: 10000
    play_epsilon: 0.005
    validation_episodes: 300

presets:  # NAME-RECIPE, where there is one, stands for NAME when an agent with that recipe trains
  quick:                  # a network to race within a minute or two
    train:
      clone_rounds: 2
      dagger_rounds: 0
      grids: 800
      reinforce_rounds: 5
      reinforce_steps: 250000
      polish_steps: 10000
      validation_grids: 200
  imitation:              # cloning and DAgger alone, on every input
    train:
      mix: []
      clone_rounds: 2
      dagger_rounds: 8
      reinforce_rounds: 0
      polish_rounds: 0
      grids: 500
      states: 1
      batch: 128
      learning_rate: 0.0004
      validation_grids: 100
  published:              # the published recipe, with its dead ends: 6 epochs of cloning on 400 grids, by SGD
    train:
      masked: false
      mix: []
      clone_rounds: 1
      dagger_rounds: 0
      reinforce_rounds: 0
      polish_rounds: 0
      grids: 400
      epochs: 6
      batch: 32
      optimizer: sgd
      learning_rate: 0.01
      validation_grids: 300
  quick-picture:
    dqn: {steps: 300000, rounds: 5, validation_episodes: 1000}
  published-picture:      # the whole picture, from every free cell of 200 games
    train: {mix: []}
    dqn:
      inputs: picture
      fixed_maps: 200
      convolutions: [[10, 2], [20, 2]]
      dense: [100]
      double: false
      dueling: false
      prioritised: false
      steps: 200000
      environments: 64
      replay: 20000
      warm_up: 2000
      update_every: 32
      batch: 64
      discount: 0.9
      learning_rate: 0.001
      anneal: 0.9
      target_every: 100
      target_blend: 1
      epsilon_floor: 0.1
      validation_episodes: 500
  quick-fog:
    dqn: {steps: 500000, rounds: 5, validation_episodes: 200}
  quick-dots:             # narrow networks
    dqn: {dense: [128, 128], steps: 400000, rounds: 5, learning_rate: 0.001, validation_episodes: 50}
  quick-banana:           # 250 episodes' worth of steps
    dqn:
      dense: [128, 64]
      double: false
      dueling: false
      atoms: 11
      steps: 75000
      environments: 32
      update_every: 32
      learning_rate: 0.002
      target_blend: 0.04
      validation_episodes: 100
  published-banana:       # 600 episodes
    dqn:
      frames: 1
      previous_action: false
      dense: [512]
      head: 128
      double: false
      dueling: true
      prioritised: true
      n_step: 1
      categorical: false
      steps: 180000
      rounds: 12
      environments: 4
      replay: 50000
      warm_up: 32
      update_every: 4
      batch: 32
      discount: 0.99
      loss: squared
      learning_rate: 0.0005
      anneal: 0
      target_blend: 0.001
      epsilon_halving: 41500  # 0.995 an episode
      epsilon_floor: 0.01
  published-dots:         # 200 full games
    dqn:
      inputs: observation
      hold: 1
      sparring: 0
      n_step: 1
      steps: 200000
      environments: 16
      replay: 100000
      warm_up: 500
      update_every: 16
      batch: 500
      step_reward: true
      reward_scale: 1
      reward_clip: null
      penalty_clip: null
      loss: squared
      learning_rate: 0.001
      anneal: 0
      target_blend: 1         # no slow copy
      epsilon_halving: 69300  # exp(-0.01) a game
      epsilon_floor: 0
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
    recipe: imitator
    network: {dense: [100, 64, 16]}
  p1-cnn:
    sensor: sight
    policy: network
    teacher: p1-teacher
    about: The published convolutional network for Project 1
    recipe: imitator
    network:
      convolutions: {grid: [4, 5], position: [2, 5], local: [3, 3]}  # input: [filters, side]
      dense: [100, 64]
  p2-nn:
    sensor: count
    policy: network
    teacher: p2-teacher
    about: The published dense network for Project 2
    recipe: imitator
    network: {dense: [100, 64, 16]}
  p2-cnn:
    sensor: count
    policy: network
    teacher: p2-teacher
    about: The published convolutional network for Project 2
    recipe: imitator
    network:
      convolutions: {grid: [4, 5], position: [2, 5], local: [3, 3], sense: [8, 5]}
      dense: [100, 64]
  window-cnn:
    sensor: sight
    policy: network
    teacher: p1-teacher
    about: Classifies the 9x9 window round it
    recipe: window
    network: {inputs: window, window: 9, visits: true, convolutions: {window: [64, 4]}, dense: [64, 64]}
  p1-scout:
    sensor: sight
    policy: network
    teacher: p1-teacher
    about: Our own network, for any size, goal and family; no search
    recipe: scout
    network: {inputs: scout, dense: [192, 128, 64]}
  p2-scout:
    sensor: count
    policy: network
    teacher: p2-teacher
    about: Our own network, for any size, goal and family; no search
    recipe: scout
    network: {inputs: scout, dense: [192, 128, 64]}
  p1-pilot:
    sensor: sight
    policy: pilot
    teacher: p1-teacher
    about: "Hybrid: a network predicts hidden walls and search plans on them"
    recipe: pilot
    network: {inputs: pilot, dense: [32, 32]}
  p2-pilot:
    sensor: count
    policy: pilot
    teacher: p2-teacher
    about: "Hybrid: a network predicts hidden walls and search plans on them"
    recipe: pilot
    network: {inputs: pilot, dense: [32, 32]}
  p1-dqn: {sensor: sight, policy: dqn, teacher: p1-teacher, recipe: fog, about: "Q-learning in the fog, from reward alone"}
  image-dqn: {sensor: full, policy: dqn, teacher: oracle, recipe: picture, about: "Sees the picture; moves right or down"}
  oracle: {sensor: full, policy: teacher, about: "Sees everything and takes the shortest path"}
  human: {sensor: sight, policy: human, teacher: p1-teacher, about: "You, with the arrow keys"}

games:  # the other arenas. `agents` run in --eval, and `watch` in the window.
  banana:
    agents: [random, scripted, banana-dqn]
    watch: [banana-dqn, scripted]
    roster:
      random: {policy: random, about: "Any action"}
      scripted: {policy: scripted, about: "Follows its rays to the nearest yellow banana"}
      banana-dqn: {policy: dqn, recipe: banana, about: "A Q-network"}
      human: {policy: human, about: "You, with the keys"}
  dots:
    agents: [dots-red, dots-yellow]
    watch: [dots-red, dots-yellow]
    roster:
      random: {policy: random, about: "Any move"}
      scripted: {policy: scripted, about: "Heads for the nearest dot in sight"}
      dots-red: {policy: dqn, recipe: dots, seat: red, about: "The published wide network, trained as red"}
      dots-yellow: {policy: dqn, recipe: dots, seat: yellow, about: "The published wide network, trained as yellow"}
      human: {policy: human, about: "You, with the keys"}
