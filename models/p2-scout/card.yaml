format: fogwalk-model
version: 1
agent: p2-scout
sensor: count
teacher: p2-teacher
network:
  inputs: scout
  window: 9
  visits: false
  convolutions: {}
  dense: [192, 128, 64]
masked: true
size: null
corners: false
corner_goal: false
command: fogwalk --headless --train p2-scout --workers 1
seed: 0
training_seconds: 1220.0
threads: 1
scores: {maps: 3000, solved: 0.99967, steps: 208.64, teacher: p2-diagonal, teacher_steps: 202.11}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: b7f9007c12ea7a549c5f38096c35dbb83a87979b42ac3c16e103995240a18c03
