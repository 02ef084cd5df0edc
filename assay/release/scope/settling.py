"""Settles the scope: pins the release, then seeks its papers and its predecessor side by side."""

from collections.abc import Callable, Sequence

from assay.context import Context
from assay.documents.model import Document
from assay.documents.papers import load_paper
from assay.documents.reader import read_document
from assay.errors import FetchError, NotFoundError, UsageError
from assay.release.lineage import Lineage, trace_lineage
from assay.release.lineage.kinship import days_between
from assay.release.papers.hunt import PaperHunt, same_paper
from assay.release.papers.leads import looks_like_report
from assay.release.papers.ownership import DAYS_BEFORE
from assay.release.repos import Repo, pin_repo
from assay.release.scope.model import Scope, Step
from assay.sources.model_ids import ModelRef, parse_model_ref
from assay.sources.source import Source
from assay.threads import meanwhile


def pin_release(context: Context, typed: str, *, has_paper: bool = False) -> Repo:
    """Cheap, and raises what the user can act on: a bad id, a closed repo, or one with nothing in it."""
    repo = pin_repo(context.fetcher.unrestricted, parse_model_ref(typed))
    has_paper = has_paper or any(tag.startswith("arxiv:") for tag in repo.tags)
    if not (repo.card or repo.config or has_paper or any(looks_like_report(path, repo) for path in repo.files)):
        causes = [note for note in repo.notes if note.startswith("Cannot read")]
        cause = causes[0] if causes else "It has no card text, no config and no paper. Give one with --paper."
        raise NotFoundError(f"There is nothing to report on in {repo.id}. {cause}")
    return repo


def settle_scope(
    context: Context,
    model: str | Repo,
    predecessor: str | None = None,
    papers: Sequence[str] = (),
    *,
    with_papers: bool = True,
) -> Scope:
    """`model` is as typed, or already pinned. Without papers, only the Hub is asked."""
    release = model if isinstance(model, Repo) else pin_release(context, model, has_paper=bool(papers))
    scope = Scope(release=release, named_predecessor=predecessor, named_papers=list(papers))
    return _settle(context, scope, {"papers", "predecessor"}, with_papers)


def mend_scope(context: Context, scope: Scope) -> Scope:
    """Does the failed steps again. Whatever was pinned keeps its revision."""
    return _settle(context, scope.model_copy(deep=True), set(scope.failures), with_papers=True)


def _settle(context: Context, scope: Scope, steps: set[Step], with_papers: bool) -> Scope:
    scope.declare(context.fetcher)

    def attempt(step: Step, work: Callable[[], None]) -> None:
        if step not in steps or (step == "papers" and not with_papers):
            return
        scope.failures.pop(step, None)
        try:
            work()
        except FetchError as error:
            scope.failures[step] = str(error)

    def papers_when_found() -> list[Document]:
        wait_for_papers()
        return [read_document(context.store, source) for source in scope.papers]

    if "papers" in steps and scope.predecessor is None:
        steps.add("predecessor")  # a paper may name the predecessor that nothing else did
    wait_for_papers = meanwhile(lambda: attempt("papers", lambda: _find_papers(context, scope)))
    try:
        attempt("predecessor", lambda: _find_predecessor(context, scope, papers_when_found, with_papers))
    finally:
        wait_for_papers()
    _part_shared_papers(scope)
    scope.failures, scope.step_notes = dict(sorted(scope.failures.items())), dict(sorted(scope.step_notes.items()))
    return scope


def _find_papers(context: Context, scope: Scope) -> None:
    given: list[Source] = []
    for typed in scope.named_papers:
        source, _ = load_paper(context.fetcher.unrestricted, typed)
        given += [] if any(same_paper(source, paper) for paper in given) else [source]
    hunt = PaperHunt(context.fetcher, scope.release, given).run()
    scope.papers, scope.step_notes["papers"] = hunt.papers, hunt.notes
    if hunt.failure:
        raise FetchError(hunt.failure)


def _find_predecessor(context: Context, scope: Scope, papers: Callable[[], list[Document]], with_papers: bool) -> None:
    if scope.predecessor is None:
        scope.lineage = (
            scope.lineage if scope.lineage.chosen else Lineage(reason="The predecessor could not be checked.")
        )
        _pin_predecessor(context, scope, papers)
    if scope.predecessor and with_papers:
        hunt = PaperHunt(context.fetcher, scope.predecessor, [], most=1).run()
        scope.predecessor_papers, scope.step_notes["predecessor"] = hunt.papers, hunt.notes
        if hunt.failure:
            raise FetchError(hunt.failure)


def _pin_predecessor(context: Context, scope: Scope, papers: Callable[[], list[Document]]) -> None:
    if scope.named_predecessor:
        named = pin_repo(context.fetcher.unrestricted, parse_model_ref(scope.named_predecessor), allow_gated=True)
        if (named.id, named.revision, named.folder) == (scope.release.id, scope.release.revision, scope.release.folder):
            raise UsageError(f"{named.id} cannot be its own predecessor. Name an earlier model or revision.")
        scope.lineage, scope.predecessor = trace_lineage(context, scope.release, named), named
        return
    if scope.lineage.chosen is None:
        scope.lineage = trace_lineage(context, scope.release, papers=papers)
    if scope.lineage.chosen:
        try:
            scope.predecessor = pin_repo(context.fetcher, ModelRef(scope.lineage.chosen), allow_gated=True)
        except NotFoundError as error:
            scope.step_notes["predecessor"] = [f"The predecessor could not be opened. {error}"]


def _part_shared_papers(scope: Scope) -> None:
    """An update often cites the report of the release before it. Read as its own, all in it would look new."""
    for shared in list(scope.predecessor_papers):
        for own in [paper for paper in scope.papers if same_paper(paper, shared)]:
            is_named = scope.papers.index(own) < len(scope.named_papers)
            if not is_named and (days_between(own.published, scope.release.created) or 0) > DAYS_BEFORE:
                scope.papers.remove(own)
                note = f"{scope.release.id} cites its predecessor's report, which is older than this release."
                scope.step_notes.setdefault("papers", []).append(note)
            elif shared in scope.predecessor_papers:
                scope.predecessor_papers.remove(shared)
