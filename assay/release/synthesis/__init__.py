"""Synthesis: from briefs to research notes, and the judgment of what is new."""
