"""LiteLLM, imported with its own downloads off. It serves both the models and web search."""

import os
import threading
import warnings
from typing import Any

_importing = threading.Lock()


def load_litellm() -> Any:
    """Takes seconds, so it is done on first use."""
    with _importing:
        os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
        os.environ.setdefault("LITELLM_LOG", "CRITICAL")
        warnings.filterwarnings("ignore", ".*`ReadOnly` qualifier")  # Pydantic's, on the first call to Gemini
        import litellm

        litellm.suppress_debug_info = True
        return litellm
