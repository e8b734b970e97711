from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from rmdd_common.manifest import Item
from rmdd_voice.corpus import split_by_speaker


def speakers_by_part(rows):
    items = [Item(Path("a.wav"), "angry", name, {"corpus": corpus}) for name, corpus in rows]
    parts = split_by_speaker(items)
    assert sum(map(len, parts.values())) == len(items)
    return {name: {item.subject for item in part} for name, part in parts.items()}


@given(st.lists(st.tuples(st.sampled_from("abcdefghijk"), st.sampled_from("XY"))))
def test_no_speaker_is_in_two_parts_whatever_the_rows_order(rows):
    parts = speakers_by_part(rows)
    assert sum(map(len, parts.values())) == len({name for name, _ in rows})
    assert speakers_by_part(rows[::-1]) == parts


def test_esd_is_split_as_in_the_paper():
    parts = speakers_by_part([(f"{number:04}", "") for number in range(1, 11)])
    assert (parts["validation"], parts["test"]) == ({"0004", "0009"}, {"0005", "0010"})
