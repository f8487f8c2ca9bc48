format: fogwalk-model
version: 1
agent: p1-pilot
sensor: sight
teacher: p1-teacher
network:
  inputs: pilot
  window: 9
  visits: false
  convolutions: {}
  dense: [32, 32]
masked: true
size: null
corners: false
command: fogwalk --headless --train p1-pilot --workers 1
seed: 0
training_seconds: 386.0
threads: 1
scores: {maps: 100, solved: 1.0, steps: 159.3, teacher: p1-teacher, teacher_steps: 181.32}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: a50f705f39039baf6b11e4f21172c671b6dec7fc3bb9ce84ba18297809dcc812
