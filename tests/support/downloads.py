"""What `hf download --local-dir` leaves beside a file."""

import hashlib


def note_as_downloaded(path):
    content = path.read_bytes()
    blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    notes = path.parent / ".cache" / "huggingface" / "download"
    notes.mkdir(parents=True, exist_ok=True)
    (notes / f"{path.name}.metadata").write_text(f"{'a' * 40}\n{blob}\n1750000000.0\n")
