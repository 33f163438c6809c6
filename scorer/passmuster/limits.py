"""The limits past which input is refused."""

KIB = 1024
MIB = 1024 * KIB

RESPONSE_BYTES = 8 * MIB
"""A whole body, or the text in a stream."""
STREAM_BYTES = RESPONSE_BYTES + 64 * MIB
"""A stream with its framing. Each token comes in a few hundred bytes of JSON."""
EVENT_BYTES = 2 * RESPONSE_BYTES
REQUEST_BYTES = 32 * MIB
REQUEST_TEXTS = 500_000
"""Messages, their parts and the results of tools, where a policy reads them."""
JSON_DEPTH = 256
JSON_MARKS = 4_200_000
"""Commas and opening brackets. Parsed, each takes far more memory than the byte that it is."""
CHOICES = 128
ASSERTIONS = 256
POLICY_BYTES = 512 * KIB
FILE_BYTES = 16 * MIB
SCHEMA_NODES = 20_000
