"""Source code, coloured and cut into lines."""

import re

from assay.evidence.inline import printable
from assay.render.html.text import literal

TOKEN_CLASSES = {"Comment": "tc", "Keyword": "tk", "Literal.String": "ts", "Literal.Number": "tn"}


def coloured_lines(text: str, language: str) -> list[str]:
    from pygments.lexers import TextLexer, get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        lexer = TextLexer(stripnl=False)
    lines = [""]
    for kind, token in lexer.get_tokens(re.sub(r"\r\n?", "\n", printable(text)).rstrip().expandtabs(4)):
        name = next((name for prefix, name in TOKEN_CLASSES.items() if str(kind).startswith(f"Token.{prefix}")), "")
        for index, part in enumerate(token.split("\n")):
            if index:
                lines.append("")
            lines[-1] += f'<span class="{name}">{literal(part)}</span>' if name and part else literal(part)
    return lines[:-1] or [""]
