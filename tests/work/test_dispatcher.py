from config.web.listener import WakeupDispatcher
from games.models import Wakeup


class Woken(list):
    def wake(self, topics, turns=None):
        self.extend(topics)

    def wake_all(self):
        pass


def test_each_wakeup_is_delivered_once_in_whatever_order_it_is_seen(db):
    start = Wakeup.objects.create(topics="").pk
    dispatcher = WakeupDispatcher(woken := Woken())

    Wakeup.objects.create(pk=start + 2, topics="lost-copy")
    Wakeup.objects.create(pk=start + 3, topics="copy-first")
    dispatcher.relay(start + 3, "copy-first")
    Wakeup.objects.create(pk=start + 4, topics="row-first")
    dispatcher.read_table()
    dispatcher.relay(start + 4, "row-first")
    Wakeup.objects.create(pk=start + 1, topics="late-commit")
    dispatcher.read_table()
    dispatcher.read_table()

    assert woken == ["copy-first", "lost-copy", "row-first", "late-commit"]


def test_another_servers_copies_hide_no_wakeup(db):
    start = Wakeup.objects.create(topics="").pk
    dispatcher = WakeupDispatcher(woken := Woken())

    dispatcher.relay(start + 1, "theirs")
    dispatcher.relay(start + 5000, "theirs")
    Wakeup.objects.create(pk=start + 1, topics="same-id")
    dispatcher.read_table()
    Wakeup.objects.create(pk=start + 2, topics="lower-id")
    dispatcher.relay(start + 2, "lower-id")
    dispatcher.read_table()

    assert woken == ["theirs", "theirs", "same-id", "lower-id"]
