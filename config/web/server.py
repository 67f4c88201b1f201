import gc
import socket

import uvicorn
from django.conf import settings
from django.urls import get_resolver

from config.asgi import application
from config.web import capacity, protocols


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
        http=protocols.HttpProtocol,  # on h11, as httptools has no limit on the size of headers
        ws=protocols.WebSocketProtocol,
        ws_max_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        ws_per_message_deflate=False,  # it costs CPU for each move, and memory for each socket
        ws_ping_interval=settings.IDLE_SECONDS,
        ws_ping_timeout=settings.IDLE_SECONDS,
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
