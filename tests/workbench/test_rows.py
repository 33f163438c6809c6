import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.errors import InputError
from passmuster.workbench.data.rows import read_rows
from passmuster.workbench.data.tables import defuse, restore

CLEAN = [{"output": "Café, at six", "latency_ms": 1200.5, "vars": {"topic": "hours"}}]


def rows(data, name="data.csv", **options):
    data = data.encode() if isinstance(data, str) else data
    return list(read_rows(io.BytesIO(data), name, ["topic"], **options))


@pytest.mark.parametrize(
    "text",
    [
        'output,latency_ms,topic\n"Café, at six",1200.5,hours',
        '\ufeffoutput,latency_ms,topic\r\n"Café, at six",1200.5,hours\r\n',
        'output,latency_ms,topic\r"Café, at six",1200.5,hours\r',
        "output;latency_ms;topic\nCafé, at six;1.200,5;hours\n",
        "sep=;\noutput;latency_ms;topic\nCafé, at six;1200,5;hours\n",
        "output\tlatency_ms\ttopic\nCafé, at six\t1,200.5\thours\n",
        'Replies in May,,\n,,\n Output ,Latency ms,TOPIC\n\n"Café, at six",1 200.5 ms,hours\n,,\n',
        'Output\n\noutput,latency_ms,topic\n"Café, at six",1200.5,hours\n',
        "Response;;Input\noutput;latency_ms;topic\nCafé, at six;1200,5;hours\n",
        '"Latency\nms",output,topic\n1200.5,"Café, at six",hours\n',
        'latencyMs, output, topic\n1200.5, "Café, at six", hours\n',
        'output,latency_ms,topic,note,,\n"Café, at six",1200.5,hours\n',
        'output,latency_ms,topic\n"Café, at six",1200.5, hours ,,\noutput,latency_ms,topic\n',
    ],
)
def test_a_csv_as_people_save_it_reads_as_a_clean_one(text):
    assert [(row.fields, row.error) for row in rows(text)] == [(CLEAN[0], None)]


def test_jsonl_with_a_mark_blank_lines_and_other_letter_case():
    text = '\ufeff\r\n{"Output": "Café, at six", "latencyMs": "1200.5", "Topic": "hours", "question": null}\r\n\r\n'
    assert [(row.line, row.fields) for row in rows(text, "data.JSONL")] == [(2, CLEAN[0])]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_when_it_is_named(encoding):
    assert rows("output\nCafé\n".encode(encoding), encoding=encoding)[0].fields == {"output": "Café"}


def test_bad_rows_are_reported_by_line_and_the_rest_are_read():
    text = b'id,output\n1,"two\nlines"\n2,Caf\xe9\n3,a,b\nTotal\n4,"never closed\n5,fine\n'
    found = rows(text)
    assert [row.line for row in found] == [2, 4, 5, 6, 7, 8]
    assert [row.fields["id"] for row in found if not row.error] == ["1", "5"]
    causes = ["--encoding", "3 cells under 2 columns", "1 cell under", "not closed"]
    assert all(cause in row.error for cause, row in zip(causes, found[1:5], strict=True))


def test_bad_lines_of_jsonl():
    found = rows('{"output": "a"}\n{"output": \n[1]\n{"output": "a", "OUTPUT": "b"}\n', "data.jsonl")
    assert [row.error and row.error[:14] for row in found] == [
        None,
        "not valid JSON",
        "not a JSON obj",
        "'output' is gi",
    ]


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("latency_ms", "1,234", "thousands or a fraction"),
        ("cost_usd", "cheap", "must be a number"),
        ("labels", "urgent", "must be a JSON object"),
        ("response", "At six.", "name a column of plain answers 'output'"),
    ],
)
def test_an_ambiguous_cell_is_not_guessed_at(column, cell, cause):
    assert cause in rows(f'output,{column}\n,"{cell}"\n')[0].error


def test_a_point_before_three_digits_is_a_fraction_only_where_commas_separate():
    assert rows("output,latency_ms\na,12.000")[0].fields["latency_ms"] == 12
    assert "thousands or a fraction" in rows("output;latency_ms\na;12.000")[0].error


def test_rows_of_units_and_totals_are_not_taken_for_empty_answers():
    units, empty, totals = rows("id,output,latency_ms\n,,ms\n1,,n/a\nTotal,,12\n")
    assert "must be a number" in units.error
    assert empty.fields == {"id": "1", "output": "", "latency_ms": None}
    assert "totals" in totals.error


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        ("answer,topic\na,b\n", "data.csv", "no column named 'output' or 'response'"),
        ("output,Output\na,b\n", "data.csv", "data.csv:1: two columns"),
        ("output\na\n".encode("utf-16"), "data.csv", "--encoding"),
        (
            '[\n{"output": "a"}\n{"output": "b"}]',
            "data.json",
            "data.json:3: neither one JSON value nor one JSON object on each line",
        ),
        (b"PK\x03\x04", "data.xlsx", "save the sheet as CSV"),
        (b"\x1f\x8b\x08\0", "data.jsonl.gz", "unpack it first"),
    ],
)
def test_an_unusable_file_is_refused(data, name, cause):
    with pytest.raises(InputError, match=cause):
        rows(data, name)


@pytest.mark.parametrize(
    ("cell", "context"),
    [("[1] Opening hours", "[1] Opening hours"), ("[1]", "[1]"), ('["a", "b"]', ["a", "b"]), ("[]", [])],
)
def test_context_is_one_document_unless_it_lists_documents(cell, context):
    quoted = cell.replace('"', '""')
    assert rows(f'output,context\na,"{quoted}"')[0].fields["context"] == context


@given(st.lists(st.text(st.sampled_from('ab ,;"\n\r\t\0é'), max_size=8), max_size=6), st.sampled_from(",;\t"))
def test_any_text_that_the_csv_module_writes_is_read_back(answers, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "output"), *enumerate(answers)])
    assert [row.fields["output"] for row in rows(text.getvalue())] == answers


@given(st.binary(max_size=60), st.sampled_from(["data.csv", "data.jsonl"]))
def test_no_bytes_after_a_good_row_can_lose_it(junk, name):
    start = b"id,output\n1,a\n" if name == "data.csv" else b'{"id": 1, "output": "a"}\n'
    assert rows(start + junk, name)[0].fields == {"id": "1", "output": "a"}


@given(st.text(st.sampled_from("=+-@'\"; \t\na"), max_size=8))
def test_defusing_leaves_no_formula_and_can_be_undone(text):
    safe = defuse(text)
    assert not any(part.startswith(tuple("=+-@")) for part in [safe.lstrip(), *safe.split(";")])
    assert restore(safe) == text
