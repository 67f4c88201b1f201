"""Django settings. Operators set them through the environment; see docs/reference/operating.md."""

from importlib.metadata import version
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from config import environment as env
from config.dashboard import settings as dashboard
from games.pages.drawings import drawing_folders
from games.rules import load_installed_games

# Kortbord

load_installed_games()

OPEN_SIGNUP = env.flag("KORTBORD_OPEN_SIGNUP")
PRIVATE = env.flag("KORTBORD_PRIVATE")
CONTACT = env.text("KORTBORD_CONTACT") or "this server's operator"
BOTS_DIR = env.existing_folder("KORTBORD_BOTS_DIR")
BOT_POOL_BYTES = env.count("KORTBORD_BOT_POOL_MB", 2048) << 20
UPLOADS = env.flag("KORTBORD_UPLOADS")
BOT_RESOLVER = "games.services.bots.resolve"
JOBS = {  # by the name that a job is stored under
    "games.check_version": "tournaments.services.competitions.checking.check_version",
    "games.pair_seeks": "games.services.pairing.pair_seeks",
    "games.play_hosted_seats": "games.services.hosting.play_hosted_seats",
    "games.review_match": "games.services.reviews.review_match",
    "games.unseal": "games.services.seeds.unseal_later",
    "tournaments.advance": "tournaments.services.running.advance",
    "tournaments.advance_competition": "tournaments.services.competitions.running.advance",
    "tournaments.play_batch": "tournaments.services.batches.play_batch",
    "tournaments.purge": "tournaments.services.purging.purge",
    "tournaments.rate_matches": "tournaments.services.ratings.rate_matches",
    "tournaments.sample_moves": "tournaments.services.competitions.similarity.sample_moves",
}
LEASE_SECONDS = env.seconds("KORTBORD_LEASE_SECONDS", 20)
REDIS_URL = env.redis_url()
QUEUE_DIR = None if REDIS_URL else env.queue_folder()
REDIS_PREFIX = env.text("KORTBORD_REDIS_PREFIX") or "kortbord:"
METRICS_TOKEN = env.text("KORTBORD_METRICS_TOKEN")
DOMAIN = env.domain("KORTBORD_DOMAIN")
TRUSTED_PROXIES = env.networks("KORTBORD_TRUSTED_PROXIES")
if DOMAIN and not TRUSTED_PROXIES:
    TRUSTED_PROXIES = ["127.0.0.1", "::1"]
IDLE_SECONDS = env.seconds("KORTBORD_IDLE_SECONDS", 20)
LIMITS = {
    name: env.count(f"KORTBORD_MAX_{name}", default)
    for name, default in {
        "PLAYERS": 1000,
        "OPEN_MATCHES": 2000,
        "BOT_MATCHES": 500,
        "SEEKS": 100,
        "OPEN_TOURNAMENTS": 100,
        "PARKED_POLLS": 256,
        "REQUESTS": 120_000,
        "ANONYMOUS_REQUESTS": 12_000,
        "FAILED_LOGINS": 10,
        "SIGNUPS": 100,
        "UPLOAD_MB": 20,
        "STORAGE_MB": 500,
        "UPLOADS": 60,
    }.items()
}

# Django

SECRET_KEY = env.text("SECRET_KEY") or env.generated_secret_key()
ALLOWED_HOSTS = env.hosts("ALLOWED_HOSTS") or ["localhost", "127.0.0.1", "[::1]"]
if DOMAIN:
    ALLOWED_HOSTS.insert(0, DOMAIN)  # `account reset` puts the first name in its link
DATABASES = {"default": env.database()}
BOT_SETTINGS = env.bot_settings(BOTS_DIR, QUEUE_DIR, DATABASES["default"]["NAME"], ".env")
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "config.urls"
TIME_ZONE = "UTC"
USE_I18N = False

if env.flag("KORTBORD_TLS") or DOMAIN:
    if not TRUSTED_PROXIES:
        raise ImproperlyConfigured(
            "KORTBORD_TLS needs KORTBORD_TRUSTED_PROXIES: the address of the proxy that ends TLS."
        )
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]  # asked for from behind the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

CACHES = {
    "template_fragments": {  # tournaments' results, which can be large
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "fragments",
        "OPTIONS": {"MAX_ENTRIES": 60},
    },
    "default": {  # the OpenAPI schema, and rates when there is no Redis to count them in
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
}

AUTHENTICATION_BACKENDS = ["players.services.logins.ThrottledBackend"]
AUTH_USER_MODEL = "players.Account"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

INSTALLED_APPS = [
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "unfold.apps.BasicAppConfig",
    "config.dashboard.apps.DashboardConfig",  # in place of django.contrib.admin
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "config",
    "tournaments",
    "games",
    "players",
]

MIDDLEWARE = [
    "config.monitoring.requests.count_requests",
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.middleware.normalise_api_path",
    "config.middleware.CommonMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.middleware.PageRefusals",
    "config.resending.ResentForms",
    "config.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "config.web.bodies.admit_large_bodies",
    "config.middleware.explain_sign_in",
    "config.middleware.PrivatePages",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = drawing_folders()
WHITENOISE_USE_FINDERS = True  # straight from the installed packages, with no collectstatic

UNFOLD = dashboard.UNFOLD

_log_level = env.choice("KORTBORD_LOG_LEVEL", "INFO", "WARNING", "ERROR")
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "config.monitoring.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},  # a client's 4xx is no news to an operator
        "django.security": {"level": "CRITICAL"},  # nor are the 400s that it logs as errors
        "games": {"level": _log_level},
        "tournaments": {"level": _log_level},
    },
}

# The API

_origins = env.origins("KORTBORD_CORS_ORIGINS")
CORS_ALLOW_ALL_ORIGINS = "*" in _origins
CORS_ALLOWED_ORIGINS = [origin for origin in _origins if origin != "*"]
CORS_EXPOSE_HEADERS = ["Retry-After"]
CORS_URLS_REGEX = r"^/api/"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "players.api.authentication.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PAGINATION_CLASS": "players.common.api.pagination.Pagination",
    "DEFAULT_PARSER_CLASSES": ["players.common.api.parser.JsonObjectParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "players.common.api.schema.EndpointSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "config.errors.handle_api_error",
    "UNICODE_JSON": False,  # an error may quote input that is not valid Unicode
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Kortbord",
    "DESCRIPTION": "Play LAMA and Idiot, and run bot tournaments and competitions. "
    "[The guide](/guide/) shows how to bring a bot. To try a route here, make a key on "
    "[your account's page](/account/) and give it to Authorize.",
    "VERSION": version("kortbord"),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_PATCH": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SERVE_PERMISSIONS": ["players.api.authentication.SignedInIfPrivate"],
    # A page cannot set the session's cookie, so a box for it in the docs would do nothing.
    "AUTHENTICATION_WHITELIST": ["players.api.authentication.KeyAuthentication"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "POSTPROCESSING_HOOKS": ["games.api.schema.add_game_components"],
}
