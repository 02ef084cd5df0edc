"""The deep dive without a model."""

import pytest

from tests.support import tern


def omitted(dive):
    return {(f.file, f.line): f for f in dive.findings if f.kind == "omitted"}


def test_the_method_and_its_sections_are_proposed(open_dive):
    dive = open_dive()
    dive.find_innovations([])
    assert dive.names == ["Tern", "Gated Token Mixer", "Spectral Replay"]
    assert dive.claims.innovations[1].aliases == ["GTM"]
    assert all(3 <= len(found.terms) <= 8 for found in dive.claims.innovations)


def test_a_slogan_is_not_taken_for_the_methods_name(open_dive):
    paper = tern.PAPER.replace("Tern: Gated", "Lighter, Longer, Cheaper: Gated")
    assert open_dive(paper=paper).study.paper.names == ["Tern"]


def test_notes_at_both_ends_of_a_long_function_are_listed(run_dive):
    filler = "    x = gate * x\n" * 100
    code = {"m.py": f"def gated_token_mixer(x):\n    x = x.float()\n{filler}    return x.clamp(0, 9)\n"}
    markdown = run_dive(code=code).markdown
    assert "x = x.float()" in markdown
    assert "return x.clamp(0, 9)" in markdown
    assert markdown.count("x = gate * x\n") < 20


def test_details_are_found_in_the_class_its_helpers_and_its_config(run_dive):
    found = omitted(run_dive())
    assert found["tern/mixer.py", 18].category == "precision"
    assert "`1.7` by default" in found["tern/mixer.py", 20].summary
    assert "1e-12" in found["tern/norms.py", 2].summary


def test_what_the_paper_gives_otherwise_is_shown_beside_its_words_and_not_called_omitted(run_dive):
    dive = run_dive()
    found = {(f.file, f.line): f for f in dive.findings if f.kind == "unmatched"}
    assert not found.keys() & omitted(dive).keys()
    assert "2000" in found["tern/config.py", 8].summary
    assert "500 warmup steps" in found["tern/config.py", 8].paper_quote
    assert "Xavier" in found["tern/mixer.py", 13].summary
    assert "Gaussian" in found["tern/mixer.py", 13].paper_quote


def test_what_an_appendix_states_is_not_called_omitted(run_dive):
    detach, rate = ("tern/mixer.py", 19), ("tern/config.py", 9)
    assert not {detach, rate} & omitted(run_dive()).keys()
    without = tern.PAPER.partition("\\appendix")[0] + "\\end{document}"
    assert {detach, rate} <= omitted(run_dive(paper=without)).keys()


def test_comments_and_bookkeeping_are_not_details(run_dive):
    assert not {("tern/mixer.py", 17), ("tern/config.py", 10)} & omitted(run_dive()).keys()


@pytest.mark.parametrize(
    ("line", "category"),
    [
        ("x = tf.stop_gradient(x)", "gradient"),
        ("x = jax.lax.stop_gradient(x)", "gradient"),
        ("x = jnp.clip(x, -5, 5)", "stabiliser"),
        ("x = tf.cast(x, tf.float32)", "precision"),
        ("x = x + (1 - mask) * -1e9", "mask"),
        ("x = x if deterministic else noisy(x)", "train and eval"),
        ("loss = main + 0.03 * aux", "loss coefficient"),
        ("x = tf.nn.dropout(x, rate)", "dropout"),
        ("w = nn.initializers.variance_scaling(2)", "initialisation"),
        ("x = self.pre_norm(x)", "norm placement"),
    ],
)
def test_idioms_of_each_framework(run_dive, line, category):
    code = {"m.py": f"def gated_token_mixer(x):\n    {line}\n    return gate * x\n"}
    paper = tern.PAPER.replace("we detach it", "it is fixed").replace("a Gaussian distribution", "scratch")
    assert omitted(run_dive(code=code, paper=paper))["m.py", 2].category == category


def test_in_a_library_of_many_models_the_papers_own_is_chosen(run_dive):
    library = {f"zoo/other{n}/modeling_other{n}.py": tern.CODE["tern/mixer.py"] for n in range(40)}
    library |= {
        "tests/test_tern.py": tern.CODE["tern/mixer.py"],
        "zoo/tern/modeling_tern.py": tern.CODE["tern/mixer.py"],
    }
    dive = run_dive(focus=["GTM", "Spectral Replay"], code=library)
    mixer, replay = dive.code_map.innovations
    assert [(span.file, span.symbol) for span in mixer.main] == [("zoo/tern/modeling_tern.py", "GatedTokenMixer")]
    assert not replay.spans
    assert [(f.innovation, f.file) for f in dive.findings if f.kind == "missing"] == [("Spectral Replay", None)]


def test_settings_are_followed_to_their_last_override(run_dive):
    values = "".join(f"    h.{name} = 0.5\n" for name in ("mix_dropout", "gate_decay", "a_beta", "b_beta"))
    settings = f"def basic():\n    h = H()\n{values}    return h\n"
    settings += "def tern_base():\n    h = basic()\n    h.mix_dropout = 0.25\n"
    found = omitted(run_dive(code={"tern.py": tern.CODE["tern/mixer.py"] + settings}))
    summaries = [finding.summary for finding in found.values() if "mix_dropout" in finding.summary]
    assert summaries == ["`mix_dropout` is set to `0.25`, in place of the default `0.5`."]


def test_the_report_says_what_it_is_and_cuts_the_code_from_the_file(run_dive):
    dive = run_dive()
    assert dive.markdown.startswith("# Code scan: Tern")
    assert "This is a scan" in dive.markdown
    assert "return (gate * x + (1 - gate) * mean) * self.mix_scale" in dive.markdown
    assert r"\mathrm{sigmoid}(W x)" in dive.markdown
    assert not [finding for finding in dive.findings if finding.kind == "discrepancy"]
    assert "as Figure 1 shows" in dive.figures[0].mentions[0].text


@pytest.mark.parametrize("line", ["x = x - warm_steps", "flag('--eps')", "step = Variable(0, trainable=False)"])
def test_a_line_that_only_looks_like_a_detail_is_left_alone(run_dive, line):
    dive = run_dive(code={"m.py": f"def gated_token_mixer(x):\n    {line}\n    return gate * x.float()\n"})
    assert [detail.line for detail in dive.details] == [3]


@pytest.mark.parametrize(("value", "is_omitted"), [("3e-4", False), ("7e-4", True)])
def test_a_rare_value_that_the_setup_prints_under_another_name_is_not_called_omitted(run_dive, value, is_omitted):
    dive = run_dive(code={"m.py": f"def gated_token_mixer(x, eta={value}):\n    return gate * x\n"})
    assert (("m.py", 1) in omitted(dive)) == is_omitted


def test_a_power_of_ten_in_the_paper_is_a_count(run_dive):
    dive = run_dive(paper=tern.PAPER.replace("500 warmup", "$10^3$ warmup"))
    assert ("tern/config.py", 8) in {(f.file, f.line) for f in dive.findings if f.kind == "unmatched"}
