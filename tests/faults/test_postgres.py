from tests.support.api import eventually, ok, refused


def test_postgres_crashes_and_service_resumes_with_nothing_restarted(play, undisturbed):
    play.reach_the_middle()
    with play.outage_longer_than_the_clock():
        play.server.postgres.stop()
        for response in (
            play.api.get("/readyz"),
            play.api.get("tournaments/"),
            play.organiser.post("players/", name="late"),
        ):
            assert "database" in refused(response, 503, "unavailable")["detail"]
        ok(play.api.get("/healthz"))
    play.server.postgres.start()
    eventually(lambda: play.api.get("/readyz").is_success)
    play.south.play_on()
    play.check(undisturbed)
