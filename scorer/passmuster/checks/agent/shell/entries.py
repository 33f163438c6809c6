"""An entry of `allow` or `deny`: a program, and words that its arguments must have."""

import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from passmuster.checks.agent.shell.parse import Word
from passmuster.checks.agent.shell.wrappers import program_of

_GROUP = re.compile(r"-[A-Za-z0-9]+")
_LONGEST_GROUP = 4
"""In an entry, more letters than this are one flag, such as `-delete`."""
_NEVER_GROUPS = frozenset({"find", "go", "java", "terraform", "tofu", "openssl", "gcc", "clang", "ffmpeg"})
_RECURSIVE = {"--recursive": "-R"}
_SAME_FLAG = {
    "rm": {"--recursive": "-r", "-R": "-r", "--force": "-f"},
    "git": {"--force": "-f"},
    **dict.fromkeys(("chmod", "chown", "chgrp"), _RECURSIVE),
}


class CommandPattern:
    def __init__(self, written: str) -> None:
        """Raises ValueError."""
        self.written = written
        if not (words := shlex.split(written)):
            raise ValueError("names no program")
        if not {"|", "||", "&&", ";", ">", "&"}.isdisjoint(words):
            raise ValueError("an entry is one program with its words; give each program an entry of its own")
        self._program = program_of(Word(words[0]))
        self._operands = [word for word in words[1:] if not _is_flag(word)]
        self._single = {
            word for word in words[1:] if _is_flag(word) and len(word) > _LONGEST_GROUP + 1 and _GROUP.fullmatch(word)
        }
        self._flags = self._flags_in(words[1:])

    def denies(self, words: Sequence[Word]) -> bool:
        """The program may be in any folder, and the words anywhere among its arguments."""
        if not (self._names(words[0].text.rpartition("/")[2]) or self._names(words[0].text)):
            return False
        texts = [word.text for word in words[1:]]
        flags = self._flags_in(texts)
        cut_short = [flag for flag in flags if flag.startswith("--")]
        flags |= self._flags_in([whole for whole in self._spellings() if whole.startswith(tuple(cut_short))])
        return self._flags <= flags and {*map(_path, self._operands)} <= {*map(_path, texts)}

    def allows(self, words: Sequence[Word]) -> bool:
        """The entry's words must come first, or `git status` would allow `git push origin status`."""
        if not (words[0].known and self._names(program_of(words[0]))):
            return False
        rest = list(words[1:])
        while self._program == "git" and rest and rest[0].text in ("-C", "--no-pager"):
            skipped = 2 if rest[0].text == "-C" else 1
            if not all(word.known for word in rest[:skipped]):
                return False
            del rest[:skipped]
        wanted = self._operands[::-1]
        for word in takewhile(lambda _: wanted, rest):
            if word == Word(wanted[-1]):
                wanted.pop()
            elif not (word.known and _is_flag(word.text) and self._flags_in([word.text]) <= self._flags):
                return False
        return not wanted and self._flags <= self._flags_in([word.text for word in rest if word.known])

    def _names(self, program: str) -> bool:
        return program == self._program or ("*" in self._program and fnmatchcase(program, self._program))

    def _spellings(self) -> list[str]:
        return [*self._flags, *_SAME_FLAG.get(self._program, ())]

    def _flags_in(self, words: Sequence[str]) -> set[str]:
        flags: set[str] = set()
        for word in filter(_is_flag, takewhile("--".__ne__, words)):
            if _GROUP.fullmatch(word) and word not in self._single and self._program not in _NEVER_GROUPS:
                flags.update(f"-{letter}" for letter in word[1:])
            else:
                flags.update((word, word.partition("=")[0]))
        same = _SAME_FLAG.get(self._program, {})
        return {same.get(flag, flag) for flag in flags}


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--")


def _path(word: str) -> str:
    return word.rstrip("/") or word[:1]
