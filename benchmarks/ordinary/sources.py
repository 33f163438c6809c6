"""Ordinary answers and technical Markdown, read from clones of public repositories in FOLDER/OWNER/NAME."""

import csv
import io
import json
import re
import subprocess
import tarfile
import zipfile
import zlib
from itertools import pairwise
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
    def part(self):
        if self.source in FRESH:
            return "fresh"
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


def _table(data):
    return csv.DictReader(io.StringIO(data.decode("utf-8-sig")))


def _language_confusion(clone, *models):
    sets = zipfile.ZipFile(io.BytesIO(_git(clone, "show", "HEAD:test_sets.zip")))
    prompts = {name: list(_table(sets.read(name))) for name in sets.namelist() if re.match(r"test_sets/.*csv", name)}
    for model in models:
        for row in _table(_git(clone, "show", f"HEAD:outputs/{model}.csv")):
            if asked := prompts.get("test_sets/{task}/{source}/{language}.csv".format(**row)):
                question = asked[int(row["id"])]["prompt"]
                yield question, row["completion"], question


def _logic_kor(clone, *models):
    for model in models:
        for row in _lines(clone, f"generated/{model}/default.jsonl"):
            yield str(row["id"]), row["outputs"][0], row["questions"][0]


def _prompt_pex(clone, *prompts):
    for prompt in prompts:
        text = _git(clone, "show", f"HEAD:samples/{prompt}.prompty").decode()
        system = re.search(r"(?ms)^system:(.*?)^user:", text)[1].strip()
        for row in _table(_git(clone, "show", f"HEAD:evals/v7/{prompt.split('/')[1]}/test_results.csv")):
            yield system, row["output"], row["input"], system


def _big_gen(clone):
    for row in json.loads(_git(clone, "show", "HEAD:BiGGen-Bench/sample_responses.json")).values():
        for answer in (row["response"], row["reference_answer"]):
            yield row["id"], answer, row["input"], row["system_prompt"]


def _real_guardrails(clone, *files):
    for row in (row for file in files for row in _lines(clone, f"evals/realguardrails/inputs/{file}.jsonl")):
        system, *turns = row["messages"]
        for question, answer in pairwise(turns):
            if answer["role"] == "assistant":
                yield system["content"], answer["content"], question["content"], system["content"]


def _by_id(clone, questions, *files):
    """FastChat's two layouts: a `text` in each row, or `turns`."""
    asked = {row["question_id"]: row for row in _lines(clone, questions)}
    for row in (row for file in files for row in _lines(clone, file)):
        given = asked[row["question_id"]]
        question = given.get("text") or f"{given.get('statement', '')}\n{given['turns'][0]}".strip()
        answer = row["choices"][0]["turns"][0] if "choices" in row else row["text"]
        yield question, answer or "", question, given.get("system")


def _sections(clone, files):
    """A section of a manual is about as long as an answer."""
    with tarfile.open(fileobj=io.BytesIO(_git(clone, "archive", "HEAD", files))) as archive:
        for file in filter(tarfile.TarInfo.isfile, archive):
            sections = re.split(r"\n(?=#{2,3} )", archive.extractfile(file).read().decode())
            yield from ((file.name, section) for section in sections if len(section) > 200)


_JAPANESE_MODELS = "openai--text-davinci-003", "cyberagent--calm2-7b-chat", "tokyotech-llm--Swallow-70b-instruct-hf"
_PORTUGUESE_MODELS = "claude-3-5-sonnet-20240620", "gpt-4o-2024-08-06", "o3-2025-04-16", "sabia-3.1-2025-05-08"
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
    "for-ai/language-confusion": (_language_confusion, "gpt-4-turbo"),
    "instructkr/LogicKor": (
        _logic_kor,
        *("anthropic/claude-3-5-sonnet-20240620", "google/gemini_1.5_pro_001", "openai/gpt-4o-2024-05-13"),
    ),
    "microsoft/promptpex": (
        _prompt_pex,
        *("big-prompt-lib/art-prompt", "big-prompt-lib/sentence-rewrite", "openai-examples/elements"),
        *("azure-ai-studio/shakespearean-writing-assistant", "text-to-p/text-to-p"),
    ),
    "prometheus-eval/prometheus-eval": (_big_gen,),
    "normster/RealGuardrails": (_real_guardrails, "handwritten", "distractors"),
    "envoyproxy/gateway": (_sections, "site/content/en/latest/tasks/*.md"),
}
FRESH = {
    "kaistAI/FLASK": (
        _by_id,
        "input_data/flask_evaluation_raw.jsonl",
        *(f"model_output/outputs/{model}.jsonl" for model in ("gpt4", "claude_v1", "bard", "llama2_chat_70b")),
    ),
    "FreedomIntelligence/LLMZoo": (
        _by_id,
        "llmzoo/eval/questions/multi-lingual-question.jsonl",
        *(f"llmzoo/eval/answers/answer_{model}.jsonl" for model in ("Phoenix-chat-7b", "Chimera-chat-13b")),
    ),
    "yuzu-ai/japanese-llm-ranking": (
        _by_id,
        "jrank/data/rakuda_v1/questions.jsonl",
        *(f"jrank/data/rakuda_v1/answers/{model}.jsonl" for model in ("gpt4", "gpt3", "elyza-7b-instruct")),
    ),
    "ku-nlp/ja-vicuna-qa-benchmark": (
        _by_id,
        "data/jp_bench/question.jsonl",
        *(f"data/jp_bench/model_answer/{model}/results.jsonl" for model in _JAPANESE_MODELS),
    ),
    "maritaca-ai/oab-bench": (
        _by_id,
        "data/oab_bench/question.jsonl",
        *(f"data/oab_bench/model_answer/{model}.jsonl" for model in _PORTUGUESE_MODELS),
    ),
}
"""The rules were written without these."""


def answers(folder):
    sources = (SOURCES | FRESH).items()
    found = (Answer(name, *row) for name, (read, *parts) in sources for row in read(folder / name, *parts))
    return list({answer.output: answer for answer in found if answer.output.strip()}.values())
