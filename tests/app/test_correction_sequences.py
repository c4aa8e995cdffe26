"""A correction holds until it is undone or overruled on purpose, or else is shown as not applied.

A seeded user corrects, edits, adds sources, reruns and refreshes. After each run, what they said is compared
with the table and with the list of corrections. A record is known here by its source and its product.
"""

import random
from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from tests.support.shop import COLUMNS, PRODUCTS
from webextract.jobs.scheduling import start_run
from webextract.projects.models import Record
from webextract.projects.runs import last_table
from webextract.projects.transfer.copying import duplicate

SEEDS = (1, 2)
STEPS = 14
LAYOUTS = (
    ("<ul>{}</ul>", "<li><b>{0}</b> by <i>{1}</i>, <span>{2}</span></li>"),
    ("<table><tr><th>Cost<th>Item<th>Made by{}</table>", "<tr><td>{2}<td>{0}<td>{1}"),
    ("<main>{}</main>", '<div class="card"><h3>{0}</h3><p>{1}</p><em>{2}</em></div>'),
    ("<ol>{}</ol>", "<li>{1}: {0} ({2})</li>"),
)
EXAMPLES = PRODUCTS[:3]
CORRECTED = [name for name, _, _ in PRODUCTS[3:7]]
"""Few, so that corrections meet."""


@dataclass
class Said:
    kind: str
    records: set
    values: dict = field(default_factory=dict)
    """By the column's first name."""
    others: set = field(default_factory=set)
    is_whole_thing: bool = False
    has_reworded: bool = False


class NothingToDoError(Exception):
    pass


class User:
    def __init__(self, seed, client, site, create, edit, work):
        self.random, self.client, self.site, self.edit, self.work = (
            random.Random(seed),
            client,
            site,
            edit,
            work,
        )
        self.prices = {name: price for name, _, price in PRODUCTS}
        self.listed = [{name for name, _, _ in PRODUCTS} - {self.choose(CORRECTED)} for _ in LAYOUTS]
        self.urls = [self.serve(number) for number in range(len(LAYOUTS))]
        self.used, self.names = self.urls[:2], dict(zip(COLUMNS, COLUMNS, strict=True))
        self.project = create(self.used, COLUMNS, EXAMPLES)
        self.said, self.steps = {}, []
        work()

    def choose(self, options):
        if not options:
            raise NothingToDoError
        return self.random.choice(options)

    def serve(self, number):
        frame, item = LAYOUTS[number]
        items = (
            item.format(n, maker, self.prices[n]) for n, maker, _ in PRODUCTS if n in self.listed[number]
        )
        return self.site.page(f"/{number}", frame.format("".join(items)))

    # What the user sees.

    def records(self):
        found = Record.objects.filter(source__run=last_table(self.project)).select_related("source", "row")
        return {(each.source.name, name): each for each in found for name in self.prices if name in each.text}

    def column(self, first_name):
        return self.project.columns.get(name=self.names[first_name]).pk

    def values(self, row):
        cells = dict(row.cells.values_list("column_id", "value"))
        return {name: cells.get(self.column(name), "") for name in self.names}

    def pick(self):
        """A record in the table, and all those of its row."""
        records = self.records()
        own = self.choose([key for key, each in records.items() if each.row and key[1] in CORRECTED])
        return own, records[own], {key for key, each in records.items() if each.row == records[own].row}

    def send(self, said, act, **fields):
        before = set(self.said)
        answer = self.client.post(
            f"/projects/{self.project.pk}/correct/", {"act": act, "tab": "one", **fields}
        )
        assert answer.json() == {}
        for pk in set(self.project.corrections.values_list("pk", flat=True)) - before:
            self.said[pk] = said
        self.steps[-1] += f" {said}"

    def some_column(self):
        return self.choose([name for name in self.names if name != "Product"])

    # Corrections.

    def type_value(self):
        _, record, row = self.pick()
        name, value = self.some_column(), self.choose(["", *[f"{900 + len(self.steps)}.00"] * 4])
        self.send(
            Said("type", row, {name: value}),
            "override",
            row=record.row_id,
            column=self.column(name),
            value=value,
        )

    def confirm(self):
        _, record, row = self.pick()
        self.send(Said("confirm", row, self.values(record.row)), "confirm", row=record.row_id)

    def accept(self):
        own, record, _ = self.pick()
        self.send(Said("accept", {own}), "answer", record=record.pk)

    def reread(self):
        """As Review sends it: one value is changed, and the others are left as they were read."""
        own, record, _ = self.pick()
        word = next(maker for name, maker, _ in PRODUCTS if name == own[1]).split()[0]
        spans = {pk: record.place_of(reading) for pk, reading in record.cells.items()}
        if "Maker" not in self.names or record.cells.get(str(self.column("Maker")), {}).get("value") == word:
            raise NothingToDoError
        spans[str(self.column("Maker"))] = (start := record.text.index(word)), start + len(word)
        marks = [f"{pk}:{start}:{end}" for pk, (start, end) in spans.items()]
        self.send(Said("reread", {own}, {"Maker": word}), "answer", record=record.pk, span=marks)

    def reject_row(self):
        _, record, row = self.pick()
        products = {product for _, product in row}
        rest = {key[1] for key, each in self.records().items() if each.row and key not in row}
        is_whole = len(products) == 1 and products.isdisjoint(rest)
        self.send(Said("reject", row, is_whole_thing=is_whole), "reject", row=record.row_id)

    def reject_record(self):
        own, record, _ = self.pick()
        self.send(Said("reject", {own}), "reject", record=record.pk)

    def split_off(self):
        own, record, row = self.pick()
        if len(row) == 1:
            raise NothingToDoError
        self.send(Said("split", {own}, others=row - {own}), "separate", record=record.pk)

    def merge(self):
        (_, one, row), (_, other, others) = self.pick(), self.pick()
        if row == others:
            raise NothingToDoError
        self.send(Said("merge", row, others=others), "join", row=one.row_id, other=other.row_id)

    def undo(self):
        pk = self.choose(list(self.said))
        assert self.client.post(f"/projects/{self.project.pk}/corrections/{pk}/undo/").json() == {}
        self.steps[-1] += f" {self.said.pop(pk)}"

    def switch_teaching(self):
        each = self.choose([each for each in self.project.corrections.all() if each.can_teach])
        fields = {"act": "confine" if each.teaches else "spread", "ids": each.pk}
        assert self.client.post(f"/projects/{self.project.pk}/correct/", fields).json() == {}

    # Everything else.

    def save(self, names, urls, **fields):
        """The form keeps each id in its place, as a paste does. Only a loss may be warned of."""
        examples = [[row[COLUMNS.index(name)] for name in names] for row in EXAMPLES]
        fields |= {"columns": list(names.values()), "examples": examples, "urls": urls}
        answer = self.edit(self.project, **fields)
        removed = self.names.keys() - names.keys()
        if answer.status_code != 302:
            assert removed or set(self.used) - set(urls)
            consent = answer.context["form"].drop_warning["consent"]
            assert self.edit(self.project, **fields, drop=consent).status_code == 302
        else:
            for said in self.said.values():
                assert removed.isdisjoint(said.values), said
                sources = {source for source, _ in said.records} & set(self.used)
                assert not sources or sources & set(urls) or said.kind == "reject", said
        self.names, self.used = names, urls
        self.steps[-1] += f" {names} {urls}"

    def paste_reordered(self):
        self.save(dict(self.random.sample(list(self.names.items()), len(self.names))), self.used)

    def load_in_other_case(self):
        pairs = self.random.sample(list(self.names.items()), len(self.names))
        self.save({first: name.swapcase() for first, name in pairs}, self.used, column_id=[])

    def rename(self):
        self.save(self.names | {self.some_column(): f"Column {len(self.steps)}"}, self.used)

    def remove_column(self):
        if len(self.names) < len(COLUMNS):
            raise NothingToDoError
        gone = self.some_column()
        names = {first: name for first, name in self.names.items() if first != gone}
        self.save(names, self.used, column_id=list(map(self.column, names)))

    def add_source(self):
        urls = list(self.used)
        urls.insert(self.random.randint(0, len(urls)), self.choose([u for u in self.urls if u not in urls]))
        self.save(self.names, urls)

    def remove_source(self):
        if len(self.used) == 1:
            raise NothingToDoError
        self.save(self.names, self.random.sample(self.used, len(self.used) - 1))

    def rerun(self):
        self.client.post(f"/projects/{self.project.pk}/run/")

    def refresh(self):
        """A product comes to a page or leaves it, or its price changes everywhere."""
        name = self.choose(CORRECTED)
        if self.random.random() < 0.5:
            self.listed[self.urls.index(self.choose(self.used))] ^= {name}
        else:
            self.prices[name] = f"{self.random.randint(100, 799)}.{self.random.randint(10, 99)}"
            for said in self.said.values():
                said.has_reworded |= name in {product for _, product in said.records | said.others}
        for number in range(len(LAYOUTS)):
            self.serve(number)
        self.client.post(f"/projects/{self.project.pk}/refresh/", {"act": "now"})
        self.steps[-1] += f" {name} {self.prices[name]} {[name in each for each in self.listed]}"

    def step(self):
        acts = [self.type_value, self.add_source, self.refresh] * 3 + [
            self.confirm,
            self.accept,
            self.split_off,
        ] * 2
        acts += [self.reread, self.reject_row, self.reject_row, self.reject_record, self.merge, self.undo]
        acts += [self.switch_teaching, self.paste_reordered, self.load_in_other_case, self.rename]
        acts += [self.remove_column, self.remove_source, self.rerun]
        while True:
            act = self.choose(acts)
            self.steps.append(act.__name__)
            with suppress(NothingToDoError):
                act()
                break
            self.steps.pop()
        self.work()
        assert self.project.runs.first().state in ("done", "unchanged")

    # The property.

    def check(self):
        records = self.records()
        listed = self.client.get(f"/api/projects/{self.project.pk}/corrections").json()["items"]
        assert [each["id"] for each in listed] == list(self.said)
        for each in listed:
            said = self.said[each["id"]]
            later = [other for pk, other in self.said.items() if pk > each["id"]]
            is_in_force = not (each["is_lost"] or each["is_overruled"])
            story = "\n".join([*self.steps, f"=> {said} {each}"])
            for name, holds, may_lapse in self.claims(said, later, records):
                is_shown = is_in_force and self.names.get(name) not in each["lapsed"]
                assert holds or not is_shown, f"Listed as in force, but not in the table:\n{story}"
                assert is_shown or may_lapse, f"Not in force, though nothing speaks against it:\n{story}"

    def claims(self, said, later, records):
        """Each with its column, whether the table bears it out, and whether it had cause to lapse."""

        def rows_of(own):
            for split in (other for other in later if other.kind == "split" and other.others & own):
                own = own - split.records if own & split.others else own
            return {records[key].row for key in own if key in records} - {None}

        rows, others = rows_of(said.records), rows_of(said.others)
        beside = {key for key, each in records.items() if each.row in rows | others}
        rivals = [other for other in later if (other.records | other.others) & beside]
        is_gone = not rows or (said.has_reworded and said.kind in ("confirm", "accept"))
        match said.kind:
            case "type" | "confirm":
                for name in said.values.keys() & self.names.keys():
                    value = said.values[name]
                    is_overruled = any(
                        name in other.values and (other.kind == "reread" or other.values[name] != value)
                        for other in rivals
                    )
                    yield name, any(self.values(row)[name] == value for row in rows), is_gone or is_overruled
            case "reread" if "Maker" in self.names:
                (own,) = said.records
                read = records[own].cells.get(str(self.column("Maker")), {}) if rows else {}
                yield "Maker", read.get("value") == said.values["Maker"], is_gone
            case "accept":
                yield "", True, is_gone or any(other.kind == "reread" for other in rivals)
            case "reject":
                products = {product for _, product in said.records}
                back = [key for key, each in records.items() if each.row and key[1] in products]
                is_out = not back if said.is_whole_thing else said.records.isdisjoint(back)
                yield "", is_out, said.records.isdisjoint(records)
            case "merge":
                yield "", bool(rows & others), not (rows and others) or any(o.kind == "split" for o in rivals)
            case "split":
                is_apart = bool(others - rows)
                yield "", is_apart, not (rows and others) or any(other.kind == "merge" for other in rivals)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_the_user_said_stays_said(client, create, edit, rows, seed, site, work):
    user = User(seed, client, site, create, edit, work)
    for _ in range(STEPS):
        user.step()
        user.check()
    copy = duplicate(user.project)
    start_run(copy)
    work()
    assert rows(copy) == rows(user.project)
