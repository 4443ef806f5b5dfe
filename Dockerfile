ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1 PIP_PYTHON=/opt/aniparty/bin/python
WORKDIR /source
# Wheels only, so that no compiler is needed on either architecture.
COPY requirements.txt ./
RUN python -m venv --without-pip /opt/aniparty \
    && pip install --only-binary :all: --requirement requirements.txt
# The libraries' own tests, and Arrow's headers and network clients, are a quarter of the whole.
RUN find /opt/aniparty -type d -name tests -prune -exec rm -r {} + \
    && rm -rf /opt/aniparty/lib/*/site-packages/pyarrow/include \
    && find /opt/aniparty -regextype egrep -regex '.*/(libarrow\w*)?_(flight|s3|gcs|azure)(fs)?\.[^/]*so[0-9.]*' -delete
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY data data
COPY recommender recommender
COPY scraper scraper
# The imports fail the build if too much was deleted.
RUN pip install --no-deps . && pip check \
    && /opt/aniparty/bin/python -P -c 'import bot.cli.report, bot.cli.training, bot.serve, data.tables.parquet_file'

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
