from django.urls import path

from tournaments.pages import views

urlpatterns = [
    path("tournaments/", views.all_tournaments, name="tournaments"),
    path("tournaments/<uuid:id>/", views.show, name="tournament"),
    path("tournaments/<uuid:id>/matches/", views.matches, name="tournament-matches"),
]
