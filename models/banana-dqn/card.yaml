format: fogwalk-model
version: 1
agent: banana-dqn
arena: banana
command: fogwalk --headless --train banana-dqn --workers 1
seed: 0
weights: 44905
training_seconds: 384.0
threads: 1
scores: {episodes: 300, score: 19.657}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: 0f74318c00865f017b6c1541fe6cbae308c1783ba3bbba7ed1f72455a7f01ccf
seat: collector
dqn:
  inputs: observation
  frames: 3
  previous_action: true
  hold: 1
  convolutions: []
  dense: [128, 128]
  head: 0
  dropout: 0.0
  double: true
  dueling: true
  prioritised: false
  n_step: 5
  noisy: false
  categorical: true
  atoms: 21
  return_range: [-1.0, 5.0]
  steps: 500000
  rounds: 10
  environments: 16
  replay: 100000
  warm_up: 1000
  update_every: 16
  batch: 128
  discount: 0.95
  step_reward: true
  reward_scale: 1.0
  reward_clip: null
  loss: huber
  learning_rate: 0.001
  anneal: 0.9
  target_every: 1
  target_blend: 0.02
  epsilon_halving: 3000
  epsilon_floor: 0.03
  play_epsilon: 0.03
  validation_episodes: 300
  fixed_maps: 0
