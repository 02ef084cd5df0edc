"""What the Hub lists under a watch."""

from assay.errors import NotFoundError
from assay.sources.addresses import HUB
from assay.sources.http import Fetcher, RefusedError, is_json
from assay.sources.hub import Listed, list_models, repo_info
from assay.watch.rules import Rule


def listing(fetcher: Fetcher, rule: Rule) -> list[Listed]:
    """Raises NotFoundError if the rule names an organisation that the Hub does not have."""
    if rule.organisation is None:
        listed = list_models(fetcher, search=rule.search_term)
    else:
        listed = _models_of(fetcher, rule.organisation)
        if not listed and not _has_account(fetcher, rule.organisation):
            raise NotFoundError(
                f"The Hub has no organisation or user {rule.organisation}. "
                "Check the spelling; if it was renamed, watch the new name."
            )
    return [repo for repo in listed if rule.names(repo.id)]


def hub_id_of(fetcher: Fetcher, model_id: str) -> str | None:
    """The Hub redirects a repo's former name. None if the repo is gone."""
    try:
        return repo_info(fetcher, model_id).hub_id
    except NotFoundError:
        return None


def _models_of(fetcher: Fetcher, organisation: str) -> list[Listed]:
    if listed := list_models(fetcher, author=organisation):
        return listed
    # The Hub lists an author only under its exact spelling. Its search ignores case.
    owners = {repo.organisation for repo in list_models(fetcher, search=f"{organisation}/", most=100)}
    spelled = next((owner for owner in owners if owner.lower() == organisation.lower()), None)
    return list_models(fetcher, author=spelled) if spelled else []


def _has_account(fetcher: Fetcher, name: str) -> bool:
    """A lab that has published nothing yet is worth watching."""
    for kind in ("organizations", "users"):
        try:
            fetcher.get(f"{HUB}/api/{kind}/{name}/overview", sound=is_json)
        except RefusedError:
            continue
        return True
    return False
