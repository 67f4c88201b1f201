from config.web.listener import Inbox
from games.models import Wakeup


class Woken(list):
    def wake(self, topics, turns=None):
        self.extend(topics)

    def wake_all(self):
        pass


def test_each_wakeup_is_delivered_once_in_whatever_order_it_is_seen(db):
    start = Wakeup.objects.create(topics="").pk
    inbox = Inbox(woken := Woken())

    Wakeup.objects.create(pk=start + 2, topics="lost-copy")
    Wakeup.objects.create(pk=start + 3, topics="copy-first")
    inbox.relay(start + 3, "copy-first")
    Wakeup.objects.create(pk=start + 4, topics="row-first")
    inbox.read_table()
    inbox.relay(start + 4, "row-first")
    Wakeup.objects.create(pk=start + 1, topics="late-commit")
    inbox.read_table()
    inbox.read_table()

    assert woken == ["copy-first", "lost-copy", "row-first", "late-commit"]


def test_another_servers_copies_hide_no_wakeup(db):
    start = Wakeup.objects.create(topics="").pk
    inbox = Inbox(woken := Woken())

    inbox.relay(start + 1, "theirs")
    inbox.relay(start + 5000, "theirs")
    Wakeup.objects.create(pk=start + 1, topics="same-id")
    inbox.read_table()
    Wakeup.objects.create(pk=start + 2, topics="lower-id")
    inbox.relay(start + 2, "lower-id")
    inbox.read_table()

    assert woken == ["theirs", "theirs", "same-id", "lower-id"]
