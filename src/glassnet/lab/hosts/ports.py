"""Taking a port, for the installed lab and for sharing a site."""

import socket


def listen(host: str, port: int | None, usual: int) -> socket.socket:
    """With no port named, it takes the usual one, or else any that is free."""
    try:
        listener = socket.create_server((host, usual if port is None else port))
    except OSError:
        if port is not None:
            raise
        listener = socket.create_server((host, 0))
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
