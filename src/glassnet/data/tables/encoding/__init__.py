"""From columns that have been read to a network's inputs."""
