"""The form that writes a rule for a user who knows no syntax."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import Formatter

from django import forms
from django.http import QueryDict

from extraction.errors import InputError
from extraction.rules import quote
from extraction.rules.parser import MAX_PENALTY


@dataclass(frozen=True)
class Kind:
    label: str
    template: str

    @property
    def arguments(self) -> list[str]:
        return [name for _, name, _, _ in Formatter().parse(self.template) if name]


KINDS = {
    "always": Kind("is in every record", "{column} always appears"),
    "never": Kind("is in no record", "{column} never appears"),
    "year": Kind("is a year", "{column} is a year"),
    "number": Kind("is a number", "{column} is a number"),
    "date": Kind("is a date", "{column} is a date"),
    "price": Kind("is a price", "{column} is a price"),
    "length": Kind("has a number of words", "{column} has {least} to {most} words"),
    "one-of": Kind("is one of some values", "{column} is one of {texts}"),
    "pattern": Kind("matches a pattern", "{column} matches {pattern}"),
    "words": Kind("takes certain words, wherever they stand", "words {texts} belong to {column}"),
    "only-words": Kind(
        "is the only column that may have certain words", "words {texts} belong only to {column}"
    ),
    "starts": Kind("comes first in the record", "record starts with {column}"),
    "ends": Kind("comes last in the record", "record ends with {column}"),
    "before": Kind("comes before another column", "{column} comes before {other}"),
    "after": Kind("comes after another column", "{column} comes after {other}"),
    "requires": Kind("appears only with another column", "{column} requires {other}"),
    "excludes": Kind("never appears with another column", "{column} excludes {other}"),
    "cuts": Kind(
        "All columns change only at punctuation or markup", "fields change only at punctuation or markup"
    ),
    "covered": Kind("Every word belongs to some column", "every word belongs to a field"),
}

_BARE_SLASH = re.compile(r"(\\.)|/")


class RuleForm(forms.Form):
    kind = forms.ChoiceField(label="Rule", choices=[(name, kind.label) for name, kind in KINDS.items()])
    column = forms.CharField(label="Column", strip=False)
    other = forms.CharField(label="Other column", strip=False)
    least = forms.IntegerField(label="At least", min_value=0, max_value=9_999)
    most = forms.IntegerField(label="At most", min_value=1, max_value=9_999)
    texts = forms.CharField(label="Words or values")
    pattern = forms.RegexField(r"^[^\r\n]*\Z", label="Pattern")
    firmness = forms.ChoiceField(label="Firmness", choices=[(n, n) for n in ("hard", "learned", "penalty")])
    penalty = forms.DecimalField(label="Penalty", min_value=0, max_value=MAX_PENALTY, decimal_places=3)
    source = forms.CharField(label="Applies to", required=False)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        kind = KINDS.get(data.get("kind", ""))
        wanted = ["kind", "firmness", "source", *(kind.arguments if kind else ())]
        wanted += ["penalty"] * (data.get("firmness") == "penalty")
        for name in self.fields.keys() - wanted:
            del self.fields[name]

    def line(self) -> str:
        """Raises InputError."""
        for field in self:
            if field.errors:
                raise InputError(f"{field.label}: {field.errors[0]}")
        given = self.cleaned_data
        if "other" in given and given["other"] == given["column"]:
            raise InputError("Choose two different columns.")
        spelled = given | {name: quote(given[name]) for name in ("column", "other") if name in given}
        spelled["texts"] = _listed(given.get("texts", "").splitlines())
        spelled["pattern"] = "/" + _BARE_SLASH.sub(lambda m: m[1] or r"\/", given.get("pattern", "")) + "/"
        prefix = [] if given["firmness"] == "hard" else ["soft"]
        if "penalty" in given:
            prefix.append(f"{given['penalty']:f}")
        if given["source"]:
            prefix.append(f"on exactly {quote(given['source'])}")
        statement = KINDS[given["kind"]].template.format_map(spelled)
        return f"{' '.join(prefix)}: {statement}" if prefix else statement


def _listed(texts: Sequence[str]) -> str:
    return ", ".join(quote(text) for text in texts if text.strip())
