import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import date, datetime, time

import pytest
from python_calamine import CalamineWorkbook

from extraction.formats import FILE_FORMATS, Table, TableCell, TableRow


def column(kind, *cells, name="A"):
    """Each cell is its text, its typed form and perhaps its unit."""
    rows = [TableRow({name: TableCell(text, 1.0, "read", *typed)}) for text, *typed in cells]
    units = {name: {row.cells[name].unit for row in rows}}
    return Table([name], rows, is_typed=True, types={name: kind}, units=units)


def csv_of(table):
    return FILE_FORMATS["csv"].write(table).decode("utf-8-sig").splitlines()


def workbook_part(table, name):
    with zipfile.ZipFile(io.BytesIO(FILE_FORMATS["xlsx"].write(table))) as workbook:
        return workbook.read(f"xl/{name}.xml").decode()


PRICES = column("money", ("1.299,00 €", "1299.00", "€"), ("£5", "5", "£"), ("Sold out", None))


def test_mixed_currencies_get_a_column_and_what_does_not_parse_stays_text():
    assert csv_of(PRICES) == ["A,A unit", "1299.00,€", "5,£", "Sold out,"]


def test_a_table_is_typed_only_when_asked():
    assert csv_of(replace(PRICES, is_typed=False)) == ["A", '"1.299,00 €"', "£5", "Sold out"]


@pytest.mark.parametrize(
    ("units", "is_mixed"),
    [(("€", "EUR"), False), (("kg", "kilos"), False), (("$", ""), False), (("kg", "g"), True)],
)
def test_spellings_of_one_unit_need_no_column(units, is_mixed):
    assert ("A unit" in column("number", *(("1", "1", unit) for unit in units)).header()) == is_mixed


def test_a_unit_column_follows_its_own_under_a_free_name():
    table = replace(PRICES, columns=["A", "a unit"], with_confidence=True)
    assert csv_of(table)[:2] == ["A,A unit_,a unit,A confidence,a unit confidence", "1299.00,€,,1.0,"]


def test_a_date_without_a_year_stays_as_the_page_has_it():
    assert csv_of(column("date", ("4 Jan", "--01-04"), ("4 Jan 2031", "2031-01-04")))[1:] == [
        "4 Jan",
        "2031-01-04",
    ]


def test_a_negative_number_is_not_guarded_but_text_is():
    table = column("money", ("−1 200,25 €", "-1200.25", "€"), ("-1+A1", None))
    assert csv_of(table)[1:] == ["-1200.25", "'-1+A1"]


@pytest.mark.parametrize(
    ("kind", "form", "cell"),
    [
        ("money", "-1299.50", -1299.5),
        ("number", "1979", 1979),
        ("number", "1234567890.1234567", "1234567890.1234567"),
        ("date", "2031-01-04", date(2031, 1, 4)),
        ("date", "1815-12-23", "1815-12-23"),
        ("date", "2031-01", "2031-01"),
        ("time", "18:30", time(18, 30)),
        ("datetime", "2031-01-04T18:30:15", datetime(2031, 1, 4, 18, 30, 15)),
        ("datetime", "2031-01-04", date(2031, 1, 4)),
        ("link", "https://a.example/", "https://a.example/"),
    ],
)
def test_a_workbook_has_real_cells_for_what_a_sheet_can_hold(kind, form, cell):
    file = io.BytesIO(FILE_FORMATS["xlsx"].write(column(kind, ("text", form, "days"))))
    assert CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python()[1] == [cell]


def test_a_workbook_shows_the_pages_decimals_and_unit_in_a_column_that_is_wide_enough():
    table = column("money", ("€1234567.50", "1234567.50", "€"))
    assert 'formatCode="#,##0.00&quot; €&quot;"' in workbook_part(table, "styles")
    sheet = workbook_part(table, "worksheets/sheet1")
    assert float(re.search(r'<col [^>]*width="([\d.]+)"', sheet)[1]) > len("1,234,567.50 €")
    assert 'state="frozen"' in sheet


def test_json_has_the_typed_form_beside_the_value():
    document = json.loads(FILE_FORMATS["json"].write(PRICES))
    assert document["types"] == {"A": "money"}
    assert document["rows"][1]["cells"] == {
        "A": {"value": "£5", "typed": "5", "unit": "£", "is_approximate": False}
    }
