"""LaTeX's counters: the numbers printed for sections, floats and equations, and what each label points to."""

from collections import Counter
from string import ascii_uppercase

from assay.documents.latex.inline import Label


class Numbering:
    def __init__(self) -> None:
        self.labels: dict[str, Label] = {}
        self.in_appendix = False
        self.within_sections: set[str] = set()
        """The kinds whose numbers start again in each section, as in `Equation 2.1`."""
        self.prefixes: dict[str, str] = {}
        self.current = Label("Section", "")
        """What a `\\label` here would point to."""
        self._sections: list[int] = []
        self._counts: Counter[str] = Counter()

    def start_appendix(self) -> None:
        if not self.in_appendix:
            self.in_appendix, self._sections = True, []

    def section(self, level: int) -> str:
        self._sections = [*self._sections, *[0] * level][:level]
        self._sections[-1] += 1
        if level == 1:
            for kind in self.within_sections:
                self._counts[kind] = 0
        number = ".".join([self._top_section(), *map(str, self._sections[1:])])
        self.current = Label("Appendix" if self.in_appendix else "Section", number)
        return number

    def step(self, kind: str, counter: str = "") -> Label:
        counter = counter or kind
        self._counts[counter] += 1
        prefix = f"{self._top_section()}." if counter in self.within_sections else self.prefixes.get(counter, "")
        return Label(kind, f"{prefix}{self._counts[counter]}")

    def set(self, counter: str, value: int) -> None:
        self._counts[counter] = value

    def step_back(self, counter: str) -> None:
        self._counts[counter] = max(0, self._counts[counter] - 1)

    def name(self, keys: list[str], label: Label) -> None:
        self.labels |= dict.fromkeys(keys, label)

    def _top_section(self) -> str:
        count = self._sections[0] if self._sections else 0
        return ascii_uppercase[(count - 1) % 26] if self.in_appendix else str(count)
