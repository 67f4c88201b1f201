const { id, csrf } = document.getElementById("match").dataset;
const base = `/api/v1/matches/${id}/`;

export async function getJson(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server is not answering.");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
}

export const getMatch = () => getJson(base);

export const getEvents = (after, wait = 0) => getJson(`${base}events/?after=${after}&wait=${wait}`);

export const postMove = (turn, move) =>
  getJson(`${base}moves/`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrf },
    body: JSON.stringify({ turn, move }),
  });
