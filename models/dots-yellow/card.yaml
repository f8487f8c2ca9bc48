format: fogwalk-model
version: 1
agent: dots-yellow
arena: dots
command: fogwalk --headless --train dots-red --workers 1
seed: 0
weights: 1429508
training_seconds: 2567.0
threads: 1
scores: {episodes: 300, score: 95.837, wins: 0.623}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: f7003e3f6cabfa615a685232572bb9a1d17c215ccb05dcb0ae2b801676e9bea7
seat: yellow
dqn:
  inputs: prepared
  frames: 1
  previous_action: false
  hold: 4
  convolutions: []
  dense: [1024, 1024]
  head: 0
  dropout: 0.0
  double: false
  dueling: false
  prioritised: false
  n_step: 3
  noisy: false
  categorical: false
  atoms: 51
  return_range: [-2.0, 8.0]
  steps: 900000
  rounds: 6
  environments: 64
  sparring: 0.7
  replay: 100000
  warm_up: 5000
  update_every: 64
  batch: 256
  discount: 0.9
  step_reward: false
  reward_scale: 100.0
  reward_clip: 8.0
  penalty_clip: 3.0
  loss: huber
  learning_rate: 0.0003
  anneal: 1.0
  target_every: 1
  target_blend: 0.02
  epsilon_halving: 10000
  epsilon_floor: 0.03
  play_epsilon: 0.005
  validation_episodes: 300
  fixed_maps: 0
