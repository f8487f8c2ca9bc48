"""Gymnasium environments, which `import fogwalk` registers, and PettingZoo ones."""
