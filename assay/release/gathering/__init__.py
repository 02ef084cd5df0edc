"""Finds the sources that each cluster reads, beyond the card, the config and the release's own papers."""

from assay.release.gathering.competitors import competitors
from assay.release.gathering.frameworks import framework_docs
from assay.release.gathering.leaderboards import leaderboards
from assay.release.gathering.licence import licence
from assay.release.gathering.model import Gathered
from assay.release.gathering.official import official_pages
from assay.release.gathering.prior_work import prior_work

__all__ = ["Gathered", "competitors", "framework_docs", "leaderboards", "licence", "official_pages", "prior_work"]
