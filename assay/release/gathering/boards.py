"""The leaderboards: where each one's data is, and how it reads as entries."""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from assay.documents.plain import parse_json, parse_yaml
from assay.documents.text import decode
from assay.errors import NotFoundError
from assay.sources.http import DAY, Fetcher, is_json
from assay.sources.source import Form

MOST_PAGES = 10
_RAW = "https://raw.githubusercontent.com"
_SWE_SPLITS = {"bash-only": "SWE-bench Verified", "Test": "SWE-bench"}
_SWE_JOINER = re.compile(r"\s+[+x-]\s+")
_AA_PREFIX = "artificial_analysis_"


@dataclass(frozen=True)
class Entry:
    model: str
    benchmark: str
    value: float
    metric: str
    setting: tuple[str, ...] = ()
    day: date | None = None
    cost: str = ""
    api_name: str = ""
    """The name that the model was called by, which may carry a snapshot's date that `model` leaves out."""


@dataclass(frozen=True)
class Board:
    alias: str
    name: str
    page: str
    form: Form
    fetch: Callable[[Fetcher], bytes]
    entries: Callable[[bytes], Iterator[Entry]]
    remark: str


def _rows(value: Any, key: str = "") -> list[dict[str, Any]]:
    rows = value.get(key) if key and isinstance(value, dict) else value
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []


def _number(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else None
    except (TypeError, ValueError):
        return None


def _day(value: Any) -> date | None:
    try:
        return date.fromisoformat(str(value)[:10])
    except ValueError:
        return None


def _dollars(value: Any, unit: str) -> str:
    return f"${amount:.2f} {unit}" if (amount := _number(value)) else ""


def _fetch_swe_bench(fetcher: Fetcher) -> bytes:
    url = f"{_RAW}/SWE-bench/swe-bench.github.io/master/data/leaderboards.json"
    return fetcher.get(url, max_age=DAY).content


def _swe_bench(content: bytes) -> Iterator[Entry]:
    """An entry is named for its scaffold and its model, in either order, so each part is offered as the model."""
    for board in _rows(parse_json(content), "leaderboards"):
        split = str(board.get("name"))
        for row in _rows(board, "results"):
            models = [tag[6:].strip() for tag in map(str, row.get("tags") or []) if tag.startswith("Model:")]
            value = _number(row.get("resolved"))
            # Anyone may submit a run, the vendor too. It is independent once the board has checked it.
            if value is None or len(models) > 1 or row.get("checked") is not True:
                continue
            parts = ["mini-SWE-agent"] * (split == "bash-only") + _SWE_JOINER.split(str(row.get("name")))
            for part in parts:
                yield Entry(
                    model=part.removesuffix(f" ({row.get('date')})"),
                    benchmark=_SWE_SPLITS.get(split, f"SWE-bench {split}"),
                    value=value,
                    metric="% resolved",
                    setting=tuple(other for other in parts if other != part),
                    day=_day(row.get("date")),
                    cost=_dollars(row.get("instance_cost"), "a task"),
                    api_name="".join(models),
                )


def _fetch_aider(fetcher: Fetcher) -> bytes:
    return fetcher.get(f"{_RAW}/Aider-AI/aider/main/aider/website/_data/polyglot_leaderboard.yml", max_age=DAY).content


def _aider(content: bytes) -> Iterator[Entry]:
    for row in _rows(parse_yaml(decode(content))):
        name, *remarks = re.split(r",\s*(?![^(]*\))", str(row.get("model")))
        edit_format = str(row.get("edit_format") or "")
        if (value := _number(row.get("pass_rate_2"))) is not None and " + " not in name:  # `+` joins two models
            yield Entry(
                model=name.removesuffix(f" {edit_format}"),
                benchmark="Aider-Polyglot",
                value=value,
                metric="% correct",
                setting=(*remarks, *([f"{edit_format} edit format"] if edit_format else [])),
                day=_day(row.get("date")),
                cost=_dollars(row.get("total_cost"), "a run"),
            )


def _fetch_arena(fetcher: Fetcher) -> bytes:
    """The overall ranking, which the dataset holds as one run of rows among its categories."""
    asked: dict[str, str | int] = {"dataset": "lmarena-ai/leaderboard-dataset", "config": "text", "split": "latest"}
    overall: list[dict[str, Any]] = []
    for page in range(MOST_PAGES):
        params = asked | {"offset": 100 * page, "length": 100}
        answer = fetcher.get("https://datasets-server.huggingface.co/rows", params=params, max_age=DAY, sound=is_json)
        rows = _rows([item.get("row") for item in _rows(answer.json(), "rows")])
        overall += [row for row in rows if row.get("category") == "overall"]
        if len(rows) < 100 or (overall and rows[-1].get("category") != "overall"):
            break
    return json.dumps(overall).encode()


def _arena(content: bytes) -> Iterator[Entry]:
    for row in _rows(parse_json(content)):
        if (rating := _number(row.get("rating"))) is not None:
            votes = _number(row.get("vote_count"))
            setting = ("text, overall", *([f"{votes:,.0f} votes"] if votes else []))
            yield Entry(str(row.get("model_name")), "LMArena", round(rating), "rating", setting)


def _fetch_analysis(fetcher: Fetcher) -> bytes:
    if (key := fetcher.settings.artificial_analysis_key) is None:
        raise NotFoundError("it needs ASSAY_ARTIFICIAL_ANALYSIS_KEY.")
    models: list[dict[str, Any]] = []
    for page in range(1, MOST_PAGES + 1):
        answer = fetcher.get(
            "https://artificialanalysis.ai/api/v2/language/models/free",
            params={"page": page},
            credentials={"x-api-key": key.get_secret_value()},
            max_age=DAY,
            sound=is_json,
        ).json()
        models += _rows(answer, "data")
        if not (
            isinstance(answer, dict) and any(paging.get("has_more") for paging in _rows([answer.get("pagination")]))
        ):
            break
    return json.dumps(models).encode()


def _analysis(content: bytes) -> Iterator[Entry]:
    for row in _rows(parse_json(content)):
        for evaluations in _rows([row.get("evaluations")]):
            for key, value in evaluations.items():
                if key.startswith(_AA_PREFIX) and (score := _number(value)) is not None:
                    yield Entry(str(row.get("name")), key.replace("_", " ").title(), score, "")


BOARDS = (
    Board(
        "swe-bench", "SWE-bench", "https://www.swebench.com/", "json", _fetch_swe_bench, _swe_bench,
        "Only runs that the board has checked and that use one model. A score belongs to the scaffold too.",
    ),
    Board(
        "aider", "Aider polyglot", "https://aider.chat/docs/leaderboards/", "yaml", _fetch_aider, _aider,
        "The share of exercises solved within two tries.",
    ),
    Board(
        "lmarena", "LMArena", "https://huggingface.co/datasets/lmarena-ai/leaderboard-dataset", "json", _fetch_arena,
        _arena, "Ratings from people's votes between two anonymous replies. Data: LMArena, CC BY 4.0.",
    ),
    Board(
        "artificial-analysis", "Artificial Analysis", "https://artificialanalysis.ai/", "json", _fetch_analysis,
        _analysis, "Data: Artificial Analysis.",
    ),
)  # fmt: skip
