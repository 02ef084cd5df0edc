"""Scope: which repo at which revision, which predecessor, and which papers a report is about."""

from assay.release.repos import Repo
from assay.release.scope.dossier import core_dossier
from assay.release.scope.model import Scope
from assay.release.scope.settling import mend_scope, pin_release, settle_scope

__all__ = ["Repo", "Scope", "core_dossier", "mend_scope", "pin_release", "settle_scope"]
