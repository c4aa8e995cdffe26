"""Alignment by itself: which texts of different records share a slot."""

from collections import defaultdict

from extraction.loading.reading import read_page
from extraction.records.choose import Chosen
from extraction.records.slots import Alignment
from extraction.records.trees import TEXT
from extraction.types import Snapshot


def aligned(cards, saved=None):
    page = read_page(Snapshot("page", "".join(f"<article>{card}</article>" for card in cards).encode()))
    records = next(own.records for own in page.lists if own.family == "article")
    alignment = Alignment(page, [Chosen(parts, 0, 1.0, "article") for parts in records], saved)
    texts = defaultdict(list)
    for node in (node for record in range(len(cards)) for node in alignment.tree(record).walk()):
        if node.tag == TEXT:
            texts[node.slot].append(page.text[node.start : node.end])
    return alignment.template, dict(texts)


def groups(*cards):
    return sorted(aligned(cards)[1].values())


def test_an_optional_badge_shifts_nothing():
    card = "<p class=name>{}</p><p class=price>{}</p>"
    assert groups(
        card.format("Ash", 1), "<p class=badge>New</p>" + card.format("Elm", 2), card.format("Oak", 3)
    ) == [
        ["1", "2", "3"],
        ["Ash", "Elm", "Oak"],
        ["New"],
    ]


def test_a_missing_element_without_a_class_is_told_by_the_shape_of_its_text():
    assert groups(
        "<h3>Ash</h3><p>Kent</p><p>12</p>", "<h3>Elm</h3><p>31</p>", "<h3>Oak</h3><p>Fife</p><p>7</p>"
    ) == [
        ["12", "31", "7"],
        ["Ash", "Elm", "Oak"],
        ["Kent", "Fife"],
    ]


def test_a_value_goes_by_its_caption():
    soil, light = "<dt>Soil</dt><dd>{}</dd>".format, "<dt>Light</dt><dd>{}</dd>".format
    found = groups(
        *(
            f"<dl>{card}</dl>"
            for card in (soil("clay") + light("sun"), light("shade"), soil("sand") + light("any"))
        )
    )
    assert ["clay", "sand"] in found
    assert ["sun", "shade", "any"] in found


def test_a_wrapper_may_come_and_go():
    card = "<h3 class=name>{}</h3><b class=price>{}</b>"
    wrapped = f"<section>{card.format('Elm', 2)}</section>"
    assert groups(card.format("Ash", 1), wrapped, card.format("Oak", 3)) == [
        ["1", "2", "3"],
        ["Ash", "Elm", "Oak"],
    ]


def test_struck_text_has_a_slot_of_its_own():
    struck = '<span style="text-decoration: line-through">9</span>'
    cards = ["<h3>Ash</h3><span>1</span>", f"<h3>Elm</h3>{struck} <span>2</span>", f"<h3>Oak</h3>{struck}"]
    assert groups(*cards) == [["1", "2"], ["9", "9"], ["Ash", "Elm", "Oak"]]


def test_a_saved_template_numbers_another_pages_slots_as_before():
    template, before = aligned(["<i>New</i><h3>Ash</h3><p>1</p>", "<i>New</i><h3>Elm</h3><p>2</p>"])
    _, after = aligned(["<h3>Oak</h3><p>3</p>", "<h3>Yew</h3><p>4</p>"], template)
    assert [(before[slot], texts) for slot, texts in after.items()] == [
        (["Ash", "Elm"], ["Oak", "Yew"]),
        (["1", "2"], ["3", "4"]),
    ]
