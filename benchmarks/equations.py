"""Whether equations are set without loss.

Sets every equation of the corpus's LaTeX and HTML papers with Assay, with ziamath alone and with MathJax, and counts
the symbols that they lose or add beside MathJax. A symbol that is bold, double-struck or Fraktur must stay so.
Each equation of a PDF must have a crop. Exits 1 if Assay changed one without saying so, or a crop is missing.

    npm install --prefix /tmp/mathjax mathjax-full@3
    python benchmarks/equations.py --mathjax /tmp/mathjax [PAPER...]
"""

import argparse
import json
import subprocess
import sys
import time
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ziamath.tex import tex2mml
from ziamath.zmath import Math

from assay.documents.pdf import crop
from assay.documents.reader import read_bytes
from assay.errors import UnreadableError
from assay.render.math import draw, glyphs_of
from assay.sources.source import Form

FORMS: dict[str, Form] = {".gz": "latex", ".tex": "latex", ".html": "arxiv-html", ".pdf": "pdf"}
MATHJAX = """
const need = (name) => require(`mathjax-full/js/${name}.js`), adaptor = need("adaptors/liteAdaptor").liteAdaptor();
need("handlers/html").RegisterHTMLHandler(adaptor);
const packages = need("input/tex/AllPackages").AllPackages.filter((name) => !/^(no|physics|bussproofs)/.test(name));
const InputJax = new (need("input/tex").TeX)({ packages });
const page = need("mathjax").mathjax.document("", { InputJax, OutputJax: new (need("output/svg").SVG)() });
console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0)).map((tex) => {
  const svg = adaptor.outerHTML(page.convert(tex, { display: true }));
  const codes = [...svg.matchAll(/data-c="(\\w+)"/g)].map((found) => parseInt(found[1], 16));
  const others = [...svg.matchAll(/([^>]*)<\\/text>/g)].map((found) => found[1]).join("");
  return svg.includes("merror") ? null : String.fromCodePoint(...codes) + others;
})));
"""
FACES = ("BOLD", "DOUBLE-STRUCK", "FRAKTUR")
# The two fonts choose different characters for one sign.
ALIKE = {"-": "−", "∗": "*", "⋅": "·", "∣": "|", "‖": "||", "∥": "||", "∖": "\\", "≔": ":=", "…": "...", "⋯": "..."}
ALIKE |= {"⟹": "⇒", "⟺": "⇔", "⟶": "→", "′": "'", "’": "'", "▽": "∇", "∙": "•", "∅": "⌀", "∼": "~"}
ALIKE |= {"⟂": "⊥", "⎡": "[", "⎤": "]", "⎛": "(", "⎞": ")", "⎧": "{", "⎫": "}", "⎷": "√"}  # a tall one, by one piece
# They build accents and braces from different pieces, so those are not counted.
PIECES = "^¯―‾_˙¨ˆ˜ˇ⏟⏞⎨⎩⎪⎬⎭⎜⎝⎟⎠⎢⎣⎥⎦"


def counted(glyphs: str | None) -> Counter[str]:
    found: Counter[str] = Counter()
    for glyph in glyphs or "":
        if glyph not in PIECES and unicodedata.category(glyph)[0] not in "CMZ":
            face = [face.lower() for face in FACES if glyph.isalnum() and face in unicodedata.name(glyph).split()]
            for letter in unicodedata.normalize("NFKC", glyph):
                found.update(" ".join([*face, sign]) for sign in ALIKE.get(letter, letter))
    return found


def by_assay(latex: str) -> str | None:
    drawing = draw(latex, True)
    return drawing.glyphs if drawing else None


def by_ziamath(latex: str) -> str | None:
    try:
        return glyphs_of(Math(tex2mml(latex)).node)
    except Exception:
        return None


def compare(name: str, setter: Callable[[str], str | None], wanted: list[tuple[str, str | None]], verbose: bool) -> int:
    start, refused, changes = time.perf_counter(), 0, []
    for latex, reference in wanted:
        glyphs = setter(latex)
        refused += glyphs is None
        theirs, ours = (counted(text if reference and glyphs is not None else "") for text in (reference, glyphs))
        lost, added = theirs - ours, ours - theirs
        changes += [(lost.total(), added.total())] if lost or added else []
        if verbose and (lost or added or glyphs is None):
            print(f"  {'refused' if glyphs is None else f'lost {dict(lost)}, added {dict(added)}'}: {latex}")
    each = (time.perf_counter() - start) / len(wanted)
    losses, additions = (sum(change[side] for change in changes) for side in (0, 1))
    changed = f"{len(changes)} silently changed ({losses} symbols lost, {additions} added)"
    print(f"{name}: {refused} refused, {changed}, {each:.2f} s each")
    return len(changes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("papers", nargs="*", type=Path, help="files to read in place of the corpus")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--mathjax", type=Path, required=True, help="the folder whose node_modules has mathjax-full")
    parser.add_argument("--verbose", action="store_true", help="print each of Assay's refusals and losses")
    options = parser.parse_args()
    equations, crops = [], []
    for path in options.papers or sorted(p for p in options.corpus.glob("arxiv/*/*") if p.suffix in FORMS):
        try:
            found = read_bytes(content := path.read_bytes(), FORMS[path.suffix]).equations
        except UnreadableError as error:
            print(f"{path}: {error}")
            continue
        equations += [equation for equation in found if equation.latex]
        crops += [bool(e.page and e.box and crop(content, e.page, e.box, 72)) for e in found if not e.latex]
    if not equations:
        sys.exit("No paper there has an equation in TeX.")
    sources = [equation.latex for equation in equations]
    print(f"From PDFs: {sum(crops)} of {len(crops)} equations have a crop")
    print(f"In TeX: {len(sources)} equations, {sum(bool(e.number) for e in equations)} of them numbered")
    start = time.perf_counter()
    printed = subprocess.check_output(["node", "-e", MATHJAX], input=json.dumps(sources).encode(), cwd=options.mathjax)
    references, each = json.loads(printed), (time.perf_counter() - start) / len(sources)
    symbols = sum(counted(reference).total() for reference in references)
    print(f"MathJax: {references.count(None)} refused, {symbols} symbols drawn, {each:.2f} s each")
    wanted = list(zip(sources, references, strict=True))
    compare("ziamath alone", by_ziamath, wanted, verbose=False)
    return int(compare("Assay", by_assay, wanted, options.verbose) > 0 or not all(crops))


if __name__ == "__main__":
    sys.exit(main())
