"""Whose token a request carries, and under which address the app may be reached."""

import hashlib
import hmac
import os
import re
import secrets
from functools import cache
from urllib.parse import urlencode

from platformdirs import user_state_path

from ecs_core.files import atomic
from ecs_core.workspace import Workspace, team
from ecs_core.workspace.team import Viewer

_tickets: list[str] = []


def owner_token(workspace: Workspace) -> str:
    """`ECS_TOKEN`, or one that outlasts a restart, so that open tabs can still save.

    It is derived from a secret in the user's own folder: a copy of the workspace holds no token.
    """
    derived = os.environ.get("ECS_TOKEN")
    return derived or hmac.new(_secret(), os.fsencode(workspace.root), "sha256").hexdigest()[:40]


def ticket() -> str:
    """A stand-in for the owner's token that works once: others can read a browser's arguments."""
    _tickets.append(secrets.token_urlsafe(24))
    return _tickets[-1]


def redeem(workspace: Workspace, token: str) -> str:
    """The owner's token for an unused ticket; any other token as it is."""
    if token not in _tickets:
        return token
    _tickets.remove(token)
    return owner_token(workspace)


def identify(workspace: Workspace, token: str) -> Viewer | None:
    """`None` for a wrong or withdrawn token."""
    if hmac.compare_digest(token.encode(), owner_token(workspace).encode()):
        return team.owner(workspace)
    return team.by_token(workspace, token)


def cookie_name(workspace: Workspace) -> str:
    """Cookies ignore the port, so each workspace has its own name."""
    return f"ecs-{hashlib.sha256(os.fsencode(workspace.root)).hexdigest()[:12]}"


def is_loopback(host: str) -> bool:
    """Whether a `Host` header names this computer."""
    return bool(re.fullmatch(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", host.lower()))


def public_url() -> str:
    """Where an HTTPS proxy offers the app to others; empty unless the owner chose that."""
    return os.environ.get("ECS_PUBLIC_URL", "").lower().rstrip("/").removesuffix(":443")


def link(port: int, token: str) -> str:
    """The address that lets the token's holder in."""
    return f"{public_url() or f'http://127.0.0.1:{port}'}/?{urlencode({'token': token})}"


@cache
def _secret() -> bytes:
    path = user_state_path("ecs-studio") / "secret"
    if not path.exists():
        with atomic(path) as partial:
            partial.touch(0o600)
            partial.write_bytes(secrets.token_bytes(32))
    return path.read_bytes()
