services:
  service:
    build:
      context: .
      dockerfile: service/Dockerfile # which has the health check
    environment:
      REDIS_URL: redis://redis:6379
    ports:
      - "127.0.0.1:8000:8000"
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 20s

  redis:
    image: redis:7.2-alpine
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - games:/data
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      timeout: 2s
      retries: 30
    restart: unless-stopped

volumes:
  games:
