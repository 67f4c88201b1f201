from django.urls import path

from games.api import games, matches, moves, play, polls, ratings, seeks

urlpatterns = [
    path("moves/", moves.Moves.as_view()),
    path("turns/", polls.Turns.as_view()),
    path("play/", play.Handshake.as_view()),
    path("games/", games.Games.as_view()),
    path("games/<slug:game>/", games.GameDetail.as_view()),
    path("games/<slug:game>/kit.zip/", games.GameKit.as_view(), name="game-kit"),
    path("games/<slug:game>/leaderboard/", ratings.GameLeaderboard.as_view()),
    path("matches/", matches.Matches.as_view()),
    path("matches/<uuid:id>/", matches.MatchDetail.as_view()),
    path("matches/<uuid:id>/join/", matches.Join.as_view()),
    path("matches/<uuid:id>/leave/", matches.Leave.as_view()),
    path("matches/<uuid:id>/cancel/", matches.Cancel.as_view()),
    path("matches/<uuid:id>/record/", matches.MatchRecord.as_view()),
    path("matches/<uuid:id>/moves/", moves.MatchMoves.as_view()),
    path("matches/<uuid:id>/resign/", moves.Resign.as_view()),
    path("matches/<uuid:id>/events/", polls.Events.as_view()),
    path("seeks/", seeks.Seeks.as_view()),
    path("seeks/<uuid:id>/", seeks.SeekDetail.as_view()),
    path("players/<slug:name>/ratings/", ratings.RatingHistory.as_view()),
]
