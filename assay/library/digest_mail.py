"""The digest by email: all of it in the body, and with its sources in the PDF."""

from pathlib import Path
from tempfile import TemporaryDirectory

from assay.evidence.model import Claim
from assay.evidence.report import Block, Paragraph, ReportSection
from assay.library.digest import Digest
from assay.library.digest_page import digest_report
from assay.mail.letter import compose
from assay.mail.smtp import account_from, checked_address, connected
from assay.render.pdf import to_pdf
from assay.settings import Settings


def mail_digest(settings: Settings, digest: Digest, address: str) -> None:
    account, address, report = account_from(settings), checked_address(address), digest_report(digest)
    blocks: list[Block] = list(report.sections[0].blocks)
    for section in report.sections[1:]:
        blocks += [Paragraph(claims=[Claim(text=section.title)]), *section.blocks]
    letter = report.model_copy(update={"sections": [ReportSection(title="", blocks=blocks)]})
    with TemporaryDirectory() as folder:
        pdf = Path(folder) / "digest.pdf"
        pdf.write_bytes(to_pdf(report))
        message = compose(letter, pdf, account.sender, address)
    with connected(account) as server:
        server.sendmail(account.sender, [address], message.as_bytes())
