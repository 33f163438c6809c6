"""Write every file that is generated from the source, or with --check, fail if one is stale."""

import sys
from pathlib import Path

from passmuster_operator.resources import crds
from scripts import command_reference, gateway_examples, kustomize_schema, reference

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    sources = crds, reference, command_reference, kustomize_schema, gateway_examples
    wanted = {ROOT / name: text for source in sources for name, text in source.generated().items()}
    stale = [path for path, text in wanted.items() if not path.exists() or path.read_text("utf-8") != text]
    for path in stale:
        if "--check" in sys.argv:
            print(f"{path.relative_to(ROOT)} is stale; run `make generate`", file=sys.stderr)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(wanted[path], "utf-8")
    return bool(stale) and "--check" in sys.argv


if __name__ == "__main__":
    sys.exit(main())
