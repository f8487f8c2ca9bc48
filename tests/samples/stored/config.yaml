size: 8x12
seed: 5
density: 0.25
agents: [p1-teacher, p2-solver]
planner:
  heuristic: manhattan
