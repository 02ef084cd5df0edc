"""The analyst: one investigation of the whole release, on which every writer builds."""
