import csv
import io
from math import isnan, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmdd_common.errors import InputError
from rmdd_common.tables import MAX_RECORD_BYTES, open_table, parse_number, read_records, write_rows

RECORDS = [{"path": "a.mp4", "start_s": "1"}, {"path": "b.mp4", "start_s": "2"}]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("required", [(), ("path",)])
@pytest.mark.parametrize(
    "text",
    [
        "path,start_s\na.mp4,1\nb.mp4,2",
        "\ufeffpath;start_s\r\na.mp4;1\r\nb.mp4;2\r\n;\r\n",
        "path\tstart_s\ra.mp4\t1\rb.mp4\t2\r",
        'Path , "Start (s)"\n a.mp4 , 1\n\n   \nb.mp4,2\n',
        "Clips, spring\n\npath,start_s\na.mp4,1\nb.mp4,2\n",
        "Clips;\nExported;2024-03-01\nBy;Fleet office\n;\npath;start_s\na.mp4;1\nb.mp4;2\n",
        "sep=;\npath;start_s;\na.mp4;1;\nb.mp4;2;\n",
        "path,start_s\n,[s]\na.mp4,1,\nb.mp4,2\nTotal,3\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, text, required):
    assert read_records(saved(text), required) == RECORDS


def test_a_table_of_text_starts_at_its_first_full_row(saved):
    records = read_records(saved("Labels\npath,label\na.jpg,safe\nb.jpg,radio\n"))
    assert [record["label"] for record in records] == ["safe", "radio"]


def test_columns_of_one_letter_are_names_and_not_units(saved):
    assert read_records(saved("path,B,F,V\na,1,0,1\n"), ("b", "f", "v"))[0]["v"] == "1"
    assert open_table(saved("s,m\n1,2\n")).names == ("s", "m")


def test_one_column_with_decimal_commas_is_not_split(saved):
    table = open_table(saved("Log\nalcohol\n0,12\n0,5\n"))
    assert (table.names, table.decimal) == (("alcohol",), ",")
    assert [row for _, row in table.rows()] == [["0,12"], ["0,5"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("file,label\na,b\n", "no column named path"),
        ("path,label\n", "no rows"),
        ("1,2\n3,4\n", "no header"),
        ("path,Path\na,b\n", "two columns are named path"),
        ("path,label\na,b\nc,d,e\n", "line 3 has 3 cells"),
        ('path,label\n"a,b\nc,d\n', "quotation mark"),
        ("path\né\n".encode("cp1252"), "not UTF-8"),
        ("path\na\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_records(saved(content), ("path",))


def test_a_huge_table_is_refused_unread(saved):
    path = saved("path\na\n")
    with path.open("ab") as file:
        file.truncate(MAX_RECORD_BYTES + 1)
    with pytest.raises(InputError, match="larger than 64 MiB"):
        read_records(path)


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        (" 12.5 ", "", 12.5),
        ("12,5", "", 12.5),
        ("0,125", "", 0.125),
        ("−1,5E-2", "", -0.015),
        ("1,234.5", "", 1234.5),
        ("1.234,5", "", 1234.5),
        ("1\u00a0234,5", "", 1234.5),
        ("1.234", "", 1.234),
        ("1.234", ",", 1234),
        ("1,234", ",", 1.234),
        ("(8.5)", "", -8.5),
        ("21.5 °C", "", 21.5),
        ("Sensor Value: 142", "", 142),
    ],
)
def test_numbers_are_read_as_people_spell_them(cell, decimal, value):
    assert parse_number(cell, "here", decimal) == value


@pytest.mark.parametrize("cell", ["", " ", "n/a", "NaN", "-inf", "#DIV/0!", "1e999"])
def test_a_cell_without_a_value_is_nan(cell):
    assert isnan(parse_number(cell, "here"))


@pytest.mark.parametrize("cell", ["1,234", "12x", "1.2.3", "12:30", "01.02.2024"])
def test_a_doubtful_number_is_refused(cell):
    with pytest.raises(InputError, match=r"^here: "):
        parse_number(cell, "here")


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"))
def test_any_number_survives_either_decimal_mark(value, mark):
    assert parse_number(repr(value).replace(".", mark), "here", mark) == value


@given(st.text('=+-@;,\t\r\n" a1', max_size=8), st.sampled_from(",;\t"))
def test_written_text_never_starts_a_formula(text, separator):
    file = io.StringIO()
    write_rows(file, ["name"], [[text]])
    rows = csv.reader(io.StringIO(file.getvalue(), newline=""), delimiter=separator)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)


def test_numbers_and_plain_text_are_written_as_they_are():
    file = io.StringIO()
    write_rows(file, ["a", "b", "c", "d"], [["Ann-Marie", -1.5, nan, None]])
    assert file.getvalue() == "a,b,c,d\nAnn-Marie,-1.5,,\n"
