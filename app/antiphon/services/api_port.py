"""The socket that the API listens on, which only this computer can reach."""

import errno
import os
import socket

from antiphon.core.errors import AntiphonError

_LOOPBACK = "127.0.0.1"


def listen_on(port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        return socket.create_server((_LOOPBACK, port), backlog=socket.SOMAXCONN)
    except OverflowError:
        reason = "ports go from 0 to 65535"
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise AntiphonError(
                "Port {port} is in use by another program.",
                "Choose another port, or close that program.",
                port=port,
            ) from None
        reason = os.strerror(error.errno or 0)
    raise AntiphonError(
        "Port {port} cannot be opened: {reason}.", "Choose another port.", port=port, reason=reason
    )


def base_address(port: int) -> str:
    return f"http://{_LOOPBACK}:{port}/v1"
