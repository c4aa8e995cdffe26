"""A column's type and format, from all its values together."""

import pytest

from extraction.values.formats import type_values
from extraction.values.inference import infer_type
from extraction.values.order import search_form, sort_key
from extraction.values.parse import Context


def forms(texts, kind, language="", **choice):
    typed = type_values(texts, kind, Context(language), **choice).values
    return [typed[text].form if text in typed else None for text in texts]


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["12", "4.5", "1,299"], "number"),
        (["4.5/5", "4/5", "3.9/5"], "number"),
        (["$5", "$7.50", "9"], "money"),
        (["4 May", "17 June"], "date"),
        (["$317/mo", "$290/mo", "$1,200/mo"], "money"),
        (["25 €/h", "30 €/h"], "money"),
        (["25 mins", "40 mins", "2 hrs", "5 mins", "15 mins", "1 hr 5 mins"], "number"),
        (["5 yrs", "2 yrs", "6 mos"], "number"),
        (["60W", "40W", "75W", "25W", "varies"], "number"),
        (["5h", "3d", "2w", "1mo"], "date"),
        (["25 mins", "2 hrs", "Yesterday"], "date"),
        (["6:30 PM", "9:00 AM"], "time"),
        (["2031-01-04 18:30", "2031-01-05"], "datetime"),
        (["https://a.example/1"], "link"),
        (["007", "120", "350"], "text"),
        (["31-4100", "31-4107"], "text"),
        (["3.1", "3.10", "3.2"], "text"),
        (["3:47", "4:12"], "text"),
        (["1984", "Emma", "Kim"], "text"),
    ],
)
def test_the_type_follows_from_the_values(texts, kind):
    assert infer_type(texts[:1], [(texts, Context())]) == kind


@pytest.mark.parametrize(
    ("texts", "kind", "first"),
    [
        (["03/04/2031", "25/04/2031"], "date", "2031-04-03"),
        (["03/04/2031", "04/25/2031"], "date", "2031-03-04"),
        (["1.299", "4,50"], "number", "1299"),
        (["1.299", "4.5"], "number", "1.299"),
        (["1,299", "87"], "number", "1299"),
    ],
)
def test_one_value_settles_the_format_of_the_others(texts, kind, first):
    assert forms(texts, kind)[0] == first


def test_an_unsettled_format_leaves_text_until_the_user_or_the_language_decides():
    texts = ["03/04/2031", "05/05/2031"]
    assert forms(texts, "date") == forms(texts, "date", "en-US") == [None, "2031-05-05"]
    assert forms(texts, "date", "de")[0] == "2031-04-03"
    assert forms(texts, "date", "de", chosen="month-first")[0] == "2031-03-04"
    assert type_values(texts, "date", Context()).format.ambiguous == 1


def test_values_sort_by_size_and_text_comes_last():
    texts = ["-2 kg", "900 g", "1.25 kg", "1.5 kg", "10 kg", "heavy"]
    typed = type_values(texts, "number", Context()).values
    keys = [sort_key("number", text, *typed.get(text, ())[1:3]) for text in texts]
    assert keys == sorted(set(keys))


def test_search_ignores_case_and_accents():
    assert search_form("Łódź") == "lodz"
