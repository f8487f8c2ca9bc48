format: fogwalk-model
version: 1
agent: p2-cnn
sensor: count
teacher: p2-teacher
network:
  inputs: published
  window: 9
  visits: false
  convolutions:
    grid: [4, 5]
    position: [2, 5]
    local: [3, 3]
    sense: [8, 5]
  dense: [100, 64]
masked: true
size: [50, 50]
corners: true
corner_goal: true
command: fogwalk --headless --train p2-cnn --workers 1 --set train.teacher=diagonal
seed: 0
training_seconds: 460.0
threads: 1
scores: {maps: 2000, solved: 0.9975, steps: 244.82, teacher: p2-diagonal, teacher_steps: 201.88}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: 3360c878a1b626ce893a2cd2c6388bdc0a97f5cd4891f5308db87639f773f280
