from django.urls import path

from tournaments.api.competitions import members, results, staff, views

urlpatterns = [
    path("competitions/", views.Competitions.as_view()),
    path("competitions/<uuid:id>/", views.CompetitionDetail.as_view()),
    path("competitions/<uuid:id>/close/", views.Close.as_view()),
    path("competitions/<uuid:id>/finish/", views.Finish.as_view()),
    path("competitions/<uuid:id>/delays/", views.Delays.as_view()),
    path("competitions/<uuid:id>/retry/", views.Retry.as_view()),
    path("competitions/<uuid:id>/cancel/", views.Cancel.as_view()),
    path("competitions/<uuid:id>/join-code/", views.JoinCode.as_view()),
    path("competitions/<uuid:id>/log/", views.Log.as_view()),
    path("competitions/<uuid:id>/members/", members.Members.as_view()),
    path("competitions/<uuid:id>/members/<str:username>/", members.MemberDetail.as_view()),
    path(
        "competitions/<uuid:id>/members/<str:username>/password-link/",
        members.PasswordLink.as_view(),
    ),
    path("competitions/<uuid:id>/team/", members.OwnTeam.as_view()),
    path("competitions/<uuid:id>/staff/", staff.Staff.as_view()),
    path("competitions/<uuid:id>/staff/<str:username>/", staff.StaffDetail.as_view()),
    path("competitions/<uuid:id>/copy/", views.CopyCompetition.as_view()),
    path("competitions/<uuid:id>/similarity/", results.Similarities.as_view()),
    path("competitions/<uuid:id>/entries/", members.Entries.as_view()),
    path("competitions/<uuid:id>/me/", results.OwnReport.as_view()),
    path("competitions/<uuid:id>/leaderboard/", results.Ladder.as_view()),
    path("competitions/<uuid:id>/results.csv/", results.ResultsCsv.as_view(), name="results-csv"),
    path("competitions/<uuid:id>/sources.zip/", results.SourcesZip.as_view(), name="sources-zip"),
    path(
        "competitions/<uuid:id>/records.jsonl/",
        results.LadderRecords.as_view(),
        name="ladder-records",
    ),
    path(
        "competitions/<uuid:id>/kit.zip/", results.CompetitionKit.as_view(), name="competition-kit"
    ),
]
