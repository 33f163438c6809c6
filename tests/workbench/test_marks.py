from hypothesis import given
from hypothesis import strategies as st

from passmuster.workbench.reports.marks import differences, marked

TEXT = st.text("ab [].", max_size=60)


@given(TEXT, st.lists(st.tuples(st.integers(0, 60), st.integers(1, 9)), max_size=4), st.integers(15, 70))
def test_an_excerpt_accounts_for_every_character_and_shows_the_first_hit(text, places, most):
    hits = [(start, start + size) for start, size in places if start + size <= len(text)]
    at, shown = 0, set()
    for piece in marked(text, hits, most):
        if piece.kind == "gap":
            at += int(piece.text.split("(")[1].split()[0])
            continue
        assert text[at : at + len(piece.text)] == piece.text
        positions = range(at, at := at + len(piece.text))
        assert all(any(start <= one < end for start, end in hits) == (piece.kind == "hit") for one in positions)
        shown.update(positions)
    assert at == len(text)
    assert not hits or min(hits)[0] in shown


@given(TEXT, TEXT)
def test_outside_their_differences_two_texts_are_the_same(first, second):
    def rest(text, stretches):
        return [char for at, char in enumerate(text) if not any(start <= at < end for start, end in stretches)]

    gone, put = differences(first, second)
    assert rest(first, gone) == rest(second, put)
