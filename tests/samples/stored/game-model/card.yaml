format: fogwalk-model
version: 1
agent: banana-dqn
arena: banana
command: fogwalk --headless --train banana-dqn --set 'dqn.dense=[32]' --set dqn.steps=30000 --set dqn.rounds=1 --set dqn.validation_episodes=20 --workers 1
seed: 0
weights: 1509
training_seconds: 13.0
threads: 1
scores: {episodes: 20, score: 9.75}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: d0178fb461ad4c1754d8d2c4a126bf3b2cfb8f81147cda94531e458672ad9f92
seat: collector
dqn:
  inputs: observation
  frames: 1
  previous_action: true
  hold: 1
  convolutions: []
  dense: [32]
  head: 0
  dropout: 0.0
  double: true
  dueling: true
  prioritised: false
  n_step: 5
  noisy: false
  categorical: false
  atoms: 51
  return_range: [-2.0, 8.0]
  steps: 30000
  rounds: 1
  environments: 16
  replay: 100000
  warm_up: 2000
  update_every: 16
  batch: 128
  discount: 0.97
  reward_scale: 1.0
  reward_clip: null
  loss: huber
  learning_rate: 0.001
  anneal: 0.9
  target_every: 1
  target_blend: 0.02
  epsilon_halving: 5000
  epsilon_floor: 0.03
  play_epsilon: 0.03
  validation_episodes: 20
  fixed_maps: 0
