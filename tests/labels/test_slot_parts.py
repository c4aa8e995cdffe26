"""The parts of a list that might be columns, and the columns that are proposed from them."""

import numpy as np
import pytest

from extraction import Examples, Snapshot
from extraction.labels.matching import weights
from extraction.labels.matching.features import own_features
from extraction.labels.matching.list_shapes import ListShapes
from extraction.labels.matching.quoting import quote_values
from extraction.labels.matching.rounds import assign_all
from extraction.labels.matching.scoring import Shortlist
from extraction.labels.matching.source import analyse
from extraction.labels.matching.wanted import Known, Wanted
from extraction.loading.reading import read_page
from extraction.preview import propose
from extraction.records.outline import Outline
from tests.support.courts import COLUMNS, NORTH, PAGES

LAMPS = [
    (f"{name} Lamp", f"{maker} Works", f"${11 + 3 * n}.50", f"${30 + 4 * n}.00")
    for n, (name, maker) in enumerate(
        zip(
            ("Arc", "Bell", "Cone", "Dome", "Egg", "Fan", "Globe", "Halo"),
            ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak"),
            strict=True,
        )
    )
]
CARDS = "".join(
    f"<div class=card><h3>{name}</h3><p>Maker: {maker}</p><p><b>{now}</b> <del>{was}</del></p>"
    "<a href=/>Add to cart</a></div>"
    for name, maker, now, was in LAMPS
)


def page_of(markup):
    return read_page(Snapshot("page", markup.encode()))


def source_of(markup):
    return analyse(Outline(page_of(markup)), weights.fitted().shapes)


def parts_of(source):
    return [tuple(filter(None, row)) for row in source.profiles.values.tolist()]


@pytest.mark.parametrize("form", ["{0}, {1}, {2}", "<b>{0}</b> ({1}) filed {2}", "{2} – {0} No. {1}"])
def test_each_field_of_running_text_is_a_part(form):
    source = source_of("<ul>" + "".join(f"<li>{form.format(*case)}" for case in NORTH))
    assert set(zip(*NORTH, strict=True)) <= set(parts_of(source))


def test_a_caption_or_a_button_is_no_part():
    parts = parts_of(source_of(CARDS))
    assert set(zip(*LAMPS, strict=True)) <= set(parts)
    assert not {("Maker",) * 8, ("Add to cart",) * 8} & set(parts)


def test_of_two_prices_each_knows_whether_it_is_the_lower():
    source = source_of(CARDS)
    now, was = (parts_of(source).index(own) for own in [*zip(*LAMPS, strict=True)][2:])
    assert [source.profiles.trait(part, "dearer beside") for part in (now, was)] == [1, 0]
    assert [source.profiles.trait(part, "cheaper beside") for part in (now, was)] == [0, 1]


def test_cards_are_proposed_with_named_columns_and_without_their_template():
    proposal = propose([page_of(CARDS)])
    assert proposal.columns == ("Title", "Maker", "Price", "Old price")
    assert set(proposal.rows) <= set(LAMPS)
    assert Examples(proposal.columns, proposal.rows).has_values


@pytest.mark.parametrize("form", ["${}", "{} €", "{}€"])
def test_a_currency_between_two_amounts_is_quoted_with_its_own(form):
    amounts = form.format(11), form.format(30)
    page = page_of(f"<p>Lamp {' '.join(amounts)} today" * 3)
    assert quote_values(page, np.array([[1, 2], [2, 3]])) == amounts


def test_the_weights_were_fitted_on_todays_features():
    fitted, source = weights.fitted(), source_of(PAGES["north"])
    shortlist = Shortlist(source, Wanted(COLUMNS, Known.join([]), None, fitted.names), fitted.shortlist)
    scores = assign_all([shortlist], fitted)[0].scores
    assert fitted.shapes.features == [*ListShapes(Outline(source.page)).features]
    assert fitted.fields.features == [*own_features(source.profiles)]
    assert (fitted.parts.features, fitted.lists.features) == ([*scores.features], [*scores.list_features])
