import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from glassnet.data.tables.files.writing import to_csv
from tests.data.tables.samples import table_of


def test_no_cell_or_name_can_run_as_a_formula():
    table = table_of('=name,n\n"=1+1",-2.5\n@SUM(A1),+3\n-2+3,-1e3\n"a ""b""\nc",4\n')
    content = to_csv(table, {"prediction": ["=cmd", "+x", "ok", "\tx"]})
    assert list(csv.reader(io.StringIO(content.decode()))) == [
        ["'=name", "n", "prediction"],
        ["'=1+1", "-2.5", "'=cmd"],
        ["'@SUM(A1)", "+3", "'+x"],
        ["'-2+3", "-1e3", "ok"],
        ['a "b"\nc', "4", "'\tx"],
    ]


def test_a_european_table_stays_one_and_keeps_its_own_prediction_column():
    content = to_csv(table_of("größe;prediction\n1,5;\n"), {"prediction": [2.25]})
    assert content == "größe;prediction;prediction (2)\n1,5;;2,25\n".encode("utf-8-sig")


def test_a_table_with_commas_between_its_cells_keeps_them():
    content = to_csv(table_of('size,town\n"1,5",Oslo\n'), {"prediction": [2.25]})
    assert content == b'size,town,prediction\n"1,5",Oslo,"2,25"\n'


@given(st.lists(st.text("-+=@1.e% \t\n\0a", max_size=4), max_size=4))
def test_a_cell_is_guarded_whatever_its_neighbours_are(cells):
    table = table_of("n\n" + "1\n" * (len(cells) + 1))

    def written(last):
        content = to_csv(table, {"text": [*cells, last]}).decode()
        return list(csv.reader(io.StringIO(content)))[:-1]

    assert written("plain") == written("=1+1")
