# The full image has the compiler that better-sqlite3 needs where it has no prebuilt binary.
ARG BUILD_IMAGE=node:22-bookworm
ARG RUN_IMAGE=node:22-bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY tsconfig.json ./
COPY src src
RUN npm run build && chmod +x dist/cli/main.js && npm prune --omit=dev --ignore-scripts

FROM ${RUN_IMAGE}
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY src/signatures/catalogue src/signatures/catalogue
COPY package.json app.yml ./
RUN ln -s /app/dist/cli/main.js /usr/local/bin/buildbot-triage && install -d -o node -g node /data

ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 DATABASE_URL=/data/triage.db
USER node
# Registration writes .env here, so that it lasts as long as the history.
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["buildbot-triage"]
CMD ["serve"]
