"""django-unfold's settings. This is read before any app is loaded."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse_lazy

LOGO = "/static/site/logo.svg"
GREEN = {  # the public pages' accent, as lightness and chroma
    "50": (97.9, 0.021),
    "100": (95, 0.05),
    "200": (90.5, 0.085),
    "300": (84.5, 0.12),
    "400": (76.5, 0.125),
    "500": (66, 0.125),
    "600": (50, 0.1),
    "700": (45, 0.09),
    "800": (40, 0.08),
    "900": (35, 0.07),
    "950": (26, 0.05),
}


def _is_admin(request: HttpRequest) -> bool:
    return request.user.is_superuser


def _item(title: str, icon: str, url_name: str, **rest: Any) -> dict[str, Any]:
    return {"title": title, "icon": icon, "link": reverse_lazy(url_name), **rest}


def _list(title: str, icon: str, model: str, **rest: Any) -> dict[str, Any]:
    return _item(title, icon, f"admin:{model}_changelist", **rest)


NAVIGATION = [
    [
        _item("Dashboard", "monitoring", "admin:index"),
        _list("Competitions", "school", "tournaments_competition"),
        _list("Members", "badge", "tournaments_member"),
        _list("Tournaments", "trophy", "tournaments_tournament"),
        _list("Matches", "playing_cards", "games_match"),
        _list("Bot faults", "bug_report", "games_botfault"),
        _list("Audit log", "history", "tournaments_auditentry"),
        _list("Accounts", "group", "players_account", permission=_is_admin),
        _list("Account log", "manage_history", "players_accountevent", permission=_is_admin),
        _list("Players", "smart_toy", "players_player", permission=_is_admin),
        _list("Keys", "key", "players_key", permission=_is_admin),
        _list("Jobs", "manufacturing", "games_job", permission=_is_admin),
    ],
    [
        _item("Your players and keys", "person", "account", active=False),
        _item("Public site", "public", "home", active=False),
    ],
]

UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Kortbord",
    "SITE_HEADER": "Kortbord",
    "SITE_ICON": LOGO,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": LOGO}],
    "COLORS": {
        "primary": {
            weight: f"oklch({light}% {chroma} 165)" for weight, (light, chroma) in GREEN.items()
        }
    },
    "STYLES": [
        "/static/dashboard/dashboard.css",
        "/static/dashboard/forms.css",
        "/static/site/warning.css",
    ],
    "SCRIPTS": ["/static/dashboard/keyboard.js", "/static/site/page.js"],
    "DASHBOARD_CALLBACK": "config.dashboard.overview.fill",
    "SIDEBAR": {
        "navigation": [
            {"items": items, "separator": bool(number)} for number, items in enumerate(NAVIGATION)
        ]
    },
}
