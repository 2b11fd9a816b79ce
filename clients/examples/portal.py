"""A games portal that frames the daily for its members. Its login is only a stand-in.

Set CLOCK_URL and CLOCK_KEY, and run `flask --app portal run`. The service's `--frame-ancestors`
must name this site.
"""

import os

from flask import Flask, abort, redirect, render_template_string, request, session
from flask.typing import ResponseReturnValue

from clock_api import ClockClient

MEMBERS = ["u1", "u2", "u3"]
SITE = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width"><title>Games portal</title>
<form method="post" action="/login">
  <p>{{ user or "You are a guest" }}.
  {% for name in members %}
  <button name="user" value="{{ name }}">Log in as {{ name }}</button>
  {% endfor %}
  <button name="user" value="">Log out</button>
</form>
"""

app = Flask(__name__)
app.secret_key = os.urandom(32)


@app.post("/login")
def login() -> ResponseReturnValue:
    session["user"] = request.form["user"] if request.form["user"] in MEMBERS else None
    return redirect("/")


# The integration starts here.
clock = ClockClient(os.environ["CLOCK_URL"], app_key=os.environ["CLOCK_KEY"])
GAME = """<iframe src="{{ url }}/?daily=today&user={{ (user or '') | urlencode }}"
  title="Clock Solitaire" allow="web-share" style="width: min(100%, 400px); height: 640px"></iframe>
{% for r in results %}<p>{{ r.user }}: {{ r.status }}, streak {{ r.current_streak }}{% endfor %}
<script>addEventListener("message", async ({ source, data }) => {
  if (source !== frames[0] || data.type !== "clock-token-request") return;
  const answer = await fetch({{ url_for("token", user=user) | tojson }}, { method: "POST" });
  source.postMessage({ type: "clock-token", ...(await answer.json()) }, {{ url | tojson }});
})</script>"""


@app.post("/clock-token")
def token() -> ResponseReturnValue:
    if request.args["user"] != session.get("user"):  # another tab may have changed the login
        abort(403)
    return dict(clock.user_token(user=session["user"]))


@app.get("/")
def home() -> ResponseReturnValue:
    shown = {"url": clock.url, "user": session.get("user"), **clock.results(MEMBERS)}
    return render_template_string(SITE + GAME, members=MEMBERS, **shown)
