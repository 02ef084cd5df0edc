import pytest
import typer

from deployments.commands.research import research


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The options with which the command would start its flow."""
    seen = []
    monkeypatch.setattr("deployments.research_runs.start_research", lambda options, **_: seen.append(options) or 0)
    monkeypatch.chdir(tmp_path)

    def start(model, **options):
        with pytest.raises(typer.Exit):
            research(model, **options)
        return seen[-1]

    return start


def test_an_earlier_report_in_this_folder_is_not_taken_for_the_model(started, tmp_path):
    for name in ("Wren-2", "Wren-1"):
        (tmp_path / "lab" / name).mkdir(parents=True)
        (tmp_path / "lab" / name / "research_report.md").write_text("earlier")
    options = started("lab/Wren-2", predecessor="lab/Wren-1")
    assert (options.model, options.predecessor) == ("lab/Wren-2", "lab/Wren-1")


def test_a_model_folder_is_made_absolute_for_a_retry(started, tmp_path):
    (tmp_path / "lab" / "Wren-2").mkdir(parents=True)
    (tmp_path / "lab" / "Wren-2" / "config.json").write_text("{}")
    assert started("lab/Wren-2").model == str(tmp_path.resolve() / "lab" / "Wren-2")
