"""The examples in the manual's pages."""

import re

from testbed.tools import ROOT


def blocks(page, language):
    """The page's fenced blocks in this language, in order. `page` is a path from the repository's root."""
    return re.findall(f"(?s)```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"))
