"""Reading model configs: what changed between two, and what one says about its architecture."""

from assay.release.configs.diff import Change, ConfigDiff, diff_configs
from assay.release.configs.summary import architecture_summary
from assay.release.configs.techniques import Technique, techniques_in

__all__ = ["Change", "ConfigDiff", "Technique", "architecture_summary", "diff_configs", "techniques_in"]
