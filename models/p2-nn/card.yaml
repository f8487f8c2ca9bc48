format: fogwalk-model
version: 1
agent: p2-nn
sensor: count
teacher: p2-teacher
network:
  inputs: published
  window: 9
  visits: false
  convolutions: {}
  dense: [100, 64, 16]
masked: true
size: [50, 50]
corners: true
corner_goal: true
command: fogwalk --headless --train p2-nn --workers 1
seed: 0
training_seconds: 290.0
threads: 1
scores: {maps: 2000, solved: 0.997, steps: 248.68, teacher: p2-teacher, teacher_steps: 230.32}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: 0ef4b58d62dd38e2d06319506a2e061fbfb643f06ae83b3ec53010b288a56918
