"""Keeps generated input from making the server call anything but the stand-ins."""

import json
from contextlib import suppress
from typing import Any

MODEL_PROVIDERS = ("anthropic", "gemini", "openai", "openai-compatible")
# With no `base_url`, each of these has an address of its own on the internet.
HAVE_DEFAULTS = ("anthropic", "gemini", "openai", "meta")


def pin(value: Any, model_url: str, channel_url: str) -> Any:
    """Sets `base_url` in every object that has one or names a provider, at any depth."""
    if isinstance(value, bytes):
        # Raw bytes are meant to be broken JSON, but could parse by chance.
        with suppress(ValueError):
            return json.dumps(pin(json.loads(value), model_url, channel_url)).encode()
    if isinstance(value, list):
        # A parser may read an array as a record's fields in order, where `base_url` has no name.
        return [pin(item, model_url, channel_url) for item in value if item not in HAVE_DEFAULTS]
    if not isinstance(value, dict):
        return value
    pinned = {name: pin(item, model_url, channel_url) for name, item in value.items()}
    if "provider" in value or "base_url" in value:
        pinned["base_url"] = model_url if value.get("provider") in MODEL_PROVIDERS else channel_url
    return pinned
