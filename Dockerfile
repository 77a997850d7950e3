FROM python:3.11-slim AS build
# For example: --build-arg EXTRAS=local,openai
ARG EXTRAS=openai
COPY . /src
RUN python -m venv /opt/sumgate && /opt/sumgate/bin/pip install --no-cache-dir --constraint /src/constraints.txt "/src[${EXTRAS}]"

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home sumgate && install -d -o sumgate /home/sumgate/.cache
COPY --from=build /opt/sumgate /opt/sumgate
ENV PATH=/opt/sumgate/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/sumgate
ENTRYPOINT ["sumgate"]
CMD ["worker"]
