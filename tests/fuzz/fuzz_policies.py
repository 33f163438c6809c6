"""Fuzz the policy loader and compiler with atheris. Anything but PolicyError is a crash.

python tests/fuzz/fuzz_policies.py -max_total_time=60
"""

import json
import logging
import random
import sys
import tempfile
from pathlib import Path

import atheris
import yaml

with atheris.instrument_imports(include=["passmuster"]):
    from passmuster.authored.documents import parse_documents
    from passmuster.authored.strict import StrictModel
    from passmuster.checks.catalogue import LISTED
    from passmuster.engine.compile import Environment, compile_policy
    from passmuster.errors import PolicyError
    from passmuster.policy.files import items_in
    from passmuster.policy.resources import Policy
    from passmuster.policy.spec import PolicySpec
    from passmuster.verify.lint import advice
    from passmuster.verify.testing import failing_own_tests

EXAMPLES = Path(__file__).parents[2] / "examples"
ENVIRONMENT = Environment(load_models=False)
ODD = [None, True, 0, -1, 1e308, 2**70, "", " ", "{{a}}", "(", "#", "\x00", "\ud83d", "/~", [], {}, [[]], {"$ref": "#"}]


def models(base=StrictModel):
    return [base, *(model for child in base.__subclasses__() for model in models(child))]


WORDS = sorted({*LISTED, *PolicySpec.model_fields, *(key for model in models() for key in model.model_fields)})


class Faults(logging.Handler):
    """The engine turns a check's crash into a logged error."""

    def emit(self, record):
        raise SystemError(record.getMessage())


def check(data):
    try:
        for document in parse_documents(data, Path("p.json" if data.startswith(b"{") else "p.yaml")):
            for item in items_in(document):
                if isinstance(item, Policy):
                    compiled = compile_policy(item, ENVIRONMENT)
                    advice(compiled)
                    list(failing_own_tests(compiled, 5))
    except PolicyError:
        pass


def mutate(data, most, seed):
    """Often changes one value, as changed bytes seldom get past the YAML parser."""
    rng = random.Random(seed)
    try:
        value = next(document.data for document in parse_documents(data, Path("p.yaml")))
    except (PolicyError, StopIteration):
        return atheris.Mutate(data, most)
    if rng.random() < 0.3:
        return atheris.Mutate(data, most)
    value = changed(value, rng)
    return (json.dumps(value, default=str) if rng.random() < 0.3 else yaml.safe_dump(value)).encode()[:most]


def changed(value, rng):
    if isinstance(value, dict) and rng.random() < 0.95:
        key = rng.choice(list(value) if value and rng.random() < 0.9 else WORDS)
        return value | {key: changed(value.get(key), rng)}
    if isinstance(value, list) and value and rng.random() < 0.95:
        index = rng.randrange(len(value))
        return [*value[:index], changed(value[index], rng), *value[index + 1 :]]
    return rng.choice([rng.choice(ODD), rng.choice(ODD), rng.choice(WORDS), [value], f"{value}{rng.choice(ODD)}"])


if __name__ == "__main__":
    logging.getLogger("passmuster").addHandler(Faults(logging.ERROR))
    test = {"input": {"output": '{"a": "Hi [1]."}', "vars": {"a": "b"}}, "expected": {"verdict": "allow"}}
    with tempfile.TemporaryDirectory() as corpus:
        for number, file in enumerate(EXAMPLES.rglob("policy-config.yaml")):
            for item in (item for document in parse_documents(file.read_bytes(), file) for item in items_in(document)):
                if isinstance(item, Policy):
                    resource = item.to_resource()
                    resource["spec"]["tests"] = [test]
                    (Path(corpus) / str(number)).write_text(yaml.safe_dump(resource))
        atheris.Setup([*sys.argv, "-max_len=8192", corpus], check, custom_mutator=mutate)
        atheris.Fuzz()
