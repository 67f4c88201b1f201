from django.urls import path

from tournaments.api import views

urlpatterns = [
    path("tournaments/", views.Tournaments.as_view()),
    path("tournaments/<uuid:id>/", views.TournamentDetail.as_view()),
    path("tournaments/<uuid:id>/standings/", views.Standings.as_view()),
    path("tournaments/<uuid:id>/entries/", views.Entries.as_view()),
    path("tournaments/<uuid:id>/start/", views.Start.as_view()),
    path("tournaments/<uuid:id>/cancel/", views.Cancel.as_view()),
]
