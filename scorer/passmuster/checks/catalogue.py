"""Every assertion type. A module's types join the catalogue by being named here."""

from importlib import import_module

from passmuster.checks.base import REGISTRY

_MODULES = (
    *("phrases.contains", "phrases.equality", "phrases.patterns", "phrases.size", "json.answers"),
    *("privacy.pii_and_secrets", "turn.tool_calls", "turn.ending", "turn.spend", "cel.check", "external.precomputed"),
    *("semantic.overlap", "rag.documents", "semantic.similarity", "rag.grounding"),
    *("semantic.refusal", "semantic.moderation", "semantic.builtin", "judge.rubric", "judge.sampled_judge"),
    *("semantic.classifier", "semantic.topic", "conduct.urls", "conduct.language", "conduct.prompt_leak"),
    *("agent.grounded", "agent.confirmed", "agent.sequence", "agent.shell.check", "semantic.learned"),
)

for _module in _MODULES:
    import_module(f"passmuster.checks.{_module}")

TYPES = REGISTRY
LISTED = {name: declared for name, declared in TYPES.items() if declared.listed}
"""The types that an assertion can name."""
