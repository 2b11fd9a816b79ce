"""A scenario of the app in this process. Its control routes are held to their document."""

from functools import partialmethod


class Steered:
    def __init__(self, api, **fields):
        made = api.post("/test/scenarios", json=fields).json
        self.api = api
        self.id = made["id"]
        self.path = made["path"]
        self.app_key = made["app_key"]
        self.controls = f"/test/scenarios/{self.id}"

    def send(self, method, path, **options):
        return self.api.open(self.path + path, method=method, **options)

    get = partialmethod(send, "GET")
    post = partialmethod(send, "POST")

    def deal(self, **body):
        return self.post("/v1/games", json=body).headers["Location"]

    def update(self, **fields):
        return self.api.patch(self.controls, json=fields)

    def requests(self):
        return self.api.get(f"{self.controls}/requests").json["requests"]

    def report(self):
        return self.api.get(f"{self.controls}/report").json

    def verdicts(self, *wanted):
        """The codes of the checks that have one of these."""
        return {check["code"] for check in self.report()["checks"] if check["verdict"] in wanted}

    def findings(self):
        found = self.api.get(f"{self.controls}/findings").json["findings"]
        return {finding["code"]: finding["requests"] for finding in found}
