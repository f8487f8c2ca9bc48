format: fogwalk-model
version: 1
agent: p1-nn
sensor: sight
teacher: p1-teacher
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
command: fogwalk --headless --train p1-nn --workers 1
seed: 0
training_seconds: 305.0
threads: 1
scores: {maps: 2000, solved: 0.999, steps: 188.87, teacher: p1-teacher, teacher_steps: 180.53}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: 3e11cd3d28ab2cd82dc731dae03ce6f6fc9b8bb54c7d835116b15a50960768a3
