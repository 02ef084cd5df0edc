"""The value that runs, and the training script that leads to it."""

import pytest

from assay.deepdive.code.values import Values
from tests.support import tern

TRAIN = """import argparse

from tern.config import TernConfig
from tern.mixer import GatedTokenMixer


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--config", default="configs/small.yaml")
    parser.add_argument("--mix-scale", default=1.9)
    parser.add_argument("--gate-decay", default=0.31)
    parser.add_argument("--drop-rate", default=0.15)
    parser.add_argument("--clip", default=4.0)
    parser.add_argument("--rate", default=0.02)
    args = parser.parse_args()
    args.rate = args.rate * args.clip
    config.gate_decay = args.gate_decay
    args.drop_rate = 0.25
    if args.clip:
        args.drop_rate = 0.45
    GatedTokenMixer(TernConfig(**vars(args))).backward()


if __name__ == "__main__":
    main()
"""
RUN = tern.CODE | {
    "train.py": TRAIN,
    "configs/small.yaml": "_base_: common.yaml\nmix_scale: 2.1\nfirst:\n  width: 8\nsecond:\n  width: 16\n",
    "configs/common.yaml": "mix_scale: 2.0\ngate_decay: 0.37\n",
    "configs/unused_default.yaml": "gate_decay: 0.99\n",
    "scripts/run.sh": "SCALE=${1:-2.3}\ntorchrun --nproc 8 train.py \\\n  --mix-scale $SCALE \\\n  --clip $CLIP\n",
}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mix_scale", ["2.3", "2.1", "2.0", "1.9", "1.7"]),
        ("gate_decay", ["0.37", "0.31"]),
        ("drop_rate", ["0.25", "0.15"]),
        ("warmup_steps", ["2000"]),
        ("rate", []),  # the script computes it
        ("clip", []),  # the environment decides it
        ("width", []),  # two sections of the config disagree
        ("nproc", []),  # the launcher's
    ],
)
def test_a_default_is_followed_through_flags_config_files_and_the_launch(run_dive, name, expected):
    dive = run_dive(code=RUN)
    assert [link.value for link in Values(dive.study.repository, dive.code_map.setup).chain(name)] == expected


def test_a_finding_stands_at_the_line_whose_value_runs(run_dive):
    findings = run_dive(code=RUN).findings
    (found,) = [finding for finding in findings if finding.summary.startswith("`mix_scale`")]
    assert found.summary == "`mix_scale` is set to `2.3` at launch, in place of the default `1.7`."
    assert [(at.file, at.line) for at in [found, *found.related]] == [("scripts/run.sh", 1), ("tern/config.py", 7)]
    assert not [finding for finding in findings if "`1.7` by default" in finding.summary]


def test_a_readmes_command_chooses_among_config_groups(run_dive):
    script = "@app(config_name='main')\ndef run(c):\n    c.backward()\n\nif __name__ == '__main__':\n    run()\n"
    files = {
        "README.md": "Don't skip this:\n\n    python train.py mixer=plain\n    python train.py mixer=tern mixer.tau=3",
        "train.py": script,
        "conf/main.yaml": "defaults:\n- mixer: plain\n",
        "conf/mixer/plain.yaml": "margin: 0.2\nblur: 5\n",
        "conf/mixer/tern.yaml": "margin: 0.4\ntau: 1\n",
    }
    dive = run_dive(code=tern.CODE | files)
    values = Values(dive.study.repository, dive.code_map.setup)
    assert [[link.value for link in values.chain(name)] for name in ("margin", "tau", "blur")] == [
        ["0.4"],
        ["3", "1"],
        [],
    ]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("gated_token_mixer(x)", ["`gate_eps` defaults to `0.01`."]),
        ("gated_token_mixer(x, 0.07)", ["`gate_eps` is set to `0.07`, in place of the default `0.01`."]),
        ("gated_token_mixer(x, gate_eps=floor)", ["`floor` is set to `0.03`, in place of the default `0.01`."]),
        ("gated_token_mixer(x, gate_eps=x.min())", []),
    ],
)
def test_a_parameters_default_gives_way_to_what_its_caller_passes(run_dive, call, expected):
    code = f"def gated_token_mixer(x, gate_eps=0.01):\n    return gate * x\n\ndef go(x, floor=0.03):\n    {call}\n"
    summaries = [finding.summary for finding in run_dive(code={"m.py": code}).findings]
    assert [summary for summary in summaries if "0.01" in summary] == expected


def test_what_training_builds_is_found_under_other_names(run_dive):
    layer = "class {}:\n    def forward(self, x, w):\n        gate = sigmoid(x @ w)\n        return gate * x.mean(1)\n"
    files = {f"more/other{number}.py": f"def unrelated_{number}(a):\n    return a\n" for number in range(20)} | {
        "a/old.py": layer.format("Unused"),
        "z/parts.py": layer.format("Cell") + "\nKINDS = {'cell': Cell}\n",
        "z/net.py": "from .parts import KINDS\n\nclass Net:\n    def forward(self, x):\n        return KINDS[x]()(x)\n",
        "fit.py": "from z.net import Net\n\nif __name__ == '__main__':\n    Net().backward()\n",
    }
    located = run_dive(code=files, focus=["Gated Token Mixer", "Tern"]).code_map.innovations
    assert [found.main[0].symbol for found in located] == ["Cell", "Net"]


def test_a_script_with_no_main_gives_its_settings(run_dive):
    settings = "rate = 0.05\npatience = 7\nrounds = 90\ndecay = 0.3\n"
    loop = "for _ in range(rounds):\n    GatedTokenMixer().backward()\n"
    script = f"from tern.mixer import GatedTokenMixer\n{settings}{loop}"
    dive = run_dive(code=tern.CODE | {"execute.py": script})
    assert [link.value for link in Values(dive.study.repository, dive.code_map.setup).chain("patience")] == ["7"]


def test_the_script_in_the_methods_own_folder_comes_before_a_baselines(open_dive):
    script = "for batch in range(9):\n    batch.backward()\n"
    dive = open_dive(code=tern.CODE | {"baseline/train.py": script, "tern/train.py": script})
    assert dive.study.locator.training.entries[0] == "tern/train.py"
