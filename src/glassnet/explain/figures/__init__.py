"""Matplotlib figures. Call each inside `style.drawing()`, which keeps users' names plain text."""
