FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
# As constraints, the pins fix the versions but bring in none of the development tools.
RUN python -m venv /opt/kortbord \
 && /opt/kortbord/bin/pip install --no-cache-dir --constraint requirements.txt .
ARG EXTRA_PYTHON_PACKAGES=
RUN mkdir /opt/kortbord/sandbox-packages \
 && if [ -n "$EXTRA_PYTHON_PACKAGES" ]; then \
      pip install --no-cache-dir --target /opt/kortbord/sandbox-packages $EXTRA_PYTHON_PACKAGES; \
    fi

FROM python:3.11-slim
# Node is for JavaScript bots and libseccomp for the sandbox. docs/reference/deploying.md adds Java.
ARG EXTRA_PACKAGES=
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libseccomp2 nodejs $EXTRA_PACKAGES \
 && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 10001 kortbord
COPY --from=build /opt/kortbord /opt/kortbord
ENV PATH=/opt/kortbord/bin:$PATH PYTHONUNBUFFERED=1
ENV KORTBORD_SANDBOX_PACKAGES=/opt/kortbord/sandbox-packages
USER 10001
WORKDIR /home/kortbord
EXPOSE 8000
CMD ["kortbord", "web", "--host", "0.0.0.0", "--port", "8000"]
