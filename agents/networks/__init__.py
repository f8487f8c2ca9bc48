"""Trained networks at work: their inputs, their files and how they are run. No TensorFlow here."""
