"""The macros that a paper defines: reading a definition, and replacing a call with its body."""

import re
from dataclasses import dataclass

from assay.documents.latex.tokens import Stream, Token, is_mark, source_of, tokenize

_EQUALS = re.compile("=")
_SPECIFIED = re.compile(r"[mo]|O\{([^{}]*)\}")


@dataclass(frozen=True)
class Parameter:
    default: list[Token] | None = None
    """Makes it optional."""
    end: str = ""
    """The token that ends it, for `\\def`."""


@dataclass(frozen=True)
class Macro:
    body: list[Token]
    parameters: tuple[Parameter, ...] = ()
    suffix: str = ""
    """What must follow the name, as in `\\def\\name/{...}`."""

    def expand(self, call: Token, stream: Stream) -> list[Token]:
        """Takes the arguments from the stream. The body is placed where the call stands."""
        if self.suffix:
            stream.drop(re.compile(re.escape(self.suffix)))
        arguments = [_argument(parameter, stream) for parameter in self.parameters]
        tokens: list[Token] = []
        for token in self.body:
            text = token.text
            if token.kind == "parameter" and len(text) == 2:
                tokens += arguments[int(text[1]) - 1] if int(text[1]) <= len(arguments) else []
            else:
                text = text[1:] if token.kind == "parameter" else text
                tokens.append(Token(token.kind, text, call.file, call.line, call.depth + 1))
        return tokens

    @property
    def is_machinery(self) -> bool:
        """It uses LaTeX's internals, so it does layout, and expanding it would print noise."""
        return any(token.kind == "command" and "@" in token.text and len(token.text) > 2 for token in self.body)


Definitions = dict[str, Macro]
"""By command name. An environment's two ends are `\\begin{name}` and `\\end{name}`."""


def _argument(parameter: Parameter, stream: Stream) -> list[Token]:
    if parameter.default is not None:
        given = stream.option()
        return parameter.default if given is None else given
    return (stream.until(parameter.end) or []) if parameter.end else stream.argument()


def _counted_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = source_of(stream.option() or [])
    default = stream.option()
    number = int(count) if count in set("123456789") else 0
    return tuple(Parameter(default if index == 0 else None) for index in range(number))


def _command(stream: Stream) -> Definitions:
    stream.accept("*")
    name, parameters = stream.word(), _counted_parameters(stream)
    return {name: Macro(stream.argument(), parameters)}


def _environment(stream: Stream) -> Definitions:
    stream.accept("*")
    name, parameters = stream.word(), _counted_parameters(stream)
    return {f"\\begin{{{name}}}": Macro(stream.argument(), parameters), f"\\end{{{name}}}": Macro(stream.argument())}


def _document_command(stream: Stream) -> Definitions:
    name, specification = stream.word(), stream.word()
    parameters = tuple(
        Parameter(None if match[0] == "m" else tokenize(match[1] or "")) for match in _SPECIFIED.finditer(specification)
    )
    return {name: Macro(stream.argument(), parameters)}


def _primitive(stream: Stream) -> Definitions:
    name = stream.word()
    parameters: list[Parameter] = []
    suffix = ""
    while stream and not is_mark(token := stream.take(), "{"):
        if token.kind == "parameter":
            parameters.append(Parameter())
        elif parameters:
            parameters[-1] = Parameter(end=parameters[-1].end or token.text.strip())
        else:
            suffix += token.text.strip()
    return {name: Macro(stream.group(), tuple(parameters), suffix)}


def _operator(stream: Stream) -> Definitions:
    star = "*" if stream.accept("*") else ""
    name = stream.word()
    return {name: Macro(tokenize(f"\\operatorname{star}{{{stream.word()}}}"))}


def _delimiter(stream: Stream) -> Definitions:
    name, left, right = stream.word(), stream.word(), stream.word()
    return {name: Macro(tokenize(f"\\left{left} #1 \\right{right}"), (Parameter(),))}


def read_let(stream: Stream) -> tuple[str, list[Token]]:
    """The new name, and what it stands for."""
    name = stream.word()
    stream.skip_spaces()
    stream.drop(_EQUALS)
    return name, stream.argument()


DEFINERS = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\providecommand"), _command),
    **dict.fromkeys(("\\DeclareRobustCommand", "\\newrobustcmd"), _command),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _environment),
    **dict.fromkeys(("\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareDocumentCommand"), _document_command),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _primitive),
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiter,
}
