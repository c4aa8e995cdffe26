"""Each learner on the Cora citations, without rules, with hard rules, with soft rules and with CoDL.

    python -m benchmarks.citations CORPUS [--sizes 5 10 20 300] [--draws 5]

It trains on citations drawn from the first 400 and tests on the last 100. The rest of the 400 and the
CiteSeer citations are unlabelled. The figure is the share of words with the right label. The last line is
for the whole product, given 20 example rows and all 500 citations as one page.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from html import escape
from math import inf
from multiprocessing import Pool
from pathlib import Path
from random import Random
from statistics import mean

import regex

from extraction import Examples, Snapshot, extract
from extraction.labels.label import Label
from extraction.options import Options
from extraction.pages.model import Part
from extraction.pages.parse import parse
from extraction.records.choose import Chosen
from extraction.records.entries import Entry
from extraction.records.listing import Listing
from extraction.rules import parse_rules
from extraction.training.methods.base import learn_crf
from extraction.training.methods.codl import learn_codl
from extraction.training.methods.hmm import learn_hmm
from extraction.training.methods.perceptron import learn_jointly
from extraction.training.outcome import Learned
from extraction.training.problem import Problem
from extraction.training.rulebook import Rulebook, chain_potentials

RULES = (Path(__file__).parent / "citations.rules").read_text(encoding="utf-8")
LEARNERS: dict[str, Callable[[Problem], Learned]] = {
    "HMM": learn_hmm,
    "CRF": learn_crf,
    "perceptron": learn_jointly,
}
_POOL, _TEST = range(400), range(400, 500)
_WORD = regex.compile(r"\w+")

Citation = list[tuple[str, str]]
"""Its fields in order, each a label and a text."""


@cache
def citations(corpus: Path) -> tuple[list[Citation], tuple[str, ...]]:
    lines = (corpus / "citations" / "cora.jsonl").read_text(encoding="utf-8").splitlines()
    labelled = [json.loads(line)["fields"] for line in lines]
    return labelled, tuple(dict.fromkeys(name for citation in labelled for name, _ in citation))


def _text(citation: Citation) -> str:
    return " ".join(" ".join(text.split()) for _, text in citation)


def _page(texts: list[str]) -> Snapshot:
    body = "<ol>" + "".join(f"<li>{escape(text)}</li>" for text in texts) + "</ol>"
    return Snapshot("citations", body.encode(), "text/html; charset=utf-8")


def _by_character(citation: Citation) -> list[str]:
    return [name for name, text in citation for _ in range(len(" ".join(text.split())) + 1)]


def _accuracy(gold: list[Citation], found: list[dict[int, str]]) -> float:
    """`found` has the label at the first character of each labelled word."""
    words = [
        (labels[m.start()], own.get(m.start()))
        for c, own in zip(gold, found, strict=True)
        for labels in [_by_character(c)]
        for m in _WORD.finditer(_text(c))
    ]
    return 100 * mean(right == guess for right, guess in words)


@cache
def _problem(corpus: Path) -> Problem:
    labelled, columns = citations(corpus)
    raw = (corpus / "citations" / "citeseer-unlabelled.txt").read_text(encoding="utf-8", errors="replace")
    # CiteSeer's are tokenised, with a space on both sides of each mark.
    others = [
        regex.sub(r" (?=[.,:;)])|(?<=\() ", "", line) for line in raw.splitlines() if _WORD.search(line)
    ]
    page = parse(_page([*map(_text, labelled), *others]))
    items = (element for element in page.elements if element.tag == "li")
    listing = Listing(page, [Chosen((Part(item.first, item.last),), 0, 1.0) for item in items])
    problem = Problem(Examples(columns, (columns,)), [listing])
    vars(problem)["learnable"] = [record for record in range(len(problem.entries)) if record not in _TEST]
    problem.chains  # noqa: B018 (worked out once, for all copies)
    return problem


def _starts(entry: Entry) -> list[range]:
    """Each token's characters, from the start of its citation."""
    tokens = (entry.page.tokens[token] for token in entry.tokens)
    return [range(token.start - entry.spans[0].start, token.end - entry.spans[0].start) for token in tokens]


def measure(corpus: Path, size: int, draw: int) -> dict[tuple[str, str], float]:
    (labelled, columns), base = citations(corpus), _problem(corpus)
    labels = []
    for record in Random(f"{size}/{draw}").sample(_POOL, size):
        names = _by_character(labelled[record])
        sequence = tuple(columns.index(names[own.start]) + 1 for own in _starts(base.entries[record]))
        labels.append(Label(record, (None,) * len(columns), (), sequence=sequence))
    soft = parse_rules(RULES, columns)
    problems = {}
    for name, rules in (
        ("none", ()),
        ("hard", tuple(replace(rule, penalty=inf) for rule in soft)),
        ("soft", soft),
    ):
        problems[name] = base.with_labels(labels)
        vars(problems[name])["options"] = Options(rules=rules)

    def score(problem: Problem, learned: Learned) -> float:
        rulebook = Rulebook(problem)
        rulebook.learn_penalties({label.record: label.sequence for label in labels})
        rulebook.findings.penalties = learned.penalties or rulebook.findings.penalties
        found = []
        for record in _TEST:
            potentials = chain_potentials(problem.chains.layout, learned.scores, record)
            # Where the hard rules clash, the first rule alone is kept.
            decoders = (rulebook.decoder(record, numbers, once=False) for numbers in (None, [0]))
            best = next(
                own for decoder in decoders if (own := decoder.best(potentials, seconds=1).labelings)
            )[0][1]
            places = zip(_starts(problem.entries[record]), best, strict=True)
            found.append(
                {character: columns[label - 1] for own, label in places if label for character in own}
            )
        return _accuracy(labelled[_TEST.start :], found)

    figures = {}
    for name, learn in LEARNERS.items():
        plain = learn(problems["none"])
        for kind, problem in problems.items():
            figures[name, kind] = score(
                problem, learn(problem) if learn is learn_jointly and kind != "none" else plain
            )
        # Learning thousands of guesses under the rules again would only repeat the decoding that made them.
        relearn = partial(learn_jointly, under_rules=False) if learn is learn_jointly else learn
        figures[name, "CoDL"] = score(problems["soft"], learn_codl(problems["soft"], relearn))
    return figures


def measure_product(corpus: Path, draw: int, rules: str = RULES) -> float:
    labelled, columns = citations(corpus)
    drawn = Random(f"20/{draw}").sample(_POOL, 20)
    chosen = (dict(reversed(labelled[record])) for record in drawn)
    examples = Examples(columns, tuple(tuple(row.get(column, "") for column in columns) for row in chosen))
    (source,) = extract(examples, [_page(list(map(_text, labelled)))], rules=rules).sources
    by_text: dict[str, dict[int, str]] = {}
    for record in source.records:
        start = record.spans[0].start
        for column, cell in record.cells.items():
            by_text.setdefault(record.text, {}).update(
                dict.fromkeys(range(cell.span.start - start, cell.span.end - start), column)
            )
    return _accuracy(labelled[_TEST.start :], [by_text.get(_text(labelled[record]), {}) for record in _TEST])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[5, 10, 20, 300])
    parser.add_argument("--draws", type=int, default=5)
    args = parser.parse_args()
    with Pool() as pool:
        for size in args.sizes:
            runs = pool.map(partial(measure, args.corpus, size), range(args.draws), 1)
            for name in LEARNERS:
                figures = (
                    f"{kind} {mean(run[name, kind] for run in runs):.1f}"
                    for own, kind in runs[0]
                    if own == name
                )
                print(f"{size:3} labelled  {name:10}", *figures, sep="  ", flush=True)
        for name, rules in (("with rules", RULES), ("without", "")):
            figures_of_draws = pool.map(
                partial(measure_product, args.corpus, rules=rules), range(args.draws), 1
            )
            print(f"extract {name}: {mean(figures_of_draws):.1f}, least {min(figures_of_draws):.1f}")


if __name__ == "__main__":
    main()
