"""Counts parameters by building each config with Transformers on the meta device. No repo's code is run.

`benchmarks/sizing.py` runs this with a Python that has torch and transformers, and reads the JSON it prints.
"""

import argparse
import json
from importlib import import_module
from pathlib import Path
from typing import Any


def build(config: dict[str, Any]) -> Any:
    torch, transformers = import_module("torch"), import_module("transformers")
    for part in (config, config.get("text_config") or {}):
        part.pop("quantization_config", None)
        part.pop("auto_map", None)
    named = getattr(transformers, (config.get("architectures") or ["-"])[0], None)
    with torch.device("meta"):
        if named:
            return named._from_config(named.config_class.from_dict(config))
        settings = transformers.CONFIG_MAPPING[config["model_type"]].from_dict(config)
        auto = "AutoModelForImageTextToText" if "vision_config" in config else "AutoModelForCausalLM"
        if type(settings) not in getattr(transformers, auto)._model_mapping:
            auto = "AutoModel"
        return getattr(transformers, auto).from_config(settings, trust_remote_code=False)


def counted(config: dict[str, Any]) -> dict[str, Any]:
    """The config, naming the class that was built as a saved one would, and the count or why the build failed."""
    try:
        model = build(json.loads(json.dumps(config), object_hook=decoded))
    except Exception as error:  # each architecture fails in its own way
        return {"config": config, "count": f"{type(error).__name__}: {error}"[:120]}
    named = config | {"architectures": config.get("architectures") or [type(model).__name__]}
    return {"config": named, "count": sum(parameter.numel() for parameter in model.parameters())}


def default_config(model_type: str) -> dict[str, Any] | None:
    """The config that Transformers itself writes for an architecture."""
    try:
        config: dict[str, Any] = json.loads(import_module("transformers").CONFIG_MAPPING[model_type]().to_json_string())
    except Exception:
        return None
    return config


def decoded(entry: dict[str, Any]) -> Any:
    return float(entry["__float__"]) if "__float__" in entry else entry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", help="config files, or model types to build with their defaults")
    found = {}
    for name in parser.parse_args().names:
        if config := json.loads(Path(name).read_bytes()) if name.endswith(".json") else default_config(name):
            found[name] = counted(config)
    print(json.dumps(found))


if __name__ == "__main__":
    main()
