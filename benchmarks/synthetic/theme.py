"""A made-up site's habits of markup, and what it puts around its list."""

from collections.abc import Callable
from html import escape
from string import ascii_letters, digits

from benchmarks.synthetic.catalogue import Catalogue
from benchmarks.synthetic.layouts import Row
from benchmarks.synthetic.values import Language

Writer = Callable[[Row], str]
_UTILITIES = (
    "flex",
    "mt-2",
    "mb-1",
    "px-4",
    "text-sm",
    "text-lg",
    "font-bold",
    "text-gray-600",
    "col-6",
    "row",
)
_STRUCK = ("<del>{}</del>", "<s>{}</s>", '<span style="text-decoration:line-through">{}</span>')


class Theme:
    def __init__(self, language: Language, catalogue: Catalogue) -> None:
        self.language, self.random, self.catalogue = language, language.random, catalogue
        self.naming = self.random.choice(("semantic", "semantic", "utility", "hashed", "none"))
        self.depth, self.gap = self.random.choice((0, 0, 1, 2, 4)), self.random.choice((" ", "\n  "))
        self.labels = {field: language.proper() for field in catalogue.kinds} | catalogue.labels
        self.old_class = (
            self.classes("old-price") if self.naming in ("semantic", "hashed") else "line-through"
        )

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def classes(self, role: str) -> str:
        choice = self.random.choice
        return {
            "semantic": choice((role, role, f"{self.catalogue.noun}__{role}", self.language.coin(2))),
            "utility": " ".join(self.random.sample(_UTILITIES, choice((1, 2, 3)))),
            "hashed": choice(("css-", "_")) + "".join(self.random.choices(ascii_letters + digits, k=6)),
            "none": "",
        }[self.naming]

    def element(self, tags: str, role: str) -> str:
        """A format string for one of the tags."""
        tag, classes = self.random.choice(tags.split()), self.classes(role) * self.chance(0.85)
        attributes = f' class="{classes}"' * bool(classes) + ' href="/x"' * (tag == "a")
        return f"<{tag}{attributes}>{{}}</{tag}>"

    def nest(self, form: str) -> str:
        for _ in range(self.random.randint(0, self.depth)):
            form = self.element("div", self.random.choice(("inner", "body", "meta", "wrap"))).format(form)
        return form

    def record_classes(self) -> Callable[[int], str]:
        """Writes the class attribute of the nth record."""
        base, first = self.classes("item"), self.random.randrange(900)
        numbered, striped, featured = (self.chance(0.25) for _ in range(3))

        def write(n: int) -> str:
            own = (f"post-{first + 7 * n}" * numbered, ("odd", "even")[n % 2] * striped)
            classes = " ".join(filter(None, (base, *own, "featured" * (featured and self.chance(0.2)))))
            return f' class="{classes}"' * bool(classes)

        return write

    def value(self, field: str) -> Writer:
        """Writes a field's value as inline markup. A price brings its old price along."""
        kind, choice = self.catalogue.kinds[field], self.random.choice
        linked = choice((0, 0.7, 1, 1) if field == self.catalogue.name else (0, 0, 0, 0, 0.6, 1))
        is_split, span = self.chance(0.3), self.element("span", "part")
        old = choice((*_STRUCK, *[f'<span class="{self.old_class}">{{}}</span>'] * 2))
        sale = choice(
            ("{old} {new}", "{new} {old}", "{old} <ins>{new}</ins>", "<b>{new}</b> {old} (-{off}%)")
        )

        def write(row: Row) -> str:
            text = escape(row[field], quote=False)
            if is_split and kind == "date":
                text = " ".join(map(span.format, text.split()))
            if is_split and kind == "price" and text[0] in "$£":
                text = span.format(text[0]) + text[1:]
            if field == "price1" and "old_price" in row:
                now, was = (int("".join(filter(str.isdigit, row[f]))) for f in (field, "old_price"))
                return sale.format(new=text, old=old.format(row["old_price"]), off=100 - 100 * now // was)
            return f'<a href="/{self.random.randrange(999)}">{text}</a>' if self.chance(linked) else text

        return write

    def repeated(self, form: str, least: int, most: int) -> str:
        count = self.random.randint(least, most)
        return self.gap.join(form.format(self.language.phrase(1, 2)) for _ in range(count))

    def advert(self) -> str:
        heading, text, action = (
            self.language.phrase(2, 5),
            self.language.sentence(),
            self.language.phrase(1, 2),
        )
        return self.random.choice(
            (
                f'<a href="/offer"><img src="offer.png" alt=""><strong>{heading}!</strong></a>',
                f'<h4>{heading}?</h4><form><input type="email"><button>{action}</button></form>',
                f'<small>Advertisement</small><p>{text} <a href="/offer">{action}</a></p>',
            )
        )

    def page(self, listing: str) -> str:
        language, link = self.language, self.element("li", "link").format('<a href="/x">{}</a>')

        def menu(form: str) -> str:
            return form.format(f"<ul>{self.repeated(link, 3, 12)}</ul>") * self.chance(0.75)

        teaser = self.random.choice(
            ('<li><a href="/r">{}</a> <small>{}</small></li>', "<li>{1}<h6>{0}</h6></li>")
        )
        others = self.catalogue.other_rows(self.random.randint(3, 6))
        related = "".join(teaser.format(*map(escape, row.values())) for row in others)
        side = self.element("aside div", "sidebar").format(
            f"<h5>{language.phrase(1, 2)}</h5><ol>{related}</ol>{menu('{}')}"
        )
        intro = f"<p>{language.sentence()}</p>" * self.chance(0.5)
        pager = " ".join(f'<a href="#{n}">{n}</a>' for n in range(1, 6)) * self.chance(0.4)
        main = self.element("main div", "content").format(f"<h1>{language.phrase(1, 4)}</h1>{intro}{listing}")
        middle = self.random.sample([f"{main}<div>{pager}</div>", side * self.chance(0.5)], 2)
        footer = f"{menu('{}')}{menu('{}')}<p>© {self.random.randint(2005, 2024)} {language.proper()}</p>"
        return (
            f'<!doctype html><meta charset="utf-8"><title>{language.proper()}</title>'
            f"<style>.{self.old_class} {{ text-decoration: line-through }}</style>"
            f"{menu(self.element('nav header div', 'menu'))}{self.nest('{}').format(''.join(middle))}"
            f"{self.element('footer div', 'footer').format(footer)}"
        )
