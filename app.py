"""ECS Studio. Start it with `ecs app` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from ecs_core.web import navigation
from ecs_core.web.serving import server


def main() -> None:
    navigation.run(Path(__file__).parent / "pages")


app = st.App(
    main,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
    exception_handlers=server.EXCEPTION_HANDLERS,
    lifespan=server.lifespan,
    on_script_error=navigation.show_error,
)
