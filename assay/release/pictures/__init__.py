"""Scores that a release prints only in pictures: which pictures to look at, and what two readings of one agree on."""

from assay.release.pictures.viewing import Viewed, ViewedPictures, view_picture

__all__ = ["Viewed", "ViewedPictures", "view_picture"]
