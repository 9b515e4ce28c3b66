"""The browser snippet. This file lets `importlib.resources` find its bundles, in `dist/`."""

from collections.abc import Sequence
from html import escape

VARIANTS = ("hold", "toggle", "hover", "none")

# Hides content until the script takes over, or for four seconds if it never does.
STYLE = (
    "[data-ct-reveal]:not([data-ct-state]){animation:ct-wait 4s}"
    "@keyframes ct-wait{0%,to{visibility:hidden}}"
)


def embed_markup(url: str, key: str, variants: Sequence[str] = ()) -> str:
    """The two lines to paste into a task page's head. `url` is the collector's address."""
    source = escape(f"{url.rstrip('/')}/crowdtell.js")
    split = f' data-variants="{escape(",".join(variants))}"' if variants else ""
    script = f'<script src="{source}" data-project="{escape(key)}"{split} defer></script>'
    return f"{script}\n<style>{STYLE}</style>"
