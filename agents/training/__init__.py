"""Making networks: datasets, layers and the trainer."""
