format: fogwalk-model
version: 1
agent: window-cnn
sensor: sight
teacher: p1-teacher
network:
  inputs: window
  window: 9
  visits: true
  convolutions:
    window: [64, 4]
  dense: [64, 64]
masked: true
size: [50, 50]
corners: false
corner_goal: true
command: fogwalk --headless --train window-cnn --workers 1
seed: 0
training_seconds: 434.0
threads: 1
scores: {maps: 1000, solved: 0.995, steps: 194.32, teacher: p1-teacher, teacher_steps: 180.65}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: 4cea541b6da5dee4a289a0f72175a3112cfcba85a7258cb530312c94e3453a8b
