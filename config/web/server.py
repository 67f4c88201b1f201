import gc
import socket

import uvicorn
from django.conf import settings
from django.urls import get_resolver

from config.asgi import application
from config.web import capacity


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Answer the parked polls first. uvicorn would wait for them before it told the application.
        application.stop()
        await super().shutdown(sockets)


def run(listener: socket.socket) -> None:
    config = uvicorn.Config(
        application,
        lifespan="on",
        loop="asyncio",  # uvloop would not call the listener's `accept`
        http="h11",  # httptools limits no header, and drops the body that Java's client sends
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.TRUSTED_PROXIES),
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_keep_alive=75,  # longer than clients keep an idle connection, so they close first
        timeout_graceful_shutdown=3,
    )
    get_resolver().check()  # loads every view now, not during the first request
    gc.freeze()  # or each full collection would walk through all that was imported
    gc.set_threshold(20_000)  # by then most requests have ended, and freed what they made
    server, most = Server(config), capacity.most_connections() - capacity.SPARE_CONNECTIONS
    application.room = lambda: most - len(server.server_state.connections)
    server.run([capacity.LimitedListener(fileno=listener.detach())])
