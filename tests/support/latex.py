"""Small LaTeX papers and archives."""

import io
import tarfile

from assay.documents.reader import read_bytes


def source(body, preamble=""):
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def tarball(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            tar.addfile(member)
    return packed.getvalue()


def paper(body, preamble="", files=None):
    return read_bytes(tarball({"ms.tex": source(body, preamble), **(files or {})}), "latex")


def texts(document):
    return [passage.text for passage in document.passages]
