import os
from datetime import timedelta

import psutil
from django.contrib.sessions.models import Session
from django.utils import timezone

from config import periodic
from games.bots.process.pool import BotPool
from players.common import wakeup_pipes
from tests.support.api import eventually
from tests.support.bots import LoneBot


def test_expired_sessions_and_stale_files_go(db, settings, tmp_path):
    settings.QUEUE_DIR = tmp_path
    for name, days in [("expired", -1), ("current", 1)]:
        Session.objects.create(pk=name, expire_date=timezone.now() + timedelta(days))
    for name in ("old.draft", "old.live.msg", "old.live.pipe", "new.draft"):
        (tmp_path / name).touch()
        if name.startswith("old"):
            os.utime(tmp_path / name, (0, 0))

    periodic.clear_up()
    assert [session.pk for session in Session.objects.all()] == ["current"]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["new.draft", "old.live.pipe"]


def test_a_notification_wakes_every_listener_and_removes_the_dead(tmp_path):
    listeners = [wakeup_pipes.WakeupPipe(tmp_path, "news") for _ in range(2)]
    os.mkfifo(tmp_path / "dead.news.pipe")
    wakeup_pipes.notify(tmp_path, "news")
    for listener in listeners:
        listener.wait(3600)
    assert len(list(tmp_path.iterdir())) == 2


def process_of(pool, folder, name):
    (folder / name).write_text("import os\nopen('pid', 'w').write(str(os.getpid()))\nchoose = id")
    with pool.borrow(name, lambda: LoneBot(folder / name)) as bot:
        bot.start()
        return psutil.Process(int((folder / "pid").read_text()))


def test_a_bot_that_rests_too_long_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr("games.bots.process.pool.IDLE_TIME_PER_START", 0)
    process = process_of(BotPool(1 << 30, idle_seconds=0.1), tmp_path, "bot.py")
    eventually(lambda: not process.is_running())


def test_others_are_kept_until_they_hold_too_much_memory(tmp_path):
    pool = BotPool(most_bytes=1, idle_seconds=3600)
    first = process_of(pool, tmp_path, "first.py")
    assert process_of(pool, tmp_path, "first.py") == first
    second = process_of(pool, tmp_path, "second.py")
    assert (first.is_running(), second.is_running()) == (False, True)
    pool.close()
