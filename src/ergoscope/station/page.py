"""The station's full-screen page."""

import socket
import threading
from contextlib import ExitStack
from typing import Any

from ergoscope.assessments.methods.reba import REBA
from ergoscope.station.loop import LiveLoop
from ergoscope.video.decode import fit
from ergoscope.video.encode import jpeg


def serve_page(station: LiveLoop, host: str, port: int, stack: ExitStack) -> None:
    import uvicorn
    from fastapi import Response
    from fastapi.responses import HTMLResponse

    from ergoscope.web.guard import LOOPBACK, guarded_app, page

    app = guarded_app(any_host=host not in LOOPBACK)
    app.get("/", response_class=HTMLResponse)(lambda: page("station.html"))

    @app.get("/now")
    def now() -> dict[str, Any]:
        seconds = station.alerts.seconds_by_score
        return station.board.current.as_dict() | {
            "recent_s": [sum(seconds[level.first : level.last + 1]) for level in REBA.levels]
        }

    @app.get("/picture")
    def picture() -> Response:
        image = station.pose.picture() if station.pose else None
        return Response(status_code=204) if image is None else Response(jpeg(fit(image, 960)), media_type="image/jpeg")

    listener = stack.enter_context(socket.create_server((host, port)))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    stack.callback(thread.join, 3)
    stack.callback(setattr, server, "should_exit", True)
