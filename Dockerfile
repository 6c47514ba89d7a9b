FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/chromalex \
    && /opt/chromalex/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
# Figures as PNG and PDF need fonts for the scripts that color terms are written in.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home chromalex \
    && install --directory --owner chromalex --mode 700 /data
COPY --from=build /opt/chromalex /opt/chromalex
# Compiled kernels suit one processor, so they are cached in the volume and not built into the image.
ENV PATH=/opt/chromalex/bin:$PATH \
    CHROMALEX_HOME=/data \
    CHROMALEX_HOST=0.0.0.0 \
    JAX_COMPILATION_CACHE_DIR=/data/kernels/models \
    NUMBA_CACHE_DIR=/data/kernels
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ.get('CHROMALEX_PORT', 8000))); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["chromalex", "serve"]
