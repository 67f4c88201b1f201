import gc
import socket

import uvicorn
from django.conf import settings
from django.urls import get_resolver

from config.asgi import application
from config.web import capacity


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Answer the waiting polls first. uvicorn waits for them before it notifies the application.
        application.stop()
        await super().shutdown(sockets)


def run(listener: socket.socket) -> None:
    config = uvicorn.Config(
        application,
        lifespan="on",
        loop="asyncio",  # uvloop would not call the listener's `accept`
        http="h11",  # httptools has no header size limit, and drops the body from Java's client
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
    gc.freeze()  # so that full garbage collections skip the imported objects
    gc.set_threshold(20_000)  # collect seldom, as most objects are freed when their request ends
    server, most = Server(config), capacity.most_connections() - capacity.SPARE_CONNECTIONS
    application.room = lambda: most - len(server.server_state.connections)
    server.run([capacity.LimitedListener(fileno=listener.detach())])
