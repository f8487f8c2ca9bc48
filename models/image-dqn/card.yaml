format: fogwalk-model
version: 1
agent: image-dqn
arena: grid
command: fogwalk --headless --train image-dqn --workers 1
seed: 0
weights: 68267
training_seconds: 842.0
threads: 1
scores: {maps: 5000, solved: 0.9984, steps: 51.12, teacher: oracle, teacher_steps: 48.0}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: 67d1cbd1a7d22e65e48171e6b660ded8093f2eb95f8fd21cb05ef1c62561cb14
sensor: full
teacher: oracle
network:
  inputs: ahead
  window: 9
  visits: false
  convolutions: {}
  dense: [128]
masked: false
size: null
corners: false
corner_goal: true
dqn:
  inputs: ahead
  frames: 1
  previous_action: false
  hold: 1
  convolutions:
  - [16, 3]
  - [8, 3]
  dense: [128]
  head: 0
  dropout: 0.0
  double: true
  dueling: true
  prioritised: true
  n_step: 1
  noisy: false
  categorical: false
  atoms: 51
  return_range: [-2.0, 8.0]
  steps: 1500000
  rounds: 10
  environments: 256
  replay: 100000
  warm_up: 5000
  update_every: 64
  batch: 128
  discount: 0.95
  reward_scale: 0.01
  reward_clip: null
  loss: squared
  learning_rate: 0.002
  anneal: 1.0
  target_every: 1
  target_blend: 0.05
  epsilon_halving: 10000
  epsilon_floor: 0.03
  play_epsilon: 0.03
  validation_episodes: 5000
  fixed_maps: 0
