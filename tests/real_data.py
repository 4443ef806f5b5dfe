"""Real lists and captured replies, kept beside the checkout because they may not be redistributed."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_real_data = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")
