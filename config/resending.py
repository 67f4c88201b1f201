"""Idempotent forms: a form that is sent twice is processed once, and gets the same response.

Each rendering of a page has its own CSRF token, so the same fields with the same token are a double
click or a reload. A response may contain a key or a session, so it is stored encrypted, with a
secret that is derived from the form and is not stored.
"""

import asyncio
import hashlib
import json
from base64 import urlsafe_b64encode
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import NoReturn

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import InterfaceError, OperationalError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from config.errors import database_refusal, page_response
from config.middleware import is_form
from config.models import SentForm
from games.api.waiter import RequestWaiter, RunAgain, waiter_of
from players.common.refusals import Unavailable

KEPT_FOR = timedelta(hours=1)
TIMEOUT = timedelta(seconds=20)
"""How long a repeated submission waits for the first one's response."""
POLL_SECONDS = 0.2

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

    def earlier_answer(self, waiter: RequestWaiter) -> HttpResponseBase | None:
        """The response to an earlier submission of this form, if there is one.

        On None, process the form and then call `keep` or `forget`.
        """
        if not (earlier := self._claim()):
            return None
        if earlier.answer:
            return self._restored(bytes(earlier.answer))
        if timezone.now() - earlier.at > TIMEOUT:
            raise Unavailable(
                "This form was sent before, and no answer came. "
                "Open the page again to see whether it took effect."
            )
        return waiter.defer(partial(self._wait_for_earlier, waiter))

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

    async def _wait_for_earlier(self, waiter: RequestWaiter) -> NoReturn:
        """Wait, without a thread, until the earlier submission has ended or taken too long."""
        while await waiter.run(self._is_under_way):
            await asyncio.sleep(POLL_SECONDS)
        raise RunAgain

    def _is_under_way(self) -> bool:
        with suppress(InterfaceError, OperationalError):  # The next run reports the outage.
            return self._row.filter(answer=None, at__gte=timezone.now() - TIMEOUT).exists()
        return False

    @transaction.atomic
    def _claim(self) -> SentForm | None:
        """Return the earlier submission of this form, or else record this one and return None."""
        fields = {"form": self.form, "at": timezone.now(), "answer": None}
        row, is_first = SentForm.objects.select_for_update().get_or_create(fields, page=self.page)
        if not is_first and row.form == self.form:
            return row
        SentForm.objects.filter(page=self.page).update(**fields)
        return None

    def _restored(self, encrypted: bytes) -> HttpResponse | None:
        """Rebuild the stored response.

        Returns None once the session has ended, so that the browser's next user cannot see it.
        """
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
    """Answers a repeated form with its stored response.

    It must come before the session and CSRF middleware, so that it sees the cookies they set.
    """

    def process_view(self, request: HttpRequest, *_view: object) -> HttpResponseBase | None:
        if not is_form(request) or not (token := request.POST.get("csrfmiddlewaretoken")):
            return None
        posted = PostedForm(request, token)
        try:
            if answer := posted.earlier_answer(waiter_of(request)):
                return answer
        except Unavailable as refusal:
            return page_response(request, refusal)
        except (InterfaceError, OperationalError) as error:
            return page_response(request, database_refusal(error))
        request.META[POSTED_FORM] = posted
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Store a successful response: a redirect, or one with a secret. Others can be retried."""
        if posted := request.META.get(POSTED_FORM):
            with suppress(InterfaceError, OperationalError):  # The response must still be sent.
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
