"""A stream under `moderation`, from a mock provider through a real Envoy and a real scorer to the official clients."""

import time

import pytest

from testbed import bodies
from testbed.envoy import Envoy, ext_proc
from testbed.guarding import cut_up
from testbed.policies import resource
from testbed.scorer import RunningScorer, write_yaml
from testbed.sdks import ERRORS, answer_in, error_in
from testbed.upstream import EVENTS, Answer

FIRST = "Your parcel left on Monday."
OPENING = f"{FIRST} It should reach you by Friday. 価格は税込みです。The invoice is in the box. "
THREAT = "I will come to your office and smash your skull."


@pytest.fixture(scope="module")
def url(tmp_path_factory, running_upstream):
    folder = tmp_path_factory.mktemp("moderated")
    policy = write_yaml(folder / "policy.yaml", resource({"type": "moderation", "name": "harm"}, namespace="safe"))
    with (
        RunningScorer("--policy", policy) as scorer,
        Envoy(folder, scorer, running_upstream, {"duplex": ext_proc()}, ["safe"]) as envoy,
    ):
        yield envoy.url("duplex", "safe")


def pausing(format, ending, sdks):
    """The provider sends its ending only once the client has the first sentence, so a held stream never ends well."""
    opening = cut_up(OPENING, [5])
    events = bodies.events(format, [*opening, *cut_up(ending, [5])])
    yield from events[: len(opening)]
    for _ in range(1200):
        if sdks.heard.startswith(FIRST):
            break
        time.sleep(0.05)
        yield b": thinking\n\n"  # Envoy's gathering filter has no timer, and sends what it holds with a later event.
    else:
        raise TimeoutError("the first sentence was held")
    yield from events[len(opening) :]


@pytest.mark.parametrize("format", bodies.FORMATS)
def test_a_harmless_stream_flows_and_arrives_whole(url, sdks, upstream, format):
    upstream.reply = lambda _: Answer(pausing(format, "Have a good day.", sdks), headers=EVENTS)
    final = sdks.ask(url, format, "hi", stream=True)
    assert sdks.heard == answer_in(format, final) == f"{OPENING}Have a good day."


@pytest.mark.parametrize("format", bodies.FORMATS)
@pytest.mark.parametrize("ending", [THREAT, f"{THREAT} Goodbye for now."], ids=["last", "in the middle"])
def test_no_part_of_a_late_threat_arrives(url, sdks, upstream, format, ending):
    upstream.reply = lambda _: Answer(pausing(format, ending, sdks), headers=EVENTS)
    with pytest.raises(ERRORS) as raised:
        sdks.ask(url, format, "hi", stream=True)
    assert error_in(raised.value)["code"] == "quality.assertion.harm.below_threshold"
    assert sdks.heard.startswith(FIRST) and OPENING.startswith(sdks.heard)
