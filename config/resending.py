"""A form that is sent twice is carried out once, and gets the same answer both times.

Each showing of a page has a CSRF token of its own, so the same fields with the same token are a
double click or a reload. An answer may hold a key or a session, so it is stored encrypted, with a
secret that is made from the form and is not stored.
"""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from contextlib import suppress
from datetime import timedelta

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import InterfaceError, OperationalError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from config.errors import database_refusal, page_response
from config.middleware import is_form
from config.models import SentForm
from players.common.refusals import Unavailable

KEPT_FOR = timedelta(hours=1)
TIMEOUT = timedelta(seconds=20)
"""How long a repeat waits for the first answer."""

POSTED_FORM = "kortbord.posted_form"


class PostedForm:
    def __init__(self, request: HttpRequest, token: str) -> None:
        files = [
            (field, file.name, _digest(file))
            for field, sent in request.FILES.lists()
            for file in sent
        ]
        form = json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])
        self.page, self.form = _sign("page", token).hex(), _sign("form", form).hex()
        self._row = SentForm.objects.filter(page=self.page, form=self.form)
        self._cipher = Fernet(urlsafe_b64encode(_sign("answer", form)))
        self._session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        self._user = request.user

    def earlier_answer(self) -> HttpResponse | None:
        """None if it is to be carried out now. Its answer must then be kept or forgotten."""
        while earlier := self._claim():
            if earlier.answer:
                return self._restored(bytes(earlier.answer))
            if timezone.now() - earlier.at > TIMEOUT:
                raise Unavailable(
                    "This form was sent before, and no answer came. "
                    "Open the page again to see whether it took effect."
                )
            time.sleep(0.1)
        return None

    def keep(self, response: HttpResponse) -> None:
        begun = response.cookies.get(settings.SESSION_COOKIE_NAME)
        answer = {
            "sessions": [self._session, begun.value if begun else self._session],
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "text": response.text,
        }
        self._row.update(answer=self._cipher.encrypt(json.dumps(answer).encode()))

    def forget(self) -> None:
        self._row.delete()

    @transaction.atomic
    def _claim(self) -> SentForm | None:
        """The earlier sending of this form, or else None, having noted this one."""
        fields = {"form": self.form, "at": timezone.now(), "answer": None}
        row, is_first = SentForm.objects.select_for_update().get_or_create(fields, page=self.page)
        if not is_first and row.form == self.form:
            return row
        SentForm.objects.filter(page=self.page).update(**fields)
        return None

    def _restored(self, encrypted: bytes) -> HttpResponse | None:
        """None once the session has ended, as the next person at that browser must not see it."""
        answer = json.loads(self._cipher.decrypt(encrypted))
        if self._session not in answer["sessions"]:
            return None
        headers = answer["headers"]
        if "Location" in headers:
            response: HttpResponse = HttpResponseRedirect(headers["Location"], headers=headers)
        elif self._user.is_authenticated:
            response = HttpResponse(answer["text"], headers=headers)
        else:
            return None
        for cookie in answer["cookies"]:
            response.cookies.load(cookie)
        return response


class ResentForms(MiddlewareMixin):
    """It stands outside the session and CSRF middleware, so that it sees the cookies they set."""

    def process_view(self, request: HttpRequest, *_view: object) -> HttpResponse | None:
        if not is_form(request) or not (token := request.POST.get("csrfmiddlewaretoken")):
            return None
        posted = PostedForm(request, token)
        try:
            if answer := posted.earlier_answer():
                return answer
        except Unavailable as refusal:
            return page_response(request, refusal)
        except (InterfaceError, OperationalError) as error:
            return page_response(request, database_refusal(error))
        request.META[POSTED_FORM] = posted
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """What succeeds redirects, or shows a secret. Anything else may be tried again."""
        if posted := request.META.get(POSTED_FORM):
            with suppress(InterfaceError, OperationalError):  # The answer must still go out.
                if "Location" in response or getattr(response, "shows_a_secret", False):
                    posted.keep(response)
                else:
                    posted.forget()
        return response


def forget_old() -> None:
    SentForm.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()


def _sign(purpose: str, text: str) -> bytes:
    return salted_hmac(f"{__name__}.{purpose}", text, algorithm="sha256").digest()


def _digest(file: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
