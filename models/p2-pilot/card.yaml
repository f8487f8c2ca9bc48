format: fogwalk-model
version: 1
agent: p2-pilot
sensor: count
teacher: p2-teacher
network:
  inputs: pilot
  window: 9
  visits: false
  convolutions: {}
  dense: [32, 32]
masked: true
size: null
corners: false
command: fogwalk --headless --train p2-pilot --workers 1
seed: 0
training_seconds: 503.0
threads: 1
scores: {maps: 100, solved: 1.0, steps: 201.73, teacher: p2-teacher, teacher_steps: 232.02}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: e4d5452ce7c05e60a4df8f99f1c3a84b8d86012a42244c8db18af7309256c900
