"""A paper's files as one run of tokens: includes put in place, macros expanded, conditionals decided."""

import posixpath
import re

from assay.documents.latex.archive import Archive
from assay.documents.latex.conditions import Conditions
from assay.documents.latex.macros import DEFINERS, Definitions, Macro, read_let
from assay.documents.latex.tokens import VERBATIM, Stream, Token, is_mark, source_of, tokenize
from assay.documents.latex.vocabulary import ROLES, SIGNATURES, STRUCTURAL
from assay.errors import UnreadableError

MAX_INCLUDE_DEPTH = 20
MAX_MACRO_DEPTH = 60
MAX_TOKENS = 2_000_000
MAX_FILE_BYTES = 8 * 2**20

_INCLUDES = frozenset({"\\input", "\\include", "\\subfile", "\\import", "\\subimport"})
_STYLES = {"\\usepackage": ".sty", "\\RequirePackage": ".sty", "\\documentclass": ".cls"}
_ACRONYM_DEFINERS = frozenset({"\\newacronym", "\\acrodef", "\\acro"})
_ACRONYM_USES = frozenset({"\\gls", "\\Gls", "\\glspl", "\\ac", "\\acs", "\\acp", "\\acrshort"})
_LISTING = re.compile(rb"\\(?:lstnewenvironment|newtcblisting|DefineVerbatimEnvironment)\s*(?:\[[^\]]*\])?\{(\w+)\}")
_NUMBER_PREFIX = re.compile(r"\\the(table|figure|equation) ([A-Z]{1,2}[.-]?)\\arabic\{\w+\}")
_DEFINED_NAME = re.compile(r"\\(?:begin\{|end\{)?(.*?)\}?", re.S)


class Expander:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.warnings: list[str] = []
        self._macros: Definitions = {}
        self._conditions = Conditions(self._macros, self._push, self.warnings)
        self._acronyms: dict[str, list[Token]] = {}
        self._included_by: dict[str, str] = {}
        self._styles: set[str] = set()
        self._spent = 0
        sources = (content for name, content in archive.files.items() if name.endswith((".tex", ".sty", ".cls")))
        self._verbatim = (*VERBATIM, *(name.decode() for content in sources for name in _LISTING.findall(content)))

    def expand_file(self, name: str) -> list[Token]:
        return self.expand(self._tokens(name))

    def expand(self, tokens: list[Token]) -> list[Token]:
        stream, output = Stream(tokens), []
        while stream:
            token = stream.take()
            if token.kind != "command":
                output.append(token)
            elif not self._declare(token, stream, in_style=False):
                output += self._act(token, stream)
        return output

    def _declare(self, token: Token, stream: Stream, *, in_style: bool) -> bool:
        """Acts on the commands that print nothing and change what later ones mean."""
        name = token.text
        if name in DEFINERS:
            for defined, macro in DEFINERS[name](stream).items():
                if not (name == "\\providecommand" and (defined in self._macros or defined in SIGNATURES)):
                    self._define(defined, macro, in_style)
                # Printed numbers such as `Table A1` depend on where this stands, so the body's reader is told.
                if prefixed := _NUMBER_PREFIX.fullmatch(f"{defined} {source_of(macro.body)}"):
                    stream.push(tokenize(f"\\numberprefix{{{prefixed[1]}}}{{{prefixed[2]}}}"))
        elif name == "\\let":
            alias, meaning = read_let(stream)
            # A depth below zero marks the built-in command, which a later definition must not capture.
            built_in = Macro([each._replace(depth=-1) for each in meaning])
            self._define(alias, self._macros.get(source_of(meaning), built_in), in_style)
        elif name in _STYLES:
            stream.option()
            for style in stream.word().split(","):
                self._read_style(self.archive.find(style, [_STYLES[name]]))
        elif name in _ACRONYM_DEFINERS:
            stream.option()
            key, short = stream.argument(), stream.option()
            self._acronyms[source_of(key)] = stream.argument() if name == "\\newacronym" else short or key
            stream.argument()
        else:
            return name not in self._macros and self._conditions.handle(token, stream)
        return True

    def _define(self, name: str, macro: Macro, in_style: bool) -> None:
        match = _DEFINED_NAME.fullmatch(name)
        if not match or match[1] in STRUCTURAL or macro.is_machinery:
            return
        if not (in_style and (name in SIGNATURES or match[1] in ROLES)):
            self._macros[name] = macro

    def _act(self, token: Token, stream: Stream) -> list[Token]:
        """Returns what the command leaves in the output. What needs more expanding goes back on the stream."""
        name = token.text
        if name in self._macros:
            return self._call(name, token, stream)
        if name in ("\\begin", "\\end"):
            environment = stream.argument()
            if (defined := f"{name}{{{source_of(environment)}}}") in self._macros:
                # It is a group too, and a colour that it switches on must end with it.
                if name == "\\end":
                    stream.push([token._replace(text="\\endgroup")])
                opening = [token._replace(text="\\begingroup")] * (name == "\\begin")
                return [*opening, *self._call(defined, token, stream)]
            return [token, token._replace(kind="mark", text="{"), *environment, token._replace(kind="mark", text="}")]
        if name in _INCLUDES:
            self._include(token, stream)
        elif name in _ACRONYM_USES:
            key = stream.argument()
            plural = [token._replace(kind="text", text="s")] if name.endswith(("pl", "p")) else []
            self._push(stream, [*self._acronyms.get(source_of(key), key), *plural])
        elif name == "\\endinput":
            while (following := stream.peek()) and following.file == token.file:
                stream.take()
        elif name == "\\csname":
            stream.push([token._replace(text="\\" + source_of(stream.until("\\endcsname") or []))])
        elif name == "\\expandafter":
            first = stream.argument()
            if (second := stream.peek()) and second.text == "\\csname":
                self._act(stream.take(), stream)
            stream.push(first)
        elif name == "\\xspace":
            following = stream.peek()
            return [token._replace(kind="space", text=" ")] if following and _starts_word(following) else []
        else:
            return [token]
        return []

    def _call(self, name: str, token: Token, stream: Stream) -> list[Token]:
        macro = self._macros[name]
        if token.depth > MAX_MACRO_DEPTH:
            self.warnings.append(f"The macro {name} calls itself without end, and was left out.")
            self._macros[name] = Macro([])
        elif macro.body and macro.body[0].depth < 0 and not macro.body[0].text.startswith("\\if"):
            return [token._replace(kind=each.kind, text=each.text) for each in macro.body]
        else:
            if macro.parameters:
                stream.accept("*")
            self._push(stream, macro.expand(token, stream))
        return []

    def _include(self, token: Token, stream: Stream) -> None:
        folder = stream.word() if token.text.endswith("import") else ""
        given = stream.group() if stream.accept("{") else self._bare_name(stream)
        name = posixpath.join(folder, source_of(self.expand(given)))
        found = self.archive.find(name, [".tex", ""], [posixpath.dirname(token.file)])
        chain = [token.file]
        while chain[-1] in self._included_by and len(chain) <= MAX_INCLUDE_DEPTH:
            chain.append(self._included_by[chain[-1]])
        if found is None:
            self.warnings.append(f"{name}, which {token.file} includes, is not in the archive.")
        elif found in chain:
            self.warnings.append(f"{found} includes itself, and was read once.")
        elif len(chain) > MAX_INCLUDE_DEPTH:
            raise UnreadableError(f"The LaTeX files include one another over {MAX_INCLUDE_DEPTH} deep, the limit.")
        elif not found.endswith((".pgf", ".bbl")):  # drawings hold no prose, and references are read apart
            self._included_by[found] = token.file
            try:
                tokens = self._tokens(found)
            except UnreadableError as error:
                if self._spent > MAX_TOKENS:
                    raise
                self.warnings.append(f"{found} was not read. {error}")
            else:
                stream.push(_without_document_wrapper(tokens))

    @staticmethod
    def _bare_name(stream: Stream) -> list[Token]:
        tokens = []
        while (token := stream.peek()) and (token.kind == "text" or is_mark(token, "_")):
            tokens.append(stream.take())
        return tokens

    def _read_style(self, name: str | None) -> None:
        """Only its definitions count. The rest of a style file is layout."""
        if name is None or name in self._styles:
            return
        self._styles.add(name)
        stream = Stream(self._tokens(name))
        while stream:
            token = stream.take()
            if is_mark(token, "{"):
                stream.group()
            elif token.kind == "command":
                self._declare(token, stream, in_style=True)

    def _tokens(self, name: str) -> list[Token]:
        if len(self.archive.files[name]) > MAX_FILE_BYTES:
            raise UnreadableError(f"{name} is larger than {MAX_FILE_BYTES // 2**20} MB, the limit for a LaTeX file.")
        tokens = tokenize(self.archive.text(name), name, verbatim=self._verbatim)
        self._spend(len(tokens))
        return tokens

    def _push(self, stream: Stream, tokens: list[Token]) -> None:
        self._spend(len(tokens))
        stream.push(tokens)

    def _spend(self, count: int) -> None:
        self._spent += count + 1
        if self._spent > MAX_TOKENS:
            raise UnreadableError(f"The LaTeX expands to over {MAX_TOKENS:,} tokens, the limit.")


def find_environment(tokens: list[Token], command: str, name: str) -> int | None:
    """The index of the first `\\begin{name}` or `\\end{name}`, which is four tokens long."""
    for index, token in enumerate(tokens[:-3]):
        if token.text == command and token.kind == "command" and tokens[index + 2].text == name:
            return index
    return None


def _without_document_wrapper(tokens: list[Token]) -> list[Token]:
    """An included file may be a document of its own, whose end is not the paper's."""
    if not any(token.text == "\\documentclass" for token in tokens[:200]):
        return tokens
    start, end = find_environment(tokens, "\\begin", "document"), find_environment(tokens, "\\end", "document")
    wrapped = any(token.text in ("standalone", "subfiles") for token in tokens[:200])
    return tokens[start + 4 : end] if wrapped and start is not None else tokens


def _starts_word(token: Token) -> bool:
    if token.kind == "command":
        return token.text[1:].isalpha() and not token.text.startswith("\\footnote")
    return token.text[:1] not in ",.'/?;:!~-)]{}"
