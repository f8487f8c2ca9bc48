"""`--tune`: a search for the settings that train an agent best."""
