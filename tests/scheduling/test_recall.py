from passmuster.scheduling import recall
from passmuster.scheduling.recall import Recall


def test_an_entry_is_for_one_text_one_namespace_and_one_piece_of_work():
    one, other = Recall(), Recall()
    one.keep("ab", "shop", 1)
    assert one.get("".join("ab"), "shop") == 1
    # Python gives this character the hash of "ab", as it is stored in the same two bytes.
    assert [one.get("\u6261", "shop"), one.get("ab", "bank"), other.get("ab", "shop")] == [None] * 3


def test_memory_is_bounded_and_what_is_asked_for_stays():
    kept, size = Recall(), recall._GENERATION_BYTES // 10
    kept.keep("asked for", None, "here")
    for number in range(100):
        kept.keep(str(number), None, number, size)
        assert kept.get("asked for", None) == "here"
    assert sum(entry[1] for one in (recall._kept.newer, recall._kept.older) for entry in one.values()) <= 20 * size
    assert (kept.get("0", None), kept.get("99", None)) == (None, 99)
