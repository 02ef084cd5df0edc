from assay.evidence.scores import extract_scores
from tests.support.dossiers import dossier_of, table


def own(card, **options):
    scores = extract_scores(dossier_of(card=card, **options))
    return [(s.benchmark, s.setting, s.value) for s in scores if s.whose == "own"]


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
    assert [(s.metric, s.setting, s.value) for s in scores] == [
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
