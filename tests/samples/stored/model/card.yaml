format: fogwalk-model
version: 1
agent: window-cnn
sensor: sight
teacher: p1-teacher
network:
  inputs: window
  window: 5
  visits: true
  convolutions:
    window: [8, 4]
  dense: [16]
masked: true
size: [8, 8]
corners: false
corner_goal: true
command: 'fogwalk --headless --workers 1 --train window-cnn --size 8 --preset quick --set train.reinforce_rounds=0 --set train.grids=300 --set train.batch=64 --set train.validation_grids=20 --set ''roster.window-cnn.network={window:
  5, dense: [16], convolutions: {window: [8, 4]}}'''
seed: 0
training_seconds: 6.0
threads: 1
scores: {maps: 20, solved: 0.8, steps: 413.8, teacher: p1-teacher, teacher_steps: 18.5}
versions: {fogwalk: 0.1.0, python: 3.11.7, numpy: 2.4.6, numba: 0.68.1, ai-edge-litert: 2.4.1, tensorflow: 2.22.1, keras: 3.16.0}
sha256: 499085d2635c0a1a5e5d0858fdda15bf4f00432c62aa3c6e7ad58a6757bf5c3c
