"""The page's own words, by language. A language without them gets its prose, inside English ones."""

import re
import tomllib
from importlib.resources import files

from assay.errors import UsageError

LANGUAGES: dict[str, dict[str, str]] = tomllib.loads((files("assay.xray") / "data" / "words.toml").read_text("utf-8"))
_NAME = re.compile(r"[^\W\d_]+(?:[ _-][^\W_]+){0,2}")


class Words:
    def __init__(self, typed: str = "en") -> None:
        name = typed.strip()
        if not _NAME.fullmatch(name) or len(name) > 30:
            raise UsageError("--language takes a language's name or code, such as en, zh or French.")
        known = (
            code for code, words in LANGUAGES.items() if name.lower().replace("_", "-") in words["names"].split(",")
        )
        self.code = next(known, name.lower().replace(" ", "-"))
        self._words = LANGUAGES["en"] | LANGUAGES.get(self.code, {"language": name})
        self.language = self._words["language"]

    def __getitem__(self, key: str) -> str:
        return self._words[key]
