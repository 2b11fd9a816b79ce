# Build from the repository's root: docker build -f service/Dockerfile .
FROM python:3.12-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY service/clock_solitaire service/clock_solitaire
COPY clients/web clients/web
RUN pip install --no-cache-dir -c constraints.txt .

USER 65534:65534
ENV CLOCK_HOST=0.0.0.0 PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
    CMD python -c "import os, urllib.request as u; u.urlopen('http://127.0.0.1:%s/readyz' % os.environ['PORT'])"
CMD ["clock-solitaire", "serve"]
