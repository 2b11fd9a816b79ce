"""The web server: gunicorn, its worker, its signals and its start-up."""
