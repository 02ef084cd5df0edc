from assay.evidence.scores import extract_scores
from tests.support.dossiers import dossier_of, table


def own(card, **options):
    scores = extract_scores(dossier_of(card=card, **options))
    return [(s.benchmark, s.setting_text, s.value) for s in scores if s.whose == "own"]


def test_either_orientation_gives_the_same_scores_and_real_cells():
    across = table("Benchmark|Wren-2-8B|Wren-1-8B|Tern-9B", "MMLU|70.1|65.0|68.2*", "GSM8K|81.0|72.5|-")
    down = table("Model|Size|MMLU|GSM8K", "Wren-2-8B|8B|70.1|81.0", "Wren-1-8B|8B|65.0|72.5", "Tern-9B|9B|68.2*|-")
    found = []
    for card in (across, down):
        dossier = dossier_of(card=card)
        scores = extract_scores(dossier)
        assert all(score.printed_value in dossier.evidence[score.evidence].text for score in scores)
        found.append({(s.benchmark, s.model, s.value, s.whose) for s in scores})
    assert found[0] == found[1]
    assert len(found[0]) == 5
    assert {("MMLU", "Wren-1-8B", 65.0, "predecessor"), ("MMLU", "Tern-9B", 68.2, "baseline")} <= found[0]


def test_shots_and_metric_come_from_columns_and_the_stage_from_the_heading():
    card = "# Wren\n## Base pretrained models\n" + table(
        "Category|Benchmark|# Shots|Metric|Wren 1 8B|Wren 2 8B",
        "|# Total Params|-|-|8B|8B",
        "General|MMLU|5|macro_avg/acc_char|61.0|66.7",
        "||0|macro_avg/acc|60.2|64.0",
        "Reading|SQuAD|1|em|70.0|77.0",
        "|DROP|3|f1|51.0|59.5",
    )
    assert own(card) == [
        ("MMLU", "base, 5-shot", 66.7),
        ("MMLU", "base, 0-shot", 64.0),
        ("SQuAD", "base, 1-shot", 77.0),
        ("DROP", "base, 3-shot", 59.5),
    ]
    assert extract_scores(dossier_of(card=card))[-1].metric == "f1"


def test_settings_come_from_model_names_and_group_rows():
    card = table(
        "Benchmark|Wren-2-8B Non-Think|Wren-2-8B High",
        "**No tools**||",
        "HLE|5.0|12.0",
        "**With tools**||",
        "HLE|9.0|21.0",
    )
    assert [setting for _, setting, _ in own(card)] == [
        "non-thinking, no tools",
        "thinking, high effort, no tools",
        "non-thinking, with tools",
        "thinking, high effort, with tools",
    ]


def test_several_values_in_a_cell_are_named_by_the_label_or_a_note():
    card = table(
        "Benchmark|Wren-2-8B|Tern-9B", "Codeforces (Rating / Percentile)|1785 / 95.6|1200 / 60.0", "MMMU|64.2/61.0|55"
    )
    scores = [
        s
        for s in extract_scores(dossier_of(card=card + "Scores are given as Thinking / Non-thinking."))
        if s.whose == "own"
    ]
    assert [(s.metric, s.setting_text, s.value) for s in scores] == [
        ("Rating", "", 1785),
        ("Percentile", "", 95.6),
        ("", "thinking", 64.2),
        ("", "non-thinking", 61.0),
    ]


def test_a_benchmark_named_only_above_the_table_has_the_columns_as_its_parts():
    rows = table("Model|Params|Mean (Task)|Retrieval", "Tern-9B|9B|60.0|55.0", "Wren-2-8B|8B|64.3|61.8")
    expected = [("C-MTEB", "Mean (Task)", 64.3), ("C-MTEB", "Retrieval", 61.8)]
    assert own(f"# Wren\n### C-MTEB\n{rows}") == expected
    assert own(f"# Wren\n### 向量能力\n我们在 C-MTEB 上进行了测试：\n\n{rows}") == expected


def test_a_table_of_one_unnamed_model_is_this_models():
    assert own(table("Benchmark|Metric|Value", "MMLU|5-shot|70.1", "GSM8K|8-shot|81.0")) == [
        ("MMLU", "chat, 5-shot", 70.1),
        ("GSM8K", "chat, 8-shot", 81.0),
    ]


def test_a_size_column_completes_a_repeated_name():
    card = table("Model|Size|MMLU|BBH", "Wren 2|8B|70.1|50.0", "Wren 2|70B|82.0|71.0")
    assert own(card) == [("MMLU", "", 70.1), ("BBH", "", 50.0)]


def test_unknown_benchmarks_count_under_a_heading_about_results():
    rows = table("Task|Wren-2-8B|Tern-9B", "BirdSong|41.0|39.0", "NestQA|12.5|11.0")
    assert own(f"# Wren\n## Evaluation\n{rows}") == [("BirdSong", "", 41.0), ("NestQA", "", 12.5)]
    assert own(f"# Wren\n## Downloads\n{rows}") == []


def test_specifications_and_data_mixes_are_no_scores():
    card = "# Wren\n## Performance\n" + table("Model|Wren-2-8B|Wren-2-70B", "Layers|32|80", "Hidden size|4096|8192")
    card += "## Training data\n" + table("Dataset|Weight|Epochs", "GSM8K|0.5|2", "MATH|1.5|3")
    assert extract_scores(dossier_of(card=card)) == []


def test_ablations_and_smaller_runs_are_experiments():
    paper = "# Wren\n## Ablations\n" + table("Model|MMLU|BBH", "Wren-2-8B|51.0|40.0", "Wren-2-8B w/o gate|49.0|38.0")
    paper += "## Pilot\n" + table(
        "Benchmark|Wren-2-8B|Tern-9B", "Trained Tokens|1T|1T", "MMLU|55.0|54.0", "BBH|41.0|40.0"
    )
    paper += "## Final\n" + table(
        "Benchmark|Wren-2-8B|Tern-9B", "Trained Tokens|6T|6T", "MMLU|70.1|68.0", "BBH|50.0|49.0"
    )
    scores = extract_scores(dossier_of(paper=paper))
    assert {s.value for s in scores if s.whose == "own"} == {70.1, 50.0}
    assert {s.value for s in scores if s.whose == "experiment"} == {51, 40, 49, 38, 55, 54, 41}


def test_tuning_after_pretraining_is_the_chat_stage():
    rows = table("Benchmark|Wren-2-8B", "MMLU|70.1")
    assert own(f"# Wren\n## SFT models after pretraining\n{rows}") == [("MMLU", "chat", 70.1)]


def test_size_headings_complete_the_names_under_them():
    card = table(
        "|Model|MMLU|GSM8K",
        "Base|Tern|40.0|20.0",
        "Base|Wren|41.0|21.0",
        "Large|Tern|50.0|30.0",
        "Large|Wren|51.0|31.0",
    )
    assert [value for _, _, value in own(card, model="lab/Wren-base")] == [41.0, 21.0]
    assert [value for _, _, value in own(card, model="lab/Wren-large")] == [51.0, 31.0]


def test_a_benchmark_name_broken_over_two_header_rows_is_joined():
    rows = [("th", "Model", "MMLU", "Human"), ("th", "Model", "MMLU", "Eval"), ("td", "Wren-2-8B", "70.1", "61.0")]
    html = "".join("<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>" for tag, *cells in rows)
    assert own(f"<table>{html}</table>") == [("MMLU", "", 70.1), ("HumanEval", "", 61.0)]


def directions(card):
    return {(s.benchmark, s.metric, s.higher_is_better) for s in extract_scores(dossier_of(card=card))}


def test_sizes_in_a_row_of_their_own_tell_the_release_from_its_siblings():
    rows = ["Parameters|1B|9B|8.2B", "MMLU|51.7|70.2|74.8"]
    assert own(table("Model|Wren-2|Tern|Wren-2", *rows)) == [("MMLU", "", 74.8)]
    assert own(table("Model|Wren-2|Tern|Auk", *rows)) == []


def test_a_model_with_two_values_for_one_score_leaves_the_table_unread():
    assert own(table("Benchmark|Wren-2-8B|Wren-2-8B|Tern-9B", "MMLU|51.7|74.8|70.2")) == []


def test_stacked_cells_go_to_the_stacked_benchmarks():
    card = table("Benchmark|Wren-2-8B|Tern-9B", "GSM8K<br>MATH-500|90.6<br>77.2|88.1<br>70.4")
    assert own(card) == [("GSM8K", "", 90.6), ("MATH-500", "", 77.2)]


def test_each_of_two_stacked_tables_has_its_own_header():
    card = table("Benchmark|Wren-2-8B|Tern-9B", "MMLU|70.1|68.0", "Benchmark|Auk-2B|Wren-2-1B", "BBH|40.0|41.0")
    found = {(s.model, s.benchmark, s.evidence) for s in extract_scores(dossier_of(card=card)) if s.value < 50}
    assert found == {("Auk-2B", "BBH", "card.t1.r3c2"), ("Wren-2-1B", "BBH", "card.t1.r3c3")}
    assert own(card) == [("MMLU", "", 70.1)]


def test_of_two_unnamed_values_only_an_unmarked_one_beside_a_marked_one_is_taken():
    card = table("Benchmark|Wren-2-8B|Tern-9B", "GPQA|62.0 / 84.0‡|70.1", "MMLU|71.0 / 75.0|68.0")
    assert own(card) == [("GPQA", "", 62.0)]


def test_a_decimal_comma_is_no_thousands_separator():
    card = table("Benchmark|Wren-2-8B", "MMLU|71,5", "Codeforces|1,785")
    assert [value for _, _, value in own(card)] == [71.5, 1785]


def test_direction_comes_from_arrows_summaries_and_metrics_and_is_otherwise_unknown():
    rows = table("Test|Wren-2-8B|Tern-9B", "HarbourTalk|6.1|31.4")
    summed = "# Wren\n## Results\n<details><summary>{}</summary>\n\n" + rows + "</details>"
    assert directions(summed.format("Transcription (WER ↓)")) == {("HarbourTalk", "WER", False)}
    assert directions(summed.format("Language identification accuracy")) == {("HarbourTalk", "accuracy", True)}
    assert directions(summed.format("WER and naturalness")) == {("HarbourTalk", "", None)}
    assert directions(summed.format("Ours").replace("Talk", "Talk↓")) == {("HarbourTalk", "", False)}


def test_a_captions_metric_is_not_given_to_a_column_beside_one_that_names_its_own():
    card = "# Wren\n## Results\nIt has the lowest WER.\n\n" + table("Model|NestSet (WER)|Likeness", "Wren-2-8B|2.0|0.7")
    assert directions(card) == {("NestSet", "WER", False), ("Likeness", "", None)}


def test_bold_on_the_worst_score_leaves_no_direction_unless_the_makers_bold_all_their_own():
    header = "Benchmark|Wren-2-8B|Tern-9B"
    assert ("MMLU", "", None) in directions(table(header, "MMLU|**20.0**|30.0", "BBH|40.0|**50.0**"))
    assert ("MMLU", "", True) in directions(table(header, "MMLU|**20.0**|30.0", "BBH|**40.0**|50.0"))


def test_a_remarked_variant_beside_the_release_is_not_the_release():
    assert own(table("Model|MMLU|BBH", "Wren-2-8B|70.1|50.0", "Wren-2-8B (teacher)|75.0|55.0")) == [
        ("MMLU", "", 70.1),
        ("BBH", "", 50.0),
    ]


def test_the_originals_scores_are_not_a_quantisations():
    card = table("Benchmark|Wren-2-8B|Wren-2-8B-FP8", "MMLU|70.1|69.5")
    assert own(card, model="packer/Wren-2-8B-FP8") == [("MMLU", "", 69.5)]
    assert own(card, model="packer/Wren-2-8B-GGUF") == []


def test_a_heading_may_name_a_benchmark_that_the_catalogue_lacks():
    card = "# Wren\n## Results on NestBench\n" + table("Model|Twigs|Moss", "Wren-2-8B|41.0|39.0")
    assert own(card) == [("NestBench", "Twigs", 41.0), ("NestBench", "Moss", 39.0)]


def test_an_unknown_acronym_under_a_known_benchmark_does_not_take_its_direction():
    card = "# Wren\n## GenEval\n" + table("Model|Counting|NFE", "Wren-2-8B|0.7|8", "Tern-9B|0.6|50")
    found = {(score.setting_text, score.higher_is_better) for score in extract_scores(dossier_of(card=card))}
    assert found == {("Counting", True), ("NFE", None)}
