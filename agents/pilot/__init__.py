"""The hybrids: a network predicts what the fog hides, and a search plans on the prediction."""
