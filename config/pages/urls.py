from django.urls import include, path

from config.pages import home, player
from games.api.reviews import MatchReview

urlpatterns = [
    path("", home.home, name="home"),
    path("players/", player.playable, name="players"),
    path("players/<slug:name>/", player.show, name="player"),
    path("matches/<uuid:id>/review/", MatchReview.as_view(), name="review"),
    path("", include("players.pages.urls")),
    path("", include("games.pages.urls")),
    path("", include("tournaments.pages.urls")),
]
