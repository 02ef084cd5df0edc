import pytest

from assay.documents import reader
from assay.documents.reader import read_bytes, read_document
from assay.errors import UnreadableError
from assay.sources.source import keep_source

PROSE = "Wren is a small model that we trained on a large corpus, and this post says how we did it. " * 8


def texts(document):
    return [passage.text for passage in document.passages]


def test_a_source_is_read_once_until_the_readers_change(store, monkeypatch):
    source = keep_source(store, b"One.\n\nTwo.", url="file:notes.txt", form="text")
    calls = []
    monkeypatch.setattr(reader, "read_bytes", lambda *given: calls.append(given) or read_bytes(*given))
    assert [(p.text, p.line) for p in read_document(store, source).passages] == [("One.", 1), ("Two.", 3)]
    read_document(store, source)
    assert len(calls) == 1
    monkeypatch.setattr(reader, "code_version", lambda _: "mended")
    read_document(store, source)
    assert len(calls) == 2


def test_data_files_become_readable_passages():
    recipe = b"model:\n  size: 7B\n  args: [--fast, '2']\nempty: {}\nguide: |\n  Run it.\n\n  Then wait.\n"
    assert texts(read_bytes(recipe, "yaml")) == ["model: size: 7B; args: --fast 2", "Run it.", "Then wait."]
    assert texts(read_bytes(b'{"open": true}', "json")) == ["open: true"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a: &a [*a]", "expands"),
        (b"a0: &a0 [1]\n" + b"".join(b"a%d: &a%d [*a%d, *a%d]\n" % (n + 1, n + 1, n, n) for n in range(40)), "expands"),
        (b"a: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
    ids=["loop", "doubling", "code"],
)
def test_yaml_neither_runs_code_nor_expands_without_end(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_bytes(content, "yaml")


@pytest.mark.parametrize("tag", ["article", "div"])
def test_a_web_page_gives_its_article_without_the_site(tag):
    page = (
        f"<html><title>Wren | Blog</title><body><nav><a href='/'>Pricing</a></nav>"
        f"<{tag} class='post'><h1>Meet Wren</h1>"
        f"<p>{PROSE}</p><table><tr><th>Task</th><th>Wren</th></tr><tr><td>Sums</td><td>71.0</td></tr></table>"
        f"</{tag}><footer>Cookies</footer></body></html>"
    )
    document = read_bytes(page.encode(), "html")
    assert (document.title, texts(document)) == ("Meet Wren", [PROSE.strip()])
    assert document.tables[0].rows == [["Sums", "71.0"]]


def test_a_page_that_needs_javascript_says_so():
    with pytest.raises(UnreadableError, match="JavaScript"):
        read_bytes(b"<html><body><div id=app></div><script>go()</script>", "html")


def test_oversized_text_is_refused():
    with pytest.raises(UnreadableError, match="20 MB"):
        read_bytes(b"a" * (reader.MAX_TEXT_BYTES + 1), "markdown")


@pytest.mark.shared
def test_every_card_in_the_corpus_has_text(shared):
    cards = list((shared / "corpus" / "hub").glob("*/*/README.md"))
    assert cards
    assert all(read_bytes(path.read_bytes(), "markdown").passages for path in cards)


@pytest.mark.parametrize("separator", [",", "\t", ";"])
def test_a_csv_file_is_a_table(separator):
    content = 'Benchmark,Wren,Tern\nMMLU,65.2,"71.5"\n'.replace(",", separator).encode()
    cells = read_bytes(content, "csv").tables[0].cells()
    assert [(*c.row_headers, *c.column_headers, c.text) for c in cells] == [
        ("MMLU", "Wren", "65.2"),
        ("MMLU", "Tern", "71.5"),
    ]
