"""A games portal that frames the daily for its members. Its login is only a stand-in.

Set CLOCK_URL and CLOCK_KEY, and run `flask --app portal run`. The service's `--frame-ancestors`
must name this site.
"""

import os
from contextlib import suppress

from flask import Flask, abort, render_template_string, request, session
from flask.typing import ResponseReturnValue

from clock_api import ClockClient, ClockError

MEMBERS = ["u1", "u2", "u3"]
# A login does not reload the page, so a guest's games last even if the frame can save nothing.
SITE = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width"><title>Games portal</title>
<p><span id="who"></span>
  {% for name in members %}
  <button onclick="logIn('{{ name }}')">Log in as {{ name }}</button>
  {% endfor %}
  <button onclick="logIn('')">Log out</button>
</p>
<script>
const tabs = new BroadcastChannel("login");
async function logIn(user) {
  await fetch("/login", { method: "POST", body: new URLSearchParams({ user }) });
  tabs.postMessage("changed");
  checkLogin();
}
async function checkLogin() {
  const { user } = await (await fetch("/login", { cache: "no-store" })).json();
  document.getElementById("who").textContent = `${user ?? "You are a guest"}.`;
  dispatchEvent(new CustomEvent("login", { detail: user }));
}
tabs.onmessage = checkLogin;
addEventListener("pageshow", checkLogin);
</script>
"""

# Only the browser knows the member's date, so it asks for the list with its offset from UTC.
LIST = """<div id="results"></div>
<script>
async function showResults() {
  const tz = new Date().toTimeString().match(/[+-]\\d{4}/)[0];
  const answer = await fetch(`/results?${new URLSearchParams({ tz })}`);
  document.getElementById("results").innerHTML = await answer.text();
}
showResults();
setInterval(() => document.hidden || showResults(), 5000);
</script>
"""
RESULTS = """<p>The daily of {{ date }}
{% for r in results %}<p>{{ r.user }}: {{ r.status }}, streak {{ r.current_streak }}{% endfor %}"""

app = Flask(__name__)
app.secret_key = os.urandom(32)


@app.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    if request.method == "POST":
        end_tokens(session.get("user"))
        session["user"] = request.form["user"] if request.form["user"] in MEMBERS else None
    return {"user": session.get("user")}


# The integration starts here.
clock = ClockClient(os.environ["CLOCK_URL"], app_key=os.environ["CLOCK_KEY"])
GAME = """<iframe src="{{ url }}/?daily=today&login=parent" title="Clock Solitaire"
  allow="web-share" style="width: min(100%, 400px); height: min(720px, 85vh)"></iframe>
<script>
const tell = (message) => frames[0].postMessage(message, {{ url | tojson }});
addEventListener("login", ({ detail }) => tell({ type: "clock-login", user: detail }));
addEventListener("message", async ({ source, data: { type, user } }) => {
  if (source === frames[0] && type === "clock-login-request") checkLogin();
  if (source !== frames[0] || type !== "clock-token-request") return;
  const path = `/clock-token?${new URLSearchParams({ user })}`;
  const answer = await fetch(path, { method: "POST" }).catch(() => undefined);
  const token = answer?.ok ? (await answer.json()).token : undefined;
  tell({ type: "clock-token", user, token, refused: answer?.status === 403 });
});
</script>"""


@app.post("/clock-token")
def token() -> ResponseReturnValue:
    if request.args["user"] != session.get("user"):  # another tab may have changed the login
        abort(403)
    return dict(clock.user_token(user=session["user"], expires_in=600))


def end_tokens(user: str | None) -> None:
    """The user's other devices ask for new tokens. If the service is down, these soon expire."""
    if user:
        with suppress(ClockError):
            clock.revoke_tokens(user=user)


@app.get("/")
def home() -> ResponseReturnValue:
    return render_template_string(SITE + GAME + LIST, members=MEMBERS, url=clock.url)


@app.get("/results")
def results() -> ResponseReturnValue:
    return render_template_string(RESULTS, **clock.results(MEMBERS, tz=request.args["tz"]))


@app.errorhandler(ClockError)
def game_is_down(error: ClockError) -> ResponseReturnValue:
    app.logger.warning("Clock Solitaire: %s", error)
    return "<p>Clock Solitaire cannot be reached just now. Reload to try again.", 503
