"""What the lab remembers: a project, its workspaces and their runs."""
