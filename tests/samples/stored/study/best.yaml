# The settings of trial 1, for --train banana-dqn --config best.yaml
arena: banana
seed: 0
dqn:
  inputs: observation
  frames: 1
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
  categorical: false
  atoms: 51
  return_range: [-2.0, 8.0]
  steps: 6000
  rounds: 3
  environments: 16
  replay: 100000
  warm_up: 500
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
  epsilon_halving: 1000
  epsilon_floor: 0.03
  play_epsilon: 0.03
  validation_episodes: 10
games:
  banana:
    roster:
      banana-dqn: {policy: dqn, about: A Q-network, recipe: banana, seat: null}
