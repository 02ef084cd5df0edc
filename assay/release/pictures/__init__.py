"""Scores that a release prints only in pictures: which pictures to look at, and what two readings of one agree on."""

from assay.release.pictures.viewing import ViewedPictures, view_pictures

__all__ = ["ViewedPictures", "view_pictures"]
