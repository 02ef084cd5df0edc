import csv
import shutil

import pytest

from assay.library.ledger import read_ledger
from assay.library.spreadsheets import ledger_csv
from tests.support.shelf import KITE, WREN, file_report


def score(model, value, whose="baseline", **more):
    fields = {
        "benchmark": "MMLU",
        "printed_as": "MMLU",
        "higher_is_better": True,
        "evidence": f"card.t1.r1c{value:.0f}",
    }
    return fields | {"model": model, "value": value, "whose": whose} | more


def test_a_rivals_lower_quotation_shows_with_both_cells(researched, store, tmp_path):
    shutil.rmtree(tmp_path / "out")
    (account,) = read_ledger(store, only_disputed=True)
    assert (account.model, account.benchmark) == (WREN, "MMLU")
    assert [
        (entry.score.value, entry.reporter, entry.reported_by, entry.score.evidence) for entry in account.entries
    ] == [
        (74.2, "makers", WREN, "card.t1.r1c2"),
        (70.3, "rival", KITE, "card.t1.r1c3"),
    ]
    assert account.entries[1].cell == "MMLU (5-shot) | Wren-2-Instruct: 70.3"
    (agreed,) = read_ledger(store, "wren-2-instruct", "humaneval")
    assert len(agreed.entries) == 2 and not agreed.disputed
    assert {account.benchmark for account in read_ledger(store, "Owl-7-Chat")} == {"MMLU", "GSM8K", "HumanEval"}


@pytest.mark.parametrize("name", ["Wren-2-Base", "Wren-2", "Wren-2-Mini-Instruct", "Wren-2-Thinking"])
def test_another_edition_is_not_taken_for_the_model(store, name):
    file_report(store, "a", WREN, scores=[score("Wren-2", 74.2, "own")])
    file_report(store, "b", KITE, scores=[score(name, 60.0)])
    assert [entry.score.value for account in read_ledger(store, WREN) for entry in account.entries] == [74.2]
    assert not read_ledger(store, only_disputed=True)


def test_another_setting_is_no_dispute(store):
    file_report(store, "a", WREN, scores=[score("Wren-2", 74.2, "own", setting="chat, 5-shot")])
    file_report(store, "b", KITE, scores=[score("Wren-2-Instruct", 60.0, setting="chat, 0-shot")])
    assert [account.disputed for account in read_ledger(store, WREN)] == [False, False]


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(store):
    file_report(store, "a", WREN, scores=[score("\t=cmd|'x'!A1", -1.5, setting="@SUM(1);=2", metric="+1\r=3")])
    (row,) = csv.DictReader(ledger_csv(read_ledger(store)).splitlines())
    assert (row["printed_name"], row["setting"], row["metric"]) == ("'=cmd|'x'!A1", "'@SUM(1);=2", "'+1 =3")
    assert row["value"] == "-1.5"


def test_a_thinking_sibling_in_a_table_of_chat_models_is_not_the_instruct_model(store):
    file_report(store, "a", WREN, scores=[score("Wren-2", 74.2, "own")])
    file_report(store, "b", KITE, scores=[score("Wren-2 Thinking", 80.0, setting="chat, thinking")])
    assert [entry.score.value for account in read_ledger(store, WREN) for entry in account.entries] == [74.2]
