"""The model providers that a gateway may reach."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Upstream:
    host: str
    port: int = 443
    tls: bool = True
    path: str = ""
    """Only this path, and those beneath it, are reached. It has no slash at its end."""
    name: str | None = None
    """The first segment of its path at the gateway, which the provider does not see."""

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == (443 if self.tls else 80) else f"{host}:{self.port}"

    @property
    def gateway_path(self) -> str:
        return f"/{self.name}{self.path}" if self.name else self.path
