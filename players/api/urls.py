from django.urls import path

from players.api import accounts, players

urlpatterns = [
    path("keys/", accounts.Keys.as_view()),
    path("keys/<int:id>/", accounts.KeyDetail.as_view()),
    path("players/", players.Players.as_view()),
    path("players/<slug:name>/", players.PlayerDetail.as_view()),
    path("players/<slug:name>/key/", players.PlayerKey.as_view()),
]
