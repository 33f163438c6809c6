"""The operator's own metrics, read from its parts at each scrape."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from passmuster.cluster.loops import Loop
from passmuster_operator.controller import Controller
from passmuster_operator.status.conditions import CONDITIONS
from passmuster_operator.trust.credentials import Credentials

_PREFIX = "passmuster_operator_"


@dataclass(eq=False)
class OperatorMetrics(Collector):
    controller: Controller
    credentials: Credentials
    loops: Sequence[Loop]
    admissions: Counter[str] = field(default_factory=lambda: Counter(allowed=0, refused=0))

    def collect(self) -> Iterator[Metric]:
        controller = self.controller
        leads = controller.election.term is not None
        yield GaugeMetricFamily(f"{_PREFIX}leader", "1 on the replica that leads.", leads)
        yield GaugeMetricFamily(f"{_PREFIX}scorers", "Live scorers.", len(controller.fleet.serving))
        conditions = controller.status_writer.backlog.conditions
        states = {name.lower(): conditions[name] for name in CONDITIONS if leads}
        yield _family(GaugeMetricFamily, "policies", "Policies and exceptions, on the leader.", "state", states)
        expiries = dict(self.credentials.expiries)
        yield _family(GaugeMetricFamily, "certificate_expiry_timestamp_seconds", "When each ends.", "secret", expiries)
        failures = {loop.name: loop.failures for loop in self.loops}
        yield _family(CounterMetricFamily, "failures", "Steps that failed, and were retried.", "task", failures)
        yield _family(CounterMetricFamily, "admissions", "Resources reviewed.", "result", self.admissions)


def _family(
    kind: type[GaugeMetricFamily | CounterMetricFamily], name: str, text: str, label: str, values: Mapping[str, float]
) -> Metric:
    family = kind(_PREFIX + name, text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
