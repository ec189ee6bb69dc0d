FROM python:3.11.9-slim-bookworm

WORKDIR /serdemark
COPY . .
# The same set-up as `make run`. Toolchains arrive with the first run, into the /cache volume.
RUN PIP_NO_CACHE_DIR=1 scripts/setup.sh && mkdir -m 1777 /cache

ENV SERDEMARK_CACHE=/cache HOME=/cache PATH="/serdemark/.venv/bin:${PATH}"
VOLUME /cache
ENTRYPOINT ["serdemark"]
CMD ["run", "--profile", "quick"]
