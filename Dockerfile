FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
# As constraints, the pins fix the versions but bring in none of the development tools.
RUN python -m venv /opt/kortbord \
 && /opt/kortbord/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 kortbord
COPY --from=build /opt/kortbord /opt/kortbord
ENV PATH=/opt/kortbord/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/kortbord
EXPOSE 8000
CMD ["kortbord", "web", "--host", "0.0.0.0", "--port", "8000"]
