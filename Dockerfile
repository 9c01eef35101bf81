FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/imitate \
    && /opt/imitate/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.13-slim
RUN useradd --create-home --uid 10001 imitate && install -d -o imitate -m 700 /data
COPY --from=build /opt/imitate /opt/imitate
# /data is used only when there is no REDIS_URL.
ENV PATH=/opt/imitate/bin:$PATH IMITATE_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/imitate
ENTRYPOINT ["imitate"]
CMD ["serve"]
