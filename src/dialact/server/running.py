"""Listening on a port, and stopping gracefully."""

import logging
import os
import signal
import socket

import uvicorn

from dialact.errors import InputError
from dialact.server.app import create_app
from dialact.server.settings import Settings

log = logging.getLogger("dialact")


def serve(settings: Settings) -> None:
    app = create_app(settings)
    config = uvicorn.Config(
        app,
        lifespan="on",
        log_level="warning",  # below this, uvicorn logs addresses and query strings
        proxy_headers=False,
        server_header=False,
        ws_max_size=settings.limits.message_bytes,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=settings.limits.grace_seconds,  # type: ignore[arg-type]
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again when it is done, which would end the process before uploads are deleted.
    previous = {
        number: signal.signal(number, server.handle_exit) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        with _listen(settings.host, settings.port) as listener:
            host = f"[{settings.host}]" if ":" in settings.host else settings.host
            address = f"http://{host}:{listener.getsockname()[1]}"
            log.info("Listening on %s (the API is at %s/docs). Ctrl-C stops.", address, address)
            for model in app.state.service.tagger, app.state.service.router:
                log.info("%s", model.card.credit)
            server.run([listener])
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(f"can't listen on {host}, port {port}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a small reply can wait 40 ms
    return listener
