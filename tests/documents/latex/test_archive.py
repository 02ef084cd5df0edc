import gzip
import io
import tracemalloc
import zipfile

import pytest

from assay.documents.latex import archive, archive_files, expansion
from assay.documents.reader import read_bytes
from assay.errors import UnreadableError
from tests.support.latex import paper, source, tarball, texts

HELLO = source("Hello.")


def zipped(name, text, method=zipfile.ZIP_STORED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as out:
        out.writestr(name, text)
    return packed.getvalue()


@pytest.mark.parametrize(
    "content",
    [HELLO.encode(), gzip.compress(HELLO.encode()), tarball({"./a/b.tex": HELLO}), zipped("p.tex", HELLO)],
    ids=["bare", "gzip", "tar", "zip"],
)
def test_every_packing_is_read(content):
    assert texts(read_bytes(content, "latex")) == ["Hello."]


def test_the_main_file_is_found_and_parts_keep_their_file_and_line():
    files = {
        "a_figure.tex": "\\documentclass{standalone}\\begin{document}Drawn.\\end{document}",
        "supplement.tex": source("\\section{A}\\section{B}\\section{C} Extra."),
        "unused.tex": "Never included.",
        "zz.tex": source("First.\n\n\\input{parts/one}\n\n\\input parts/two_b \n"),
        "parts/one.tex": "% a note\n\nSecond.",
        "parts/two_b.tex": "Third.\\endinput Dropped.",
    }
    passages = read_bytes(tarball(files), "latex").passages
    assert [(p.text, p.file, p.line) for p in passages] == [
        ("First.", "zz.tex", 3),
        ("Second.", "parts/one.tex", 3),
        ("Third.", "parts/two_b.tex", 1),
    ]


def test_nothing_outside_the_archive_is_read_or_written(tmp_path, monkeypatch):
    (secret := tmp_path / "secret.tex").write_text("Leaked.")
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    body = f"Safe. \\input{{../secret}} \\input{{{secret}}} \\input{{link}} \\input{{../planted}}"
    content = tarball({"ms.tex": source(body), "../planted.tex": "Planted."}, links=[("link.tex", str(secret))])
    document = read_bytes(content, "latex")
    assert texts(document) == ["Safe."]
    assert len(document.warnings) == 4
    assert list(archive_files(content)) == ["ms.tex"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["inner", "secret.tex"]


def test_limits_on_size_and_members(monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**20)
    monkeypatch.setattr(archive, "MAX_MEMBERS", 3)
    for bomb in (gzip.compress(bytes(2**22)), zipped("a.tex", "a" * 2**21)):
        with pytest.raises(UnreadableError, match="unpacks to over 1 MB"):
            read_bytes(bomb, "latex")
    with pytest.raises(UnreadableError, match="over 3 files"):
        read_bytes(tarball({f"{n}.tex": "" for n in range(4)}), "latex")


def test_includes_that_loop_or_go_too_deep():
    assert "includes itself" in paper("\\input{a}", files={"a.tex": "Once. \\input{a}"}).warnings[0]
    with pytest.raises(UnreadableError, match="20 deep"):
        paper("\\input{0}", files={f"{n}.tex": f"\\input{{{n + 1}}}" for n in range(30)})


def test_macros_that_loop_or_explode(monkeypatch):
    looping = paper("Text \\loopy here.", "\\def\\loopy{\\loopy\\loopy}")
    assert (texts(looping), len(looping.warnings)) == (["Text here."], 1)
    monkeypatch.setattr(expansion, "MAX_TOKENS", 20_000)
    doubling = "".join(f"\\def\\{'a' * (n + 1)}{{\\{'a' * n}\\{'a' * n}}}" for n in range(1, 40))
    with pytest.raises(UnreadableError, match="expands to over"):
        paper("\\" + "a" * 40, doubling)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tarball({"ms.tex": HELLO})[:60], "cut short"),
        (gzip.compress(b"%PDF-1.5"), "a PDF"),
        (tarball({"plot.png": ""}), "no LaTeX file"),
        (b"%!PS-Adobe-3.0", "not a LaTeX paper"),
        (source("\\includepdf[pages=-]{paper.pdf}").encode(), "no text"),
        (source("{" * 500).encode(), "nests groups"),
    ],
    ids=["cut", "pdf", "pictures", "postscript", "wrapper", "nested"],
)
def test_what_cannot_be_read_gets_its_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_bytes(content, "latex")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_that_understates_its_size_is_not_unpacked(method):
    packed = bytearray(zipped("a.tex", bytes(2**24), method))
    size = packed.rindex(b"PK\x01\x02") + 24
    packed[size : size + 4] = (100).to_bytes(4, "little")
    tracemalloc.start()
    try:
        with pytest.raises(UnreadableError):
            archive.open_archive(bytes(packed))
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_a_latin_1_bibliography_keeps_its_accents():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as zipped:
        zipped.writestr("ms.tex", source(r"Gates \cite{a} help. \bibliography{refs}"))
        zipped.writestr("refs.bib", "@article{a, author={José Müller}, title={Gates}, year=2020}".encode("latin-1"))
    assert read_bytes(packed.getvalue(), "latex").references[0].authors == ["José Müller"]
