from django.contrib.auth.decorators import login_not_required
from django.urls import path

from players.pages import account, passwords, sessions

urlpatterns = [
    path("sign-in/", sessions.SignIn.as_view(), name="sign-in"),
    path("sign-up/", login_not_required(sessions.sign_up), name="sign-up"),
    path("sign-out/", login_not_required(sessions.SignOut.as_view()), name="sign-out"),
    path("account/", account.overview, name="account"),
    path("account/password/", passwords.change, name="change-password"),
    path(
        "reset/<int:id>/<slug:token>/", login_not_required(passwords.reset), name="reset-password"
    ),
    path("account/keys/", account.create_key, name="create-key"),
    path("account/keys/<int:id>/revoke/", account.revoke_key, name="revoke-key"),
    path("account/players/<slug:name>/", account.change_player, name="change-player"),
    path("account/players/<slug:name>/key/", account.replace_player_key, name="replace-key"),
]
