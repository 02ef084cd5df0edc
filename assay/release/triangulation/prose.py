"""Sets the scores in a release's sentences against its tables: which add to them, and which they do not bear out."""

from assay.evidence.ids import parse_id
from assay.evidence.model import Score
from assay.evidence.report import Entry, Grid
from assay.evidence.scores import benchmark_named, compatible, conditions_of
from assay.release.triangulation.model import Misquote, Triangulation
from assay.release.triangulation.quotes import Quote
from assay.release.triangulation.wording import titled

# Further from the table than this, a figure is more likely another run's than a slip.
NEAR = 2.0


def scores_only_in_text(quotes: list[Quote], tabled: list[Score]) -> list[Score]:
    """On benchmarks where no table scores this model. Sentences that disagree in one setting give no score."""
    scores = [quote.score for quote in quotes if quote.settled and not _own(_on_benchmark(quote.score, tabled))]
    kept: list[Score] = []
    for score in scores:
        rivals = [other for other in scores if other.benchmark == score.benchmark and compatible(score, other)]
        if all(other.value == score.value and other not in kept for other in rivals):
            kept.append(score)
    return kept


def text_scores_grid(found: Triangulation, *, beside_prose: bool = False) -> Grid | None:
    """Beside prose, a single score earns no table."""
    rows = [
        [Entry(text=titled(score)), Entry(text=score.printed_value, evidence=[score.evidence])]
        for score in found.published
        if score.read_from == "text"
    ]
    caption = "Scores that the makers give in a sentence"
    return (
        Grid(caption=caption, header=["Benchmark", found.model], rows=rows)
        if len(rows) > (1 if beside_prose else 0)
        else None
    )


def misquotes_in(quotes: list[Quote], tabled: list[Score]) -> list[Misquote]:
    """A value read from a picture may itself be the slip, so only printed tables count."""
    found: dict[tuple[str, float], Misquote] = {}
    for quote in quotes:
        said = quote.score
        printed = [score for score in _on_benchmark(said, tabled) if score.read_from == "table"]
        own = [score for score in _own(printed) if not conditions_of(score).qualifiers and compatible(said, score)]
        nearest = min(own, key=lambda score: abs(score.value - said.value), default=None)
        if nearest and abs(nearest.value - said.value) <= NEAR and not _is_borne_out(quote, printed):
            misquote = Misquote(
                printed=f"over {said.printed_value}" if quote.is_floor else said.printed_value,
                value=said.value,
                evidence=said.evidence,
                place="the model card" if parse_id(said.evidence).alias == "card" else "the paper",
                score=nearest,
            )
            found.setdefault((nearest.benchmark, said.value), misquote)
    return list(found.values())


def _is_borne_out(quote: Quote, printed: list[Score]) -> bool:
    if quote.is_floor:
        return any(score.value >= quote.score.value for score in _own(printed))
    last_digit = 10.0 ** -len(quote.score.printed_value.partition(".")[2])
    return any(abs(score.value - quote.score.value) < last_digit - 1e-9 for score in printed)


def _on_benchmark(said: Score, tabled: list[Score]) -> list[Score]:
    return [score for score in tabled if said.benchmark in (score.benchmark, benchmark_named(score.benchmark).part_of)]


def _own(scores: list[Score]) -> list[Score]:
    return [score for score in scores if score.whose == "own"]
