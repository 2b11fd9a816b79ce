# Build from the repository's root: docker build -f service/Dockerfile .
FROM python:3.12-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY service/clock_solitaire service/clock_solitaire
COPY clients clients
RUN pip install --no-cache-dir -c constraints.txt .

USER 65534:65534
ENV CLOCK_HOST=0.0.0.0 PORT=8000
EXPOSE 8000
# http.client, unlike urllib, takes no notice of http_proxy.
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
    CMD python -c "import http.client, os, sys; \
        service = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT'] or 8000)); \
        service.request('GET', '/readyz'); \
        sys.exit(service.getresponse().status != 200)"
CMD ["clock-solitaire", "serve"]
