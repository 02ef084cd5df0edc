"""The message. Its body is the report's first section, as text and as HTML that loads nothing."""

from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment

from assay.evidence.inline import plain
from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Grid, Notice, Quotation, Report, claim_groups
from assay.render.bibliography import GRADE_MARKS


def compose(report: Report, pdf: Path, sender: str, recipient: str, *, attach: bool = True) -> EmailMessage:
    closing = "The attached PDF gives the source of every figure."
    closing = closing if attach else f"The PDF is too large for the mail server. It is {pdf}."
    title, subtitle = plain(report.title), plain(report.subtitle)
    blocks = [(block.type, rows) for block in report.sections[0].blocks if (rows := _rows(block))]
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["Subject"], message["From"], message["To"] = title, sender, recipient
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=sender.rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    paragraphs = ["\n".join(": ".join(row) for row in rows) for _, rows in blocks]
    message.set_content("\n\n".join([f"{title}\n{subtitle}", *paragraphs, closing]))
    page = Environment(autoescape=True).from_string(files(__package__).joinpath("letter.html").read_text("utf-8"))
    html = page.render(title=title, subtitle=subtitle, byline=plain(report.byline), blocks=blocks, closing=closing)
    message.add_alternative(html, subtype="html")
    if attach:
        message.add_attachment(pdf.read_bytes(), maintype="application", subtype="pdf", filename=pdf.name)
    return message


def _rows(block: Block) -> list[list[str]]:
    """A block as lines of plain cells. Pictures, formulas and code are left to the PDF."""
    match block:
        case Grid():
            header = [block.header] * (block.layout == "table")
            return [[*map(plain, row)] for row in [*header, *([e.text for e in row] for row in block.rows)]]
        case Notice():
            return [[plain(block.text)]]
        case Quotation():
            return [[f"“{plain(block.text)}”"]]
    bullet = "• " * isinstance(block, Bullets)
    return [[bullet + " ".join(map(_sentence, group))] for group in claim_groups(block) if group]


def _sentence(claim: Claim) -> str:
    mark = GRADE_MARKS.get(claim.grade)
    return plain(claim.text) + f" ({mark})" * bool(mark)
