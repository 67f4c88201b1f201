from django.urls import path

from games.pages import games, match, replay, seek

urlpatterns = [
    path("games/<slug:game>/rules/", games.rules, name="rules"),
    path("games/<slug:game>/leaderboard/", games.show_leaderboard, name="leaderboard"),
    path("games/<slug:game>/ladder/", games.show_leaderboard),  # its address up to 0.5.0
    path("games/<slug:game>/play/", games.play, name="play"),
    path("games/<slug:game>/play/<uuid:again>/", games.play, name="play-again"),
    path("seeks/<uuid:id>/", seek.show, name="seek"),
    path("matches/<uuid:id>/", match.show, name="match"),
    path("matches/<uuid:id>/join/", match.join, name="join"),
    path("matches/<uuid:id>/leave/", match.leave, name="leave"),
    path("matches/<uuid:id>/resign/", match.resign, name="resign"),
    path("matches/<uuid:id>/cancel/", match.cancel, name="cancel"),
    path("matches/<uuid:id>/reels/<int:number>/", replay.frames, name="frames"),
    path("matches/<uuid:id>/views/<int:first>/", replay.views, name="views"),
]
