"""Gymnasium environments. `import fogwalk` registers them."""
