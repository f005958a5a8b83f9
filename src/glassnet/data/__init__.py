"""From files and raw values to arrays, and from outputs back to answers."""
