from django.urls import path

from tournaments.api import accounts, faults, results, versions, views

urlpatterns = [
    path("competitions/<uuid:id>/baselines/", versions.Baselines.as_view(), name="baselines-api"),
    path("accounts/", accounts.Accounts.as_view()),
    path("accounts/<str:username>/", accounts.AccountDetail.as_view()),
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
    path("tournaments/<uuid:id>/export.jsonl/", results.TournamentExport.as_view()),
    path("players/<slug:name>/faults/", faults.Faults.as_view()),
    path("players/<slug:name>/versions/", versions.Versions.as_view(), name="versions-api"),
    path("players/<slug:name>/versions/<int:number>/", versions.VersionDetail.as_view()),
    path(
        "players/<slug:name>/versions/<int:number>/source/",
        versions.VersionSource.as_view(),
        name="version-source",
    ),
]
