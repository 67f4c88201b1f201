from django.contrib import admin

from games.models import BotFault, Match
from tournaments.admin.audit import AuditEntryAdmin
from tournaments.admin.competitions import CompetitionAdmin
from tournaments.admin.faults import BotFaultAdmin
from tournaments.admin.matches import MatchAdmin
from tournaments.admin.members import MemberAdmin
from tournaments.admin.tournaments import TournamentAdmin
from tournaments.models import AuditEntry, Competition, Member, Tournament

admin.site.register(AuditEntry, AuditEntryAdmin)
admin.site.register(BotFault, BotFaultAdmin)
admin.site.register(Competition, CompetitionAdmin)
admin.site.register(Match, MatchAdmin)
admin.site.register(Member, MemberAdmin)
admin.site.register(Tournament, TournamentAdmin)
