ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1
WORKDIR /source
# Wheels only, so that no compiler is needed on either architecture.
COPY requirements.txt ./
RUN python -m venv /opt/aniparty \
    && /opt/aniparty/bin/pip install --only-binary :all: --requirement requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY data data
COPY recommender recommender
COPY scraper scraper
RUN /opt/aniparty/bin/pip install --no-deps . && /opt/aniparty/bin/pip check

FROM ${PYTHON_IMAGE}
RUN useradd --uid 10001 --user-group --no-create-home aniparty \
    && install --directory --owner aniparty --group aniparty --mode 700 /data
COPY --from=build /opt/aniparty /opt/aniparty
ENV PATH=/opt/aniparty/bin:$PATH \
    ANIPARTY_DATA_DIR=/data \
    MPLCONFIGDIR=/tmp/matplotlib \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=20s --start-period=60s CMD ["aniparty", "health"]
ENTRYPOINT ["aniparty"]
CMD ["run"]
