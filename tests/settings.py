"""The real settings, pointed away from anybody's data. DATABASE_URL and REDIS_URL still count."""

import atexit
import os
import shutil
import tempfile
import uuid

HOME = tempfile.mkdtemp(prefix="kortbord-tests-")
atexit.register(shutil.rmtree, HOME, ignore_errors=True)

for name in [name for name in os.environ if name.startswith("KORTBORD_")]:
    del os.environ[name]
os.environ.pop("ALLOWED_HOSTS", None)
os.environ.update(KORTBORD_HOME=HOME, KORTBORD_REDIS_PREFIX=f"test-{uuid.uuid4()}:")

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

WHITENOISE_AUTOREFRESH = True  # or each test client would first index every static file
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because an in-memory database locks in another way than the one that ships.
    DATABASES["default"]["TEST"] = {"NAME": f"{HOME}/test.sqlite3"}
