FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
# As constraints, the pins fix the versions but bring in none of the development tools.
RUN python -m venv /opt/kortbord \
 && /opt/kortbord/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.11-slim
# Node is for JavaScript bots and libseccomp for the sandbox. docs/reference/deploying.md adds Java.
ARG EXTRA_PACKAGES=
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libseccomp2 nodejs $EXTRA_PACKAGES \
 && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 10001 kortbord
COPY --from=build /opt/kortbord /opt/kortbord
ENV PATH=/opt/kortbord/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/kortbord
EXPOSE 8000
CMD ["kortbord", "web", "--host", "0.0.0.0", "--port", "8000"]
