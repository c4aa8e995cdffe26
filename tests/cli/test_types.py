"""`--typed`, `--type` and `--value-format`, for `extract` and `apply`."""

import json
import shlex
from pathlib import Path

import pytest

from tests.support.pages import grid
from webextract.cli import main

SALES = [
    ("Steel kettle", "01/02/2031", "1.299,00 €", "1010"),
    ("Linen apron", "03/04/2031", "-0,25 €", "2020"),
    ("Pepper mill", "05/06/2031", "£9,75", "3030"),
    ("Bread knife", "07/08/2031", "21,50 €", "4040"),
]
EXTRACT = "extract --seeds seeds.csv"


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("seeds.csv").write_text(
        "\n".join(map(";".join, [("Item", "Day", "Price", "Code"), *SALES[::3]])), "utf-8"
    )
    Path("a@b=c.html").write_text(f'<meta charset="utf-8">{grid(SALES)}', "utf-8")

    def call(words):
        try:
            status = main([*shlex.split(words), "a@b=c.html"])
        except SystemExit as stop:
            status = stop.code
        stdout, stderr = capsys.readouterr()
        return status, stdout.splitlines(), stderr

    return call


def test_an_unsettled_format_stays_text_and_the_message_gives_an_option_that_settles_it(call):
    _, lines, messages = call(f"{EXTRACT} --typed")
    assert lines[:2] == ["Item,Day,Price,Price unit,Code", "Steel kettle,01/02/2031,1299.00,€,1010"]
    assert "Choose its format: day-first or month-first." in messages
    option = messages.partition("such as ")[2].splitlines()[0].removesuffix(".")
    _, lines, messages = call(f"{EXTRACT} --typed {option}")
    assert lines[2] == "Linen apron,2031-04-03,-0.25,€,2020"
    assert "format" not in messages


def test_without_typed_the_table_holds_the_pages_text(call):
    _, lines, _ = call(f"{EXTRACT} --value-format day=month-first")
    assert lines[:2] == ["Item,Day,Price,Code", 'Steel kettle,01/02/2031,"1.299,00 €",1010']


def test_a_saved_model_keeps_chosen_types_and_apply_can_change_them(call):
    call(f"{EXTRACT} --type price=text --type Code=Text --save-model model.json")
    call("apply --model model.json --type Code=number --output table.json")
    types = json.loads(Path("table.json").read_bytes())["types"]
    assert types == {"Item": "text", "Day": "date", "Price": "text", "Code": "number"}
    _, lines, _ = call("apply --model model.json --typed --value-format Day=month-first")
    assert lines[1] == 'Steel kettle,2031-01-02,"1.299,00 €",1010'


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--type Price", "write COLUMN=TYPE"),
        ("--type Price=cash", "text, number, money"),
        ("--type Cost=money", "“Cost” is not one of the columns"),
        ("--value-format Day=dmy", "day-first, month-first"),
        ("--value-format Day=day-first@other.html", "names none of the sources"),
    ],
)
def test_a_wrong_choice_is_a_wrong_call(call, option, cause):
    status, lines, messages = call(f"{EXTRACT} {option}")
    assert (status, lines) == (2, [])
    assert cause in messages
