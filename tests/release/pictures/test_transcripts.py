from assay.release.pictures.transcripts import Transcript, agreement


def transcript(columns, *rows):
    def heading(text):
        name, _, detail = text.partition("|")
        return {"name": name, "detail": detail}

    listed = [{"heading": heading(name), "values": values} for name, *values in rows]
    return Transcript(title="", columns=list(map(heading, columns)), rows=listed)


def test_only_values_that_both_readings_give_are_kept():
    first = transcript(["Wren-2", "Tern"], ["MMLU", "71.5", "60.1"], ["GSM8K", "80.3", "n/a"])
    second = transcript(["gsm8k", "MMLU"], ["Tern", "", "60.1%"], ["Wren 2", "80.8", "71.5"])
    agreed = agreement(first, second)
    assert agreed.table.header + agreed.table.rows == [["Benchmark", "Wren-2", "Tern"], ["MMLU", "71.5", "60.1"]]
    assert agreed.disputed == 1


def test_readings_that_give_a_value_to_different_models_agree_on_nothing():
    first = transcript(["Wren-2", "Tern"], ["MMLU", "71.5", "60.1"])
    second = transcript(["MMLU"], ["Wren-2", "60.1"], ["Tern", "71.5"])
    assert agreement(first, second).table is None


def test_a_setting_or_arrow_must_be_seen_twice_and_other_detail_is_dropped():
    first = transcript(["Wren-2"], ["HLE|with tools", "30.5"], ["Edit|↓", "0.21"], ["AIME|Math", "80.0"])
    second = transcript(["HLE", "Edit", "AIME"], ["Wren-2", "30.5", "0.21", "80.0"])
    assert agreement(first, second).table.rows == [["AIME", "80.0"]]


def test_one_model_in_two_modes_keeps_both_columns():
    first = transcript(["Wren-2|Direct", "Wren-2|Reasoning"], ["MMLU", "71.5", "75.5"])
    second = transcript(["MMLU"], ["Wren-2 Direct", "71.5"], ["Wren-2|Reasoning", "75.5"])
    assert agreement(first, second).table.rows == [["MMLU", "71.5", "75.5"]]


def test_a_model_named_twice_alike_gives_no_value():
    first = transcript(["Wren-2", "Wren-2"], ["MMLU", "71.5", "75.5"])
    second = transcript(["MMLU"], ["Wren-2", "71.5"], ["Wren-2", "75.5"])
    assert agreement(first, second).table is None
