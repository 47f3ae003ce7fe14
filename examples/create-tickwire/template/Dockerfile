# After `npm install`, which writes package-lock.json:
#   docker build --platform linux/amd64 --tag my-game .
#   docker run --publish 8080:8080 --volume my-game:/data my-game

FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
COPY vendor vendor/
RUN npm ci
COPY . ./
RUN npm run build && npm prune --omit=dev

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules/
COPY --from=build /app/dist dist/
# Matches are saved here, and go on after a restart. A new volume gets the same owner.
RUN install --directory --owner 1000 --group 1000 --mode 700 /data
# The base image's user `node`, as a number so that Kubernetes can tell that it is not root.
USER 1000:1000
# The health check reads the environment too, so change the port there and not with a flag.
ENV NODE_ENV=production TICKWIRE_HOST=0.0.0.0 TICKWIRE_PORT=8080 TICKWIRE_DATA=/data TICKWIRE_LOG_FORMAT=json
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["node_modules/.bin/tickwire", "health", "--ready"]
ENTRYPOINT ["node_modules/.bin/tickwire"]
CMD ["start", "dist/game.js", "--web", "dist/page"]
