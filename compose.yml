# Two replicas on PostgreSQL behind one port. Put APP_ID, PRIVATE_KEY, WEBHOOK_SECRET and a
# POSTGRES_PASSWORD of letters and digits in .env, then run `docker compose up`.
services:
  app:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgres://triage:${POSTGRES_PASSWORD:?Set it in .env}@postgres/triage
      HOST: 0.0.0.0
      PORT: "3000"
      # Each replica spaces its own writes, so they share GitHub's allowance.
      GITHUB_WRITES_PER_MINUTE: "36"
    deploy:
      replicas: 2
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped

  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from :3000 --to app:3000
    ports:
      - "3000:3000"
    depends_on:
      - app
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: triage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - history:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --username triage --host 127.0.0.1
      interval: 5s
    restart: unless-stopped

volumes:
  history:
