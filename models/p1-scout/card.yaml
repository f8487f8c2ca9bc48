format: fogwalk-model
version: 1
agent: p1-scout
sensor: sight
teacher: p1-teacher
network:
  inputs: scout
  window: 9
  visits: false
  convolutions: {}
  dense: [192, 128, 64]
masked: true
size: null
corners: false
command: fogwalk --headless --train p1-scout --workers 1
seed: 0
training_seconds: 1252.0
threads: 1
scores: {maps: 3000, solved: 0.999, steps: 163.2, teacher: p1-diagonal, teacher_steps: 156.63}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: e502ecacc4b2c8e1214babca35c8b07e3c1970973b4953a279d7fc820b58f3c5
