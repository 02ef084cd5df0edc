import json

import pytest

from assay.deepdive.confirmation import Answer, Topic
from assay.deepdive.stages import CLAIMS, RECORD
from assay.deepdive.summary import code_findings
from assay.errors import UnreadableError
from assay.evidence.report import cited_by
from assay.reports.publisher import publish
from assay.sources.code import codebase_of
from assay.store.memo import fingerprint
from tests.support import tern
from tests.support.publications import publication


def edit(dive, name, change):
    path = dive.files.folder / name
    content = json.loads(path.read_text())
    change(content)
    path.write_bytes(b"\xef\xbb\xbf" + json.dumps(content, indent=4).replace("\n", "\r\n").encode())
    return path


def test_saving_a_file_unchanged_is_no_edit(run_dive):
    edit(run_dive(), "code_map.json", lambda content: None)
    assert run_dive().honoured == []


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_file_from_before_figures_were_bound_still_opens(run_dive, is_edited):
    folder = run_dive().files.folder
    benefit = {"text": "It reduces memory.", "evidence": ["paper.1"], "grade": "stated", "formula": ""}
    content = {"innovations": [{"name": "GTM", "benefit": benefit}], "others": [], "chosen_by": "focus"}
    record = json.loads((folder / RECORD).read_text()) | ({} if is_edited else {CLAIMS.file: fingerprint(content)})
    tern.write_files(folder, {CLAIMS.file: json.dumps(content), RECORD: json.dumps(record)})
    assert run_dive(focus=[]).honoured == [CLAIMS.file] * is_edited


def test_an_added_innovation_is_looked_up_and_honoured_on_every_later_run(run_dive):
    path = edit(run_dive(focus=[]), "paper_claims.json", lambda c: c.update(innovations=[{"name": "GTM"}]))
    saved = path.read_bytes()
    for _ in range(2):
        dive = run_dive(focus=[])
        publish(dive.files.folder, publication({"report.md": b""} | dive.files.contents(dive.results())))
        assert dive.code_map.innovations[0].main[0].symbol == "GatedTokenMixer"
        assert (dive.names, path.read_bytes()) == (["GTM"], saved)


def test_focus_overrules_an_edit_without_losing_it(run_dive):
    path = edit(run_dive(), "paper_claims.json", lambda c: c.update(innovations=[{"name": "GTM"}]))
    saved = path.read_bytes()
    assert run_dive(focus=["Spectral Replay"]).names == ["Spectral Replay"]
    assert path.with_suffix(".edited.json").read_bytes() == saved


def test_an_edited_map_steers_the_scan(run_dive):
    spans = [{"file": "tern/norms.py", "line": 1, "end_line": 2}]
    edit(
        run_dive(), "code_map.json", lambda c: (c["innovations"][0].update(spans=spans), c.update(setup=[], others=[]))
    )
    assert {finding.file for finding in run_dive().findings} == {"tern/norms.py"}


def test_edited_findings_and_specifications_reach_the_report(run_dive):
    dive = run_dive()
    edit(dive, "findings.json", lambda rows: rows[0].update(summary="Checked by hand."))
    edit(dive, "innovation_analysis.json", lambda rows: rows[0].update(mechanism=[{"text": "My own account."}]))
    markdown = run_dive().markdown
    assert "Checked by hand" in markdown
    assert "My own account." in markdown


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c["setup"][0].update(file="../paper.tex"), "is not a source file"),
        (lambda c: c["setup"][0].update(end_line=900), "has no lines"),
        (lambda c: c.update(setpu=c.pop("setup")), "setpu: no such field"),
        (lambda c: c.pop("innovations"), "innovations: Field required"),
    ],
)
def test_a_broken_edit_is_named_and_kept(run_dive, change, message):
    path = edit(run_dive(), "code_map.json", change)
    saved = path.read_bytes()
    with pytest.raises(UnreadableError, match=f"code_map.json.*{message}"):
        run_dive()
    assert path.read_bytes() == saved


def test_an_edit_that_cites_no_part_of_the_paper_is_refused(run_dive):
    edit(run_dive(), "findings.json", lambda rows: rows[0].update(paper=["paper.999"]))
    with pytest.raises(UnreadableError, match=r"findings.json: the paper has no part 'paper.999'"):
        run_dive()


def test_two_papers_of_one_name_get_two_folders(run_dive):
    other = tern.PAPER.replace("for Small Encoders", "Revisited")
    assert run_dive().files.folder != run_dive(paper=other).files.folder


def test_a_confirmed_choice_is_not_asked_for_again(open_dive):
    dive = open_dive()
    dive.find_innovations([])
    dive.confirm(Answer(topics=[Topic(name="GTM", terms=["blend"]), Topic(name="warmup")], authority="code"))
    again = open_dive()
    again.find_innovations([])
    assert again.names == ["Gated Token Mixer", "warmup"]
    assert (again.claims.innovations[0].terms, again.claims.authority, again.claims.chosen_by) == (
        ["blend"],
        "code",
        "user",
    )


def test_the_release_reports_section_cites_only_what_it_hands_over(open_dive):
    study = open_dive().study
    files = {name: text.encode() for name, text in tern.CODE.items()}
    code = codebase_of(study.context.settings, files, "lab/tern", "https://huggingface.co/lab/tern", "abc123")
    found = code_findings(study.context, study.paper.holding, code, ["Gated Token Mixer"])
    holdings, blocks = found.holdings, found.blocks
    cited = {name for block in blocks for name in cited_by(block)}
    assert "code-mixer.L13" in cited
    assert cited <= study.paper.dossier.extended(holdings).evidence.keys()
    assert "https://huggingface.co/lab/tern/blob/abc123/tern/mixer.py" in [h.source.url for h in holdings]
