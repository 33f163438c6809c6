"""Who may call, and for which namespaces."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from passmuster.authored.documents import read_model
from passmuster.authored.strict import StrictModel
from passmuster.call.refusal import Refusal
from passmuster.errors import InputError


@dataclass(frozen=True, slots=True)
class Caller:
    name: str
    namespaces: frozenset[str] | None = None
    """None is every namespace."""
    sets_results: bool = False


ANYONE = Caller("anonymous")


class _Entry(StrictModel):
    token_file: Path | None = Field(None, description="A file of bearer tokens, one a line.")
    common_name: str | None = Field(None, min_length=1, description="That of its client certificate.")
    namespaces: frozenset[str] | None = Field(None, min_length=1, description="It may call for these only.")
    sets_results: bool = Field(False, description="It writes `assertion_results` in request bodies itself.")

    @model_validator(mode="before")
    @classmethod
    def _blank_is_not_all(cls, data: Any) -> Any:
        """Elsewhere a key with nothing after it is not set, which here would open every namespace."""
        return data | {"namespaces": []} if isinstance(data, dict) and data.get("namespaces", ()) is None else data

    @model_validator(mode="after")
    def _has_credential(self) -> Self:
        if not self.token_file and not self.common_name:
            raise ValueError("give a `tokenFile`, a `commonName` or both")
        return self


class _CallersFile(StrictModel):
    callers: dict[str, _Entry]


@dataclass(frozen=True)
class Access:
    required: bool = False
    by_token: Mapping[bytes, Caller] = field(default_factory=dict)
    """By digest, so that the time of a look-up says nothing about a token."""
    by_common_name: Mapping[str, Caller] | None = None
    """None admits every certificate that the client CA has signed."""

    @classmethod
    def from_path(cls, path: Path) -> "Access":
        by_token: dict[bytes, Caller] = {}
        by_common_name: dict[str, Caller] = {}
        for name, entry in read_model(_CallersFile, path).callers.items():
            caller = Caller(name, entry.namespaces, entry.sets_results)
            tokens = _read_tokens(path.parent / entry.token_file) if entry.token_file else []
            holders = [by_token.setdefault(_digest(token), caller) for token in tokens]
            if entry.common_name:
                holders.append(by_common_name.setdefault(entry.common_name, caller))
            if other := next((holder for holder in holders if holder is not caller), None):
                raise InputError(f"{path}: the callers {other.name!r} and {name!r} have the same credential")
        return cls(True, by_token, by_common_name)

    def identify(self, authorization: str | None, common_name: str | None) -> Caller:
        """`common_name` is that of a verified client certificate. A token, if there is one, decides."""
        if not self.required:
            return ANYONE
        if authorization and self.by_token:
            scheme, _, token = authorization.partition(" ")
            if scheme.lower() == "bearer" and (caller := self.by_token.get(_digest(token.strip()))):
                return caller
            raise Refusal("unauthenticated", "the bearer token is not known")
        if common_name is None:
            raise Refusal("unauthenticated", "send `authorization: Bearer TOKEN`, or a client certificate")
        if self.by_common_name is None:
            return Caller(common_name)
        if caller := self.by_common_name.get(common_name):
            return caller
        raise Refusal("unauthenticated", f"no caller is declared with the common name {common_name!r}")


def _read_tokens(path: Path) -> list[str]:
    try:
        tokens = [line.strip() for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if not tokens:
        raise InputError(f"{path}: holds no token")
    return tokens


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
