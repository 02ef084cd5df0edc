from assay.release.triangulation import (
    deltas_picture,
    first_page_rows,
    nearest_grid,
    records_grid,
    score_grids,
    triangulate,
)
from assay.release.triangulation.prose import text_scores_grid
from tests.support.dossiers import dossier_of, table

HEADER = "Benchmark|Wren-2-8B|Wren-2-70B|Wren-1-8B|Heron-9B|Tern-8B"
ROWS = ["MMLU|72.0|80.0|60.0|50.0|70.0", "GPQA-Diamond|50.0|60.0|40.0|30.0|52.0", "DROP|80.0|85.0|70.0|60.0|81.0"]
CARD = table(HEADER, *ROWS, "GSM8K|90.0|95.0|80.0|70.0|90.0")
WON = ["MMLU|72.0|70.0", "GSM8K|90.0|80.0", "BBH|60.0|50.0"]


def records(card):
    return {r.name: (r.wins, r.ties, r.losses, r.left_out) for r in triangulate(dossier_of(card=card)).rivals}


def test_only_other_makers_models_are_rivals_and_the_closest_comes_first():
    assert list(records(CARD).items()) == [("Tern-8B", (1, 1, 2, {})), ("Heron-9B", (4, 0, 0, {}))]


def test_a_record_is_evidence_that_accounts_for_noise_and_names_its_cells():
    said = {item.id: item for item in triangulate(dossier_of(card=CARD)).evidence}
    record = said["calc.record-tern-8b"]
    assert "1 win, 1 tie and 2 losses on 4 scores" in record.text
    assert "Beyond noise: 1 win; within noise: 1; not tested: 1." in record.text
    assert record.inputs[:2] == ("card.t1.r1c2", "card.t1.r1c6") and len(record.inputs) == 8
    assert "the nearest is Tern-8B" in said["calc.nearest-rival"].text


def test_a_lower_error_rate_wins_and_an_unknown_direction_is_left_out():
    card = table(
        "Benchmark|Wren-2-8B|Tern-8B", "LibriSpeech (WER)|2.0|3.0", "MMLU|70.0|71.0", "Zorb|5.0|4.0", ROWS[2][:14]
    )
    assert records(card) == {"Tern-8B": (1, 0, 2, {"direction": 1})}


def test_a_result_printed_twice_counts_once_and_not_at_all_if_the_copies_name_different_winners():
    first, second = (table("Benchmark|Wren-2-8B|Tern-8B", *WON, f"DROP|{v}|81.0") for v in (80.0, 82.0))
    assert records(f"{first}\n\n## Again\n\n{second}") == {"Tern-8B": (3, 0, 0, {"disputed": 1})}


def test_a_name_with_no_version_or_size_is_no_rival():
    assert list(records(table("Benchmark|Wren-2-8B|Others|Tern 2", *(f"{row}|40.0" for row in WON)))) == ["Tern 2"]


def test_a_record_counts_the_cells_that_were_not_read_and_is_withheld_if_they_are_many():
    header, unread = "Benchmark|Wren-2-8B|Tern-8B", ["DROP|1.0/2.0|3.0/4.0", "MATH|1.5/2.5|3.5/4.5"]
    card = table(header, *WON, unread[0])
    assert records(card) == {"Tern-8B": (3, 0, 0, {"unread": 1})}
    assert "Left out: 1 in cells that were not read" in first_page_rows(triangulate(dossier_of(card=card)))[0][1].text
    assert records(table(header, *WON, *unread)) == {}


def test_a_ranking_that_is_not_by_the_printed_gap_says_so():
    card = table("Benchmark|Wren-2-8B|Tern-8B", "MMLU|72.0|60.0", "Codeforces (Rating)|2000|1950")
    assert (
        "Furthest ahead, as a share of the score: MMLU"
        in first_page_rows(triangulate(dossier_of(card=card)))[0][1].text
    )


def test_a_rival_meets_the_column_in_its_own_mode_and_no_other():
    header = "Benchmark|Wren-2-8B (Thinking)|Wren-2-8B (Non-thinking)|Tern-8B (Thinking)|Heron-9B"
    assert records(table(header, "MMLU|80.0|70.0|75.0|75.0")) == {"Tern-8B (Thinking)": (1, 0, 0, {})}


def test_a_rival_that_shares_few_scores_is_not_the_nearest():
    card = table("Benchmark|Wren-2-8B|Heron-9B|Tern-8B", "MMLU|72.0|72.0|60.0", "DROP|80.0|-|70.0", "GSM8K|90.0|-|80.0")
    assert list(records(card)) == ["Tern-8B", "Heron-9B"]


def test_the_first_page_leads_with_the_nearest_rival_and_gives_a_distant_predecessor_a_line():
    found = triangulate(dossier_of(card=CARD))
    assert deltas_picture(found) and len(first_page_rows(found)) > 3
    found.distant_predecessor = True
    rows = {label.text: value.text for label, value in first_page_rows(found)}
    assert list(rows) == ["Nearest rival", "Other rivals", "Against Wren-1-8B-Instruct"]
    assert rows["Nearest rival"].endswith(
        "Furthest behind: GPQA-Diamond −2.0 (within noise); DROP −1.0 (noise not tested)"
    )
    assert deltas_picture(found) is None


def test_every_row_shows_whether_noise_was_tested():
    dossier = dossier_of(card=CARD)
    found = triangulate(dossier)
    assert [row[-1].text for row in nearest_grid(found).rows] == ["beyond noise", "level", "not tested", "within noise"]
    assert [entry.text for entry in records_grid(found, found.rivals).rows[0]] == ["Tern-8B", *"112101"]
    (makers,), _ = score_grids(found, dossier)
    assert [row[2].text for row in makers.rows] == ["80.0", "60.0 ≈", "85.0 ?", "95.0"]
    assert any("Assay does not know the benchmark's size" in note for note in makers.notes)


def test_a_groups_average_neither_is_nor_displaces_the_benchmark_of_that_name():
    for group in ("Math", "MATH"):
        rows = [f"{group}|MATH|85.0|86.2", f"{group}|GSM8K|90.0|80.0", f"{group}|Average|87.5|83.1"]
        card = table("|Benchmark|Wren-2-8B|Tern-8B", *rows, "English|MMLU|72.0|70.0", "English|BBH|60.0|50.0")
        found = triangulate(dossier_of(card=card))
        assert [score.value for score in found.published if score.benchmark == "MATH"] == [85, 86.2]
        assert [delta.score.value for delta in found.rivals[0].deltas] == [85, 90, 72, 60]


def test_two_spellings_with_the_same_figures_are_one_rival():
    first = table("Benchmark|Wren-2-8B|Tern-4-Turbo-1106", *WON)
    second = table("Benchmark|Wren-2-8B|Tern-4-1106", *WON[:2], "DROP|70.0|75.5")
    assert records(f"{first}## Again\n\n{second}") == {"Tern-4-Turbo-1106": (3, 0, 1, {})}
    assert len(records(f"{first}## Again\n\n{second.replace('|70.0|', '|71.0|').replace('80.0', '81.0')}")) == 2


def test_a_rival_is_called_the_nearest_only_where_it_plainly_is():
    def label(card):
        return first_page_rows(triangulate(dossier_of(card=card)))[0][0].text

    assert label(CARD) == "Nearest rival"
    assert label(f"---\nbase_model: shore/Tern-8B\n---\n\n{CARD}") == "Against Tern-8B"
    closer_with_no_record = [f"{row}|{row.split('|')[1]}" for row in WON]
    assert label(table("Benchmark|Wren-2-8B|Tern-8B|Heron", *closer_with_no_record)) == "Against Tern-8B"


def test_a_high_figure_with_no_metric_is_not_taken_for_an_error_rate():
    header = "Benchmark|Wren-2-8B|Tern-8B"
    assert records(table(header, "LibriSpeech|1.8|3.3")) == {"Tern-8B": (1, 0, 0, {})}
    assert records(table(header, "LibriSpeech|98.2|96.7")) == {}


def test_a_thin_record_does_not_stand_alone_where_a_fuller_one_is_withheld():
    rows = ["MMLU|72.0|80.0|70.0", "GSM8K|90.0|-|80.0", "Zorb|5.0|-|4.0"]
    assert records(table("Benchmark|Wren-2-8B|Heron-9B|Tern-8B", *rows)) == {}


def test_a_record_owns_up_to_an_appendix_and_is_withheld_if_much_is_only_there():
    def found(*rows):
        header = "Benchmark|Wren-2-8B|Tern-8B"
        paper = f"# Wren\n\n## Results\n\n{table(header, *WON)}## More\n\n{table(header, *rows)}"
        dossier = dossier_of(paper=paper)
        sections = dossier.holdings[0].document.sections
        sections[-1] = sections[-1].model_copy(update={"appendix": True})
        return triangulate(dossier)

    few = found(WON[0], "BBH|40.0|45.0", "MATH|10.0|30.0")
    assert [rival.left_out for rival in few.rivals] == [{"appendix": 1, "retested": 1}]
    assert "Furthest ahead of those counted" in first_page_rows(few)[0][1].text
    assert found("MATH|10.0|30.0", "DROP|40.0|50.0").rivals == []


def test_a_base_release_has_one_record_against_a_rival_and_no_base_model():
    header = "Benchmark|Wren-2-8B-Base|Tern-8B"
    paper = "# Wren\n\n## Results\n\n" + table("Benchmark|Wren-2-8B|Tern-8B", *WON, "DROP|1.0|2.0")
    dossier = dossier_of("larkspur/Wren-2-8B-Base", card=f"## Base models\n\n{table(header, *WON)}", paper=paper)
    assert [(r.wins, r.losses, r.of_base) for r in triangulate(dossier).rivals] == [(3, 1, False)]


def test_one_score_from_a_sentence_earns_no_table_beside_prose():
    found = triangulate(dossier_of(card=CARD))
    said = [score.model_copy(update={"read_from": "text"}) for score in found.published if score.whose == "own"]
    one, two = (found.model_copy(update={"published": said[:count]}) for count in (1, 2))
    assert text_scores_grid(one, beside_prose=True) is None
    assert len(text_scores_grid(one).rows) == 1 and len(text_scores_grid(two, beside_prose=True).rows) == 2
