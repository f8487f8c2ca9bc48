"""Maps: what one is, how they are generated, and how they are read and saved."""
