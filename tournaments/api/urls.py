from django.urls import path

from tournaments.api import results, views

urlpatterns = [
    path("tournaments/", views.Tournaments.as_view()),
    path("tournaments/<uuid:id>/", views.TournamentDetail.as_view()),
    path("tournaments/<uuid:id>/entries/", views.Entries.as_view()),
    path("tournaments/<uuid:id>/entries/<str:player>/", views.EntryDetail.as_view()),
    path("tournaments/<uuid:id>/start/", views.Start.as_view()),
    path("tournaments/<uuid:id>/pause/", views.Pause.as_view()),
    path("tournaments/<uuid:id>/resume/", views.Resume.as_view()),
    path("tournaments/<uuid:id>/cancel/", views.Cancel.as_view()),
    path("tournaments/<uuid:id>/log/", views.AuditLog.as_view()),
    path("tournaments/<uuid:id>/standings/", results.Standings.as_view()),
    path("tournaments/<uuid:id>/standings.csv/", results.StandingsCsv.as_view()),
    path("tournaments/<uuid:id>/export.jsonl/", results.Export.as_view()),
]
