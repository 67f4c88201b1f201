from django.contrib.auth.decorators import login_not_required
from django.urls import path

from tournaments.pages import erasure, matches, series, taking_part, views
from tournaments.pages.competitions import hand_in as members_hand_in
from tournaments.pages.competitions import joining, teams
from tournaments.pages.competitions import views as competitions
from tournaments.pages.uploads import guide, hand_in, versions

urlpatterns = [
    path("matches/", matches.all_matches, name="matches"),
    path("players/<slug:name>/matches/", matches.of_player, name="player-matches"),
    path("players/<slug:name>/series/", series.start, name="series"),
    path("tournaments/", views.all_tournaments, name="tournaments"),
    path("tournaments/<uuid:id>/", views.show, name="tournament"),
    path("tournaments/<uuid:id>/matches/", matches.of_tournament, name="tournament-matches"),
    path("tournaments/<uuid:id>/enter/", taking_part.enter, name="enter"),
    path("tournaments/<uuid:id>/withdraw/<slug:name>/", taking_part.withdraw, name="withdraw"),
    path("competitions/", competitions.all_competitions, name="competitions"),
    path("competitions/<uuid:id>/", competitions.show, name="competition"),
    path("competitions/<uuid:id>/matches/", matches.of_tournament, name="competition-matches"),
    path("competitions/<uuid:id>/hand-in/", members_hand_in.hand_in, name="competition-hand-in"),
    path(
        "competitions/<uuid:id>/use/<int:number>/",
        members_hand_in.use_version,
        name="competition-use-version",
    ),
    path("competitions/<uuid:id>/name/", joining.rename, name="competition-name"),
    path("competitions/<uuid:id>/team/", teams.join, name="join-team"),
    path("competitions/<uuid:id>/team/leave/", teams.leave, name="leave-team"),
    path(
        "competitions/<uuid:id>/baseline/",
        members_hand_in.hand_in_baseline,
        name="competition-baseline",
    ),
    path("account/erase/", erasure.erase_account, name="erase-account"),
    path("join/<slug:code>/", joining.join, name="join-competition"),
    path("guide/", login_not_required(guide.guide), name="guide"),
    path("hand-in/", hand_in.hand_in, name="hand-in"),
    path("players/<slug:name>/versions/", versions.show, name="versions"),
    path("players/<slug:name>/versions/<int:number>/use/", versions.activate, name="use-version"),
]
