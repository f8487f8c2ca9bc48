format: fogwalk-model
version: 1
agent: p1-cnn
sensor: sight
teacher: p1-teacher
network:
  inputs: published
  window: 9
  visits: false
  convolutions:
    grid: [4, 5]
    position: [2, 5]
    local: [3, 3]
  dense: [100, 64]
masked: true
size: [50, 50]
corners: true
corner_goal: true
command: fogwalk --headless --train p1-cnn --workers 1
seed: 0
training_seconds: 283.0
threads: 1
scores: {maps: 2000, solved: 0.9985, steps: 182.25, teacher: p1-teacher, teacher_steps: 180.53}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: f805b16d5a42d1e73a5090e8283ed7f2795c3b04ac1286b90820c5fec0189e83
