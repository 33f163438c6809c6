"""Who is signed in. In the database, so that every replica knows, and signing out ends it on all of them."""

import hashlib
import secrets
import time
from collections.abc import Sequence

import sqlalchemy as sql

from passmuster.review.store.database import Database
from passmuster.review.store.tables import sessions


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, name: str, groups: Sequence[str], seconds: int) -> str:
        token = secrets.token_urlsafe(32)
        values = {"key": _key(token), "name": name, "groups": list(groups), "expires": int(time.time()) + seconds}
        with self._database.writing() as connection:
            connection.execute(sessions.insert().values(values))
        return token

    def find(self, token: str) -> tuple[str, list[str]] | None:
        """The name and the groups."""
        live = (sessions.c.key == _key(token), sessions.c.expires > int(time.time()))
        with self._database.reading() as connection:
            found = connection.execute(sql.select(sessions.c.name, sessions.c.groups).where(*live)).first()
        return (found.name, found.groups) if found else None

    def end(self, token: str) -> None:
        with self._database.writing() as connection:
            connection.execute(sessions.delete().where(sessions.c.key == _key(token)))


def _key(token: str) -> bytes:
    """Whoever reads the database cannot sign in with what is there."""
    return hashlib.sha256(token.encode(errors="replace")).digest()
