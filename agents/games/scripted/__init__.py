"""Each game's scripted baseline: a module named after it, whose `act` sees only what a network would."""
