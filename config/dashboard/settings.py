from typing import Any

UNFOLD: dict[str, Any] = {"SITE_TITLE": "Kortbord", "SITE_HEADER": "Kortbord"}
