from importlib import import_module

from django.contrib import admin
from django.contrib.auth.models import Group

from players.admin.accounts import AccountAdmin
from players.admin.events import AccountEventAdmin
from players.admin.keys import KeyAdmin
from players.admin.players import PlayerAdmin
from players.models import Account, AccountEvent, Key, Player

import_module("django.contrib.auth.admin")  # which registers the groups that we do not use
admin.site.unregister(Group)
admin.site.register(Account, AccountAdmin)
admin.site.register(AccountEvent, AccountEventAdmin)
admin.site.register(Key, KeyAdmin)
admin.site.register(Player, PlayerAdmin)
