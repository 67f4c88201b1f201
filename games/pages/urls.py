from django.urls import path

from games.pages import games, listing, match, replay

urlpatterns = [
    path("games/<slug:game>/rules/", games.rules, name="rules"),
    path("games/<slug:game>/play/", games.play, name="play"),
    path("matches/", listing.all_matches, name="matches"),
    path("matches/<uuid:id>/", match.show, name="match"),
    path("matches/<uuid:id>/join/", match.join, name="join"),
    path("matches/<uuid:id>/resign/", match.resign, name="resign"),
    path("matches/<uuid:id>/cancel/", match.cancel, name="cancel"),
    path("matches/<uuid:id>/reels/<int:number>/", replay.reel, name="reel"),
]
