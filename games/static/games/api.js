const base = `/api/v1/matches/${document.getElementById("match").dataset.id}/`;

/** What the server refused. `code` is the API's. */
const refusal = (message, code) => Object.assign(new Error(message), { code });

export async function getJson(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server is not answering.");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw refusal(problem.detail ?? `The server answered with status ${response.status}.`, problem.code);
}

export const getMatch = () => getJson(`${base}?text=true`);

export const getEvents = (after, wait = 0) => getJson(`${base}events/?after=${after}&wait=${wait}`);

export const getViews = async (first) => (await getJson(`views/${first}/`)).views;

// Read each time, as signing in again in another tab changes it.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

export const postMove = (turn, move) =>
  getJson(`${base}moves/`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: JSON.stringify({ turn, move }),
  });
