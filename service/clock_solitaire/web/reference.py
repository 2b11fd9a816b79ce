"""The API's reference for people, at /docs."""

from urllib.parse import quote

from flask import Flask, Response, request
from flask_swagger_ui.flask_swagger_ui import get_swaggerui_blueprint

_VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'
_SWAGGER_UI: dict[str, object] = {
    "app_name": "Clock Solitaire API",
    "layout": "BaseLayout",
    "displayOperationId": True,
    "validatorUrl": None,  # it would call out to the internet
    "oauth2RedirectUrl": "",  # it would copy the Host header into a script
}


def install(service: Flask) -> None:
    docs = get_swaggerui_blueprint("/docs", "/openapi.json", _SWAGGER_UI)
    docs.after_request(_fit_to_phones_and_base_path)
    service.register_blueprint(docs)


def _fit_to_phones_and_base_path(response: Response) -> Response:
    if response.mimetype == "text/html" and not response.direct_passthrough:  # not a mere file
        html = response.get_data(as_text=True).replace("<title>", f"{_VIEWPORT}<title>")
        response.set_data(html.replace('"/', f'"{quote(request.script_root)}/'))
    return response
