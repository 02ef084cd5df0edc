"""What the writer of one section is asked for, and shown."""

import tomllib
from importlib.resources import files

from assay.evidence.excerpts import noted
from assay.evidence.ids import parse_id
from assay.evidence.lookup import Lookup
from assay.xray.outline import Planned
from assay.xray.reader.adaptation import ROUTES
from assay.xray.subject import Subject

ROLES: dict[str, str] = tomllib.loads((files("assay.xray") / "prompts" / "roles.toml").read_text("utf-8"))
LEADS = 8


def brief_for(subject: Subject, section: Planned) -> str:
    lines = [f"Write the section “{section.title}”, in about {section.words} words of paragraphs."]
    if section.is_reminder:
        lines.append(ROLES["reminder"])
    else:
        lines += [section.brief, ROLES[section.role].strip()]
    if section.concepts:
        lines.append(f"Its concepts: {'; '.join(section.concepts)}.")
    for concept, passage in section.lost_at.items():
        lines.append(f"The reader was lost on “{concept}”, at the words “{passage}”. Do not explain it that way again.")
    if section.lost_at:
        lines.append(f"Take another route: {ROUTES[section.route]}.")
    if section.reminders:
        lines.append(f"The reader already understands {'; '.join(section.reminders)}: a one-line reminder is enough.")
    if section.trimmed:
        lines.append(f"The reader finds these kinds of passage too long: {', '.join(section.trimmed)}.")
        lines.append("Write at most one short paragraph of each.")
    if subject.code_claims:
        lines.append("Findings in the code follow. Where they differ from the paper, go by the code and say so.")
        lines += map(noted, subject.code_claims)
    return "\n".join(filter(None, lines))


def wanted_evidence(lookup: Lookup, subject: Subject, section: Planned) -> list[str]:
    """The most wanted first."""
    items, sheet = subject.dossier.evidence, subject.sheet
    names = [parse_id(name).whole for name in section.evidence]
    abstracts = [item.id for item in items.values() if item.context.lower() == "abstract"]
    if sheet and section.role == "audit":
        checks = [row.evidence.id for rows in (sheet.headlines, sheet.gaps) for row in rows]
        mentions = [name for found in sheet.disclosures.values() for name in found]
        tables = [item.id for item in items.values() if item.kind == "table"]
        names = [*abstracts, *checks, *mentions, *names, *tables]
    if sheet and section.role == "origin":
        names += [*abstracts, *sheet.ablations]
    if sheet and section.role == "evidence":
        names += sheet.ablations
    found = lookup.search(" ".join([*section.concepts, section.title, section.brief]), limit=LEADS)
    return [*names, *(item.id for item in found)]
