from django.urls import path

from tournaments.pages import matches, taking_part, views
from tournaments.pages.competitions import hand_in, joining
from tournaments.pages.competitions import views as competitions

urlpatterns = [
    path("matches/", matches.all_matches, name="matches"),
    path("players/<slug:name>/matches/", matches.of_player, name="player-matches"),
    path("tournaments/", views.all_tournaments, name="tournaments"),
    path("tournaments/<uuid:id>/", views.show, name="tournament"),
    path("tournaments/<uuid:id>/matches/", matches.of_tournament, name="tournament-matches"),
    path("tournaments/<uuid:id>/enter/", taking_part.enter, name="enter"),
    path("tournaments/<uuid:id>/withdraw/<slug:name>/", taking_part.withdraw, name="withdraw"),
    path("competitions/", competitions.all_competitions, name="competitions"),
    path("competitions/<uuid:id>/", competitions.show, name="competition"),
    path("competitions/<uuid:id>/matches/", matches.of_tournament, name="competition-matches"),
    path("competitions/<uuid:id>/hand-in/", hand_in.hand_in, name="competition-hand-in"),
    path("competitions/<uuid:id>/name/", joining.rename, name="competition-name"),
    path("join/<slug:code>/", joining.join, name="join-competition"),
]
