from django.urls import path

from games.pages import games, hand_in, match, replay, versions

urlpatterns = [
    path("games/<slug:game>/rules/", games.rules, name="rules"),
    path("games/<slug:game>/play/", games.play, name="play"),
    path("matches/<uuid:id>/", match.show, name="match"),
    path("matches/<uuid:id>/join/", match.join, name="join"),
    path("matches/<uuid:id>/resign/", match.resign, name="resign"),
    path("matches/<uuid:id>/cancel/", match.cancel, name="cancel"),
    path("matches/<uuid:id>/reels/<int:number>/", replay.reel, name="reel"),
    path("hand-in/", hand_in.hand_in, name="hand-in"),
    path("players/<slug:name>/versions/", versions.show, name="versions"),
    path("players/<slug:name>/versions/<int:number>/use/", versions.activate, name="use-version"),
]
