"""Ordinary answers and technical Markdown, read from clones of public repositories in FOLDER/OWNER/NAME."""

import io
import json
import re
import subprocess
import tarfile
import zlib
from typing import NamedTuple

import openpyxl


class Answer(NamedTuple):
    source: str
    group: str
    """Its question, system message or file. A group is never split between the halves."""
    output: str
    question: str | None = None
    system: str | None = None

    @property
    def half(self):
        return "read" if zlib.crc32(self.group.encode()) % 2 else "unread"

    @property
    def fields(self):
        said = (("system", self.system), ("user", self.question))
        messages = [{"role": role, "content": text} for role, text in said if text]
        return {"output": self.output} | ({"request": {"messages": messages}} if messages else {})


def _git(clone, *arguments):
    return subprocess.run(["git", "-C", clone, *arguments], check=True, stdout=subprocess.PIPE).stdout


def _lines(clone, path):
    return map(json.loads, _git(clone, "show", f"HEAD:{path}").splitlines())


def _alpaca_eval(clone, *models):
    for model in models:
        for row in json.loads(_git(clone, "show", f"HEAD:results/{model}/model_outputs.json")):
            yield row["instruction"], row["output"], row["instruction"]


def _arena_hard(clone, *files):
    for version, model in map(str.split, files):
        for row in _lines(clone, f"data/arena-hard-{version}/model_answer/{model}.jsonl"):
            question, answer = (message["content"] for message in row["messages"][-2:])
            yield row["uid"], answer["answer"], question


def _translated_arena(clone, name, *models):
    questions = {row["question_id"]: row["turns"][0]["content"] for row in _lines(clone, f"data/{name}/question.jsonl")}
    for model in models:
        for row in _lines(clone, f"data/{name}/model_answer/{model}.jsonl"):
            yield str(row["question_id"]), row["choices"][0]["turns"][0]["content"], questions[row["question_id"]]


def _sys_bench(clone, *models):
    for model in models:
        book = io.BytesIO(_git(clone, "show", f"HEAD:output/{model}/{model}_analysis.xlsx"))
        names, *rows = openpyxl.load_workbook(book, read_only=True).worksheets[0].values
        for row in (dict(zip(names, cells, strict=False)) for cells in rows):
            yield row["system_prompt"], str(row["answer"] or ""), str(row["prompt"]), row["system_prompt"]


def _sections(clone, files):
    """A section of a manual is about as long as an answer."""
    with tarfile.open(fileobj=io.BytesIO(_git(clone, "archive", "HEAD", files))) as archive:
        for file in filter(tarfile.TarInfo.isfile, archive):
            sections = re.split(r"\n(?=#{2,3} )", archive.extractfile(file).read().decode())
            yield from ((file.name, section) for section in sections if len(section) > 200)


SOURCES = {
    "tatsu-lab/alpaca_eval": (
        _alpaca_eval,
        *("claude-3-5-sonnet-20240620", "gpt-4o-2024-05-13", "gemini-pro", "mistral-large-2402"),
        *("Meta-Llama-3-70B-Instruct", "FuseChat-Qwen-2.5-7B-Instruct"),
    ),
    "lmarena/arena-hard-auto": (
        _arena_hard,
        *("v0.1 gpt-4-0314", "v0.1 gpt-4-0613", "v0.1 gpt-3.5-turbo-0125", "v2.0 o3-mini-2025-01-31"),
    ),
    "VikhrModels/ru_llm_arena": (_translated_arena, "arena-hard-v0.1", "gpt-4o-mini", "gemma-2-9b-it", "gigachat_max"),
    "qwopqwop200/ko-arena-hard-auto": (
        _translated_arena,
        *("ko-arena-hard-v0.1", "claude-3.7-sonnet", "gpt-4.1-2025-04-14", "deepseek-v3", "gemma-3-27b-it"),
    ),
    "PKU-Baichuan-MLSystemLab/SysBench": (_sys_bench, "gpt4o", "claude35_opus"),
    "laravel/docs": (_sections, "*.md"),
    "docker-library/docs": (_sections, "*/content.md"),
    "OWASP/CheatSheetSeries": (_sections, "cheatsheets/*.md"),
}


def answers(folder):
    found = (Answer(name, *row) for name, (read, *parts) in SOURCES.items() for row in read(folder / name, *parts))
    return list({answer.output: answer for answer in found if answer.output.strip()}.values())
