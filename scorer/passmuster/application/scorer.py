"""The engine in your own process."""

from pathlib import Path
from typing import Any

from passmuster.application.judging import Judging
from passmuster.application.local_session import LocalSession
from passmuster.engine import drive
from passmuster.engine.compile import Environment
from passmuster.engine.decision import Decision
from passmuster.engine.engine import Engine
from passmuster.formats.objects.convert import score_fields
from passmuster.outside.declarations import Declarations
from passmuster.policy.files import Paths, load
from passmuster.scheduling.lanes import off_loop
from passmuster.score_request import Exchange

TIMEOUT = 60.0


class Scorer(Judging):
    """Judges responses by the policies in files. One scorer can serve any number of threads and tasks.

    Unlike a server, it waits for audit and shadow results, and returns them too.
    """

    def __init__(self, engine: Engine, timeout: float = TIMEOUT) -> None:
        self.engine = engine
        self.timeout = timeout

    @classmethod
    def from_path(
        cls,
        path: Paths,
        *,
        providers: str | Path | None = None,
        timeout: float = TIMEOUT,
        run_code: bool = False,
    ) -> "Scorer":
        """Load files or folders of policies, or raise PolicyError.

        `providers` is the file that declares model providers. A model check that takes more than `timeout`
        seconds is an error. `run_code` runs the bodies of `python`, `javascript` and `webhook` assertions.
        """
        declarations = Declarations.from_path(providers) if providers else None
        return cls(Engine.compile(load(path), Environment(declarations, run_code=run_code)), timeout)

    def score(self, **request: Any) -> Decision:
        """Judge one response by the policies that match it. A malformed request raises RequestError."""
        return drive.finish(self.engine.evaluate(Exchange(score_fields(request))), self.timeout)

    async def ascore(self, **request: Any) -> Decision:
        """As `score`, with models and large bodies handled off the event loop."""
        exchange = Exchange(score_fields(request))
        await off_loop(exchange.size, exchange.namespace, exchange.read)
        return await drive.afinish(self.engine.evaluate(exchange), self.timeout)

    def rehearse(self, exchange: Exchange) -> Decision:
        """Judge as the offline commands do: by every policy, unless the request sets a namespace."""
        return drive.finish(self.engine.rehearse(exchange), self.timeout)

    def _begin_guard(self, fields: dict[str, Any]) -> LocalSession:
        return LocalSession(self.engine, self.timeout, fields)
